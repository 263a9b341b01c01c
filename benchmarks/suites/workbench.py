"""Reports and the HTTP API.

A library holds the 4,000 bloggers. Eight clients ask `stylome serve` about one held-out text at a time for a
minute, over loopback, while a ninth adds a new author's text every half second. The baseline is the same
work in one Python process, asking one text at a time while a thread adds. Both give the command line's JSON,
evidence included, and the clients share the machine with the server.

A report is opened in headless Chromium, from the disk. Its time runs to the first frame after loading.
"""

import http.client
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import stylome
from benchmarks.harness import Corpora, Figure, duration, timed
from stylome.results import Result

CLIENTS, SECONDS, BASELINE_SECONDS, PAUSE = 8, 60, 20, 0.5
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def measure(corpora: Corpora, seconds: float = SECONDS) -> Iterator[Figure]:
    train, test = corpora.split("blogs")
    questioned = test["text"].to_list()
    with tempfile.TemporaryDirectory() as scratch:
        library = stylome.Library(Path(scratch, "blogs.stylome"))
        library.add(train["text"].to_list(), train["author"].to_list())
        yield from _load(library, questioned[:1000], questioned[1000:], seconds)
        yield from _reports(_large_results(corpora, library, questioned[0]), Path(scratch, "report.html"))


def _load(library: Any, questioned: list[str], fresh: list[str], seconds: float) -> Iterator[Figure]:
    asked, additions = cycle(questioned), zip(map("new {}".format, count()), cycle(fresh), strict=False)

    def ask_directly() -> None:
        json.dumps(library.attribute([next(asked)], top=10).data())

    def add_directly() -> None:
        author, text = next(additions)
        library.add([text], [author])

    direct, _, _ = _under_load(ask_directly, add_directly, 1, min(seconds, BASELINE_SECONDS))
    before = int(library.snapshot().document_counts.sum())
    with _serving(library.path.parent) as post:

        def ask() -> None:
            post("/api/attribute", {"known": {"library": "blogs"}, "questioned": next(asked)})

        def add() -> None:
            author, text = next(additions)
            post("/api/add", {"library": "blogs", "texts": [{"author": author, "text": text}]})

        served, added, errors = _under_load(ask, add, CLIENTS, seconds)
    lost = added - (int(library.snapshot().document_counts.sum()) - before)
    yield Figure(
        f"Attribution over HTTP, {CLIENTS} clients",
        f"{served:.1f} texts/s ({served / direct:.0%})",
        f"Python API {direct:.1f} texts/s",
    )
    yield Figure(f"Errors, and texts lost of {added} added meanwhile", f"{errors} and {lost}")


def _under_load(
    ask: Callable[[], None], add: Callable[[], None], clients: int, seconds: float
) -> tuple[float, int, int]:
    """Answers a second, texts added, and errors."""
    ask(), add()  # The first calls load the code.
    start, errors = time.perf_counter(), []

    def repeat(work: Callable[[], None], pause: float) -> tuple[int, float]:
        done = 0
        while time.perf_counter() - start < seconds:
            try:
                work()
                done += 1
            except (OSError, http.client.HTTPException) as error:
                errors.append(error)
            time.sleep(pause)
        return done, time.perf_counter() - start

    with ThreadPoolExecutor(clients + 1) as threads:
        adding = threads.submit(repeat, add, PAUSE)
        answers, times = zip(*threads.map(repeat, [ask] * clients, [0] * clients), strict=True)
    return sum(answers) / max(times), adding.result()[0] + 1, len(errors)


@contextmanager
def _serving(libraries: Path) -> Iterator[Callable[[str, Any], None]]:
    command = [sys.executable, "-m", "stylome", "serve", "--port", "0", "--libraries", str(libraries)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor() as log:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            log.submit(sys.stderr.writelines, server.stderr)

            def post(address: str, body: Any) -> None:
                connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
                connection.request("POST", address, json.dumps(body), {"Content-Type": "application/json"})
                answer = connection.getresponse()
                content = answer.read()
                connection.close()
                if answer.status != 200:
                    raise http.client.HTTPException(content)

            yield post
        finally:
            server.terminate()


def _large_results(corpora: Corpora, library: Any, post: str) -> Iterator[tuple[str, Result]]:
    train, test = corpora.split("novels_en")
    long_text = "\n\n".join(test["text"][:10])
    model = stylome.Attributor().fit(train["text"].to_list(), train["author"].to_list())
    yield "attribution of 100,000 words", model.attribute([long_text])
    yield "verification of 100,000 words", stylome.Verifier().verify(train["text"][0], long_text)
    yield "changes in 100,000 words", stylome.ChangeDetector().detect(long_text)
    yield "4,000 candidates", library.attribute([post], top=4000)
    yield "clustering of 99 novels", stylome.Clusterer().cluster([*train["text"], *test["text"]])


def _reports(results: Iterator[tuple[str, Result]], file: Path) -> Iterator[Figure]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET).new_page()

        def open_report() -> None:
            page.goto(file.as_uri())
            page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")

        for name, result in results:
            result.data()  # The evidence belongs to the analysis.
            making, report = timed(result.to_html, 2)
            size = file.write_bytes(report.encode())
            figures = (
                f"{size / 1e6:.2f} MB; made in {duration(making)}, opens in {duration(timed(open_report)[0])}"
            )
            yield Figure(f"Report: {name}", figures)
