"""Scale, many machines and crashes.

The large populations are simulated: an author is 11 stretches, about 2,000 words in all, of two random
bloggers' training posts, and a question joins halves of their test texts. They show cost, not accuracy.
Memory is the peak of a fresh process, mapped files included. The Dask build has two worker processes on
this machine, and one is killed. The full disk is simulated by a limit on the size of files.
"""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Timer

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure, duration, in_fresh_process, timed
from stylome import progress

ASKED, KILLS = 200, 50
_ADDS = """
import sys
from stylome.cli.main import app
for source in sys.argv[2:]:
    app(["library", "add", sys.argv[1], source], standalone_mode=False)
    sys.stdout.flush()
"""


def measure(corpora: Corpora) -> Iterator[Figure]:
    for part in _populations, _streams, _cluster, _crashes:
        with tempfile.TemporaryDirectory() as folder:
            yield from part(corpora, Path(folder))


def _bloggers(corpora: Corpora, split: str) -> list[str]:
    posts = corpora.table("blogs").filter(split=split).group_by("author").agg(pl.col("text").str.join("\n\n"))
    return posts.sort("author")["text"].to_list()


def _population(corpora: Corpora, place: Path, size: int) -> dict[str, float]:
    known, tests = _bloggers(corpora, "train"), _bloggers(corpora, "test")
    draw = random.Random(0)
    pairs = [draw.sample(range(len(known)), 2) for _ in range(size + 20)]

    def authors(first: int, stop: int) -> stylome.Corpus:
        sources = [known[pair[part % 2]] for pair in pairs[first:stop] for part in range(11)]
        texts = [text[(at := draw.randrange(max(1, len(text) - 1000))) : at + 1000] for text in sources]
        names = [f"simulated {first + row // 11}" for row in range(len(texts))]
        return stylome.Corpus(list(map(str, range(len(texts)))), texts, names)

    questions = [" ".join(tests[one][: len(tests[one]) // 2] for one in pair) for pair in pairs[:ASKED]]
    warm = stylome.Library(place.with_suffix(".warm"))  # Loads the kernels.
    warm.add(authors(size, size + 20))
    library = stylome.Library(place)
    build, _ = timed(lambda: library.add_stream(authors(at, at + 1000) for at in range(0, size, 1000)))
    query, _ = timed(lambda: [library.rank([text]) for text in questions], 2)
    library.attribute(questions[:1], evidence=False)
    answer, _ = timed(lambda: library.attribute(questions[1:11], evidence=False))
    adds = [
        timed(lambda at=at: (library.add(authors(at, at + 1)), library.rank(questions[:1])))[0]
        for at in range(size, size + 20)
    ]
    disk = library.listing().disk_bytes
    shutil.rmtree(place)
    return {
        "build": build,
        "disk": disk,
        "query": query / ASKED,
        "answer": answer / 10,
        "add": np.median(adds),
        "worst": max(adds),
    }


def _populations(corpora: Corpora, folder: Path) -> Iterator[Figure]:
    small, _ = in_fresh_process(_population, corpora, folder / "small", 4000)
    large, _ = in_fresh_process(_population, corpora, folder / "large", 40_000)
    for name, key, shown in [
        ("build time", "build", duration),
        ("disk", "disk", lambda size: f"{size / 1e6:,.0f} MB"),
        ("time of one `rank`", "query", duration),
    ]:
        ours = f"{shown(large[key])} ({large[key] / small[key]:.1f}x)"
        yield Figure(f"40,000 authors: {name}", ours, f"4,000 authors {shown(small[key])}")
    adding = (
        f"{duration(large['add'])} ({large['add'] / large['build']:.2%}); slowest {duration(large['worst'])}"
    )
    yield Figure("Add one author to 40,000, then `rank`: median of 20", adding)
    huge, peak = in_fresh_process(_population, corpora, folder / "huge", 100_000)
    yield Figure("100,000 authors: memory to build and answer", f"{peak / 1024:.1f} GB")
    costs = (duration(huge[key]) for key in ("build", "query", "answer"))
    yield Figure(
        "100,000 authors: build; `rank`; `attribute`; disk",
        f"{'; '.join(costs)}; {huge['disk'] / 1e9:.1f} GB",
    )


def _add_file(source: Path) -> float:
    library = stylome.Library(source.with_suffix(".stylome"))
    return timed(lambda: (library.add_events if source.suffix == ".csv" else library.add_files)(source))[0]


def _streams(corpora: Corpora, folder: Path) -> Iterator[Figure]:
    draw, posts = np.random.default_rng(0), _bloggers(corpora, "train")

    def events() -> bytes:
        """A million. Their kinds have no end, so the sketch must leave some out."""
        rows = pl.DataFrame({"event": draw.zipf(1.3, 1_000_000)}).select(actor=pl.lit("a"), event="event")
        return rows.write_csv(include_header=False).encode()

    def text() -> bytes:
        """10 MB, less a cut character."""
        return (
            "\n\n".join(posts[at] for at in draw.permutation(1000))
            .encode()[:10_000_000]
            .decode(errors="ignore")
            .encode()
        )

    for name, tenth, suffix, part in [
        ("One actor's 100 million events", "10 million", "csv", events),
        ("One text file of 1 GB", "100 MB", "txt", text),
    ]:
        costs = []
        for parts in 100, 10:
            source = folder / f"Author_{suffix}{parts}.{suffix}"
            with source.open("wb") as file:
                file.writelines(part() for _ in range(parts))
            seconds, peak = in_fresh_process(_add_file, source)
            costs.append(f"{peak:.0f} MB, {duration(seconds)}")
            source.unlink()
        yield Figure(f"{name}: memory, time", costs[0], f"{tenth}: {costs[1]}")


def _cluster(corpora: Corpora, folder: Path) -> Iterator[Figure]:
    from distributed import Client, LocalCluster

    class Killer(progress.Watcher):
        def begin(self, title: str, total: int | None) -> object:
            if title == "Indexing authors":
                Timer(0.5, os.kill, (victim, signal.SIGKILL)).start()
            return None

    train, test = corpora.split("blogs")
    (sources := folder / "posts").mkdir()
    for number, part in enumerate(train.select("id", "author", "text").iter_slices(2500)):
        part.write_parquet(sources / f"part{number:02}.parquet")
    alone, quiet = stylome.Library(folder / "alone"), lambda notices: None
    single, _ = timed(lambda: alone.add_files(sources, on_notices=quiet))
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster) as client:
        victim, spread = (
            min(client.run(os.getpid).values()),
            stylome.Library(folder / "spread", scheduler=client),
        )
        with progress.watched_by(Killer()):
            seconds, _ = timed(lambda: spread.add_files(sources, on_notices=quiet))
        assert victim not in client.run(os.getpid).values(), "the build ended before the kill"
        questions = test["text"].to_list()
        pairs = zip(alone.rank(questions, top=1), spread.rank(questions, top=1), strict=True)
    same = np.mean([[name for name, _ in one] == [name for name, _ in other] for one, other in pairs])
    documents = [vars(library.snapshot().documents(library.authors)) for library in (alone, spread)]
    found = "the same documents" if documents[0] == documents[1] else "OTHER documents"
    found += f", {same:.1%} the same first author"
    yield Figure(
        "Dask build of blogs, a worker killed",
        f"{found}; {duration(seconds)}",
        f"one process {duration(single)}",
    )


def _crashes(corpora: Corpora, folder: Path) -> Iterator[Figure]:
    posts, draw, place = _bloggers(corpora, "train"), random.Random(0), folder / "library"
    sources = [folder / f"part{number}.parquet" for number in range(400)]
    for number, source in enumerate(sources):
        names = [f"{number} {row}" for row in range(10)]
        pl.DataFrame({"author": names, "text": posts[10 * number : 10 * number + 10]}).write_parquet(source)

    def is_whole(finished: int) -> bool:
        try:
            library = stylome.Library(place)
            ranking = library.rank([posts[10 * finished - 1]])[0]
        except stylome.StylomeError:
            return False
        wanted = {f"{number} {row}" for number in range(finished) for row in range(10)}
        return (
            wanted <= set(library.authors) and len(library) % 10 == 0 and ranking[0][0] == f"{finished - 1} 9"
        )

    finished = whole = 0
    for _ in range(KILLS):
        command = [sys.executable, "-c", _ADDS, place, *sources[finished:]]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as writer:
            writer.stdout.readline()  # Past the imports, so that the kill falls within an add.
            time.sleep(draw.uniform(0, 0.4))
            writer.kill()
            finished += 1 + len(writer.stdout.readlines())
        whole += is_whole(finished)
    yield Figure(f"{KILLS} kills of `library add`: opens with every finished add", f"{whole} of {KILLS}")

    limits, whole = [0, 10_000, 100_000, 1_000_000], 0
    for limit in limits:
        run = subprocess.run(
            [sys.executable, "-m", "stylome", "library", "add", place, *sources[finished : finished + 10]],
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
            capture_output=True,
        )
        whole += run.returncode == 2 and is_whole(finished)
    yield Figure("A full disk: exits 2, and opens with every finished add", f"{whole} of {len(limits)}")
