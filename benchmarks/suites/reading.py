"""Reading

The blogs corpus is written out as one text file a post, then read, cleaned, deduplicated and given
languages. The baseline opens the same files and counts their tokens with `Counter`. Each size is read in a
fresh process, whose peak memory includes Python and the language model. What cleaning removes from corpora
that were clean already is an upper bound on the writers' own words that it takes. The chats are the same
posts cut into messages of 3 to 20 words, read whole into memory and timed in processor seconds.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from time import process_time

import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure, duration, in_fresh_process, timed
from stylome.ingest.batches import Removal, corpus_of
from stylome.ingest.document import Document

_CLEAN = ("blogs", "news_en", "news_pt", "verse_cs", "novels_en", "tweets")
_COPIES = 19
_MESSAGES = 1_000_000
# VmHWM, unlike getrusage, does not inherit the parent's peak.
_CHILD = """
import re, sys, time
start = time.perf_counter()
from stylome.ingest.reading import read, stream
read(sys.argv[2]) if sys.argv[1] == "read" else sum(map(len, stream(sys.argv[2])))
print(time.perf_counter() - start, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def measure(corpora: Corpora) -> Iterator[Figure]:
    blogs = corpora.table("blogs")
    with tempfile.TemporaryDirectory() as scratch:
        yield from _files(blogs, Path(scratch))
        yield _huge_text(blogs, Path(scratch))
        yield from _chats(blogs, Path(scratch))
    for name in _CLEAN:
        yield _cleaning(name, corpora.table(name))


def _files(blogs: pl.DataFrame, scratch: Path) -> Iterator[Figure]:
    tenth = _written(blogs.head(len(blogs) // 10), scratch / "tenth")
    whole = _written(blogs, scratch / "whole")
    _in_fresh_process("read", next(tenth.iterdir()))  # Unpacks the language model, once for a machine.
    (small_time, small_memory), (time, memory) = (_in_fresh_process("read", path) for path in (tenth, whole))
    baseline, _ = timed(lambda: sum(len(peers.counter(path.read_text("utf-8"))) for path in whole.iterdir()))
    yield Figure(
        f"Read {len(blogs):,} text files",
        f"{duration(time)} ({time / baseline:.1f} times as long)",
        f"Counter {duration(baseline)}",
    )
    yield Figure(
        "The same against a tenth of the files",
        f"time {time / small_time:.1f}x, memory {memory / small_memory:.1f}x ({memory:.0f} MB)",
    )


def _huge_text(blogs: pl.DataFrame, scratch: Path) -> Figure:
    path, text = scratch / "Everyone_all.txt", "\n\n".join(blogs["text"]).encode()
    with path.open("wb") as file:
        file.writelines([text] * _COPIES)
    time, memory = _in_fresh_process("stream", path)
    size = path.stat().st_size / 1e9
    return Figure(f"Stream one text file of {size:.1f} GB", f"{duration(time)}, {memory:.0f} MB")


def _chats(blogs: pl.DataFrame, scratch: Path) -> Iterator[Figure]:
    for platform, name in (("WhatsApp", "chat.txt"), ("Telegram", "result.json")):
        path, costs = scratch / name, []
        for count in (_MESSAGES // 10, _MESSAGES):
            _write_chat(path, islice(_messages(blogs), count))
            costs.append(in_fresh_process(_processor_seconds, path))
        (tenth, _), (seconds, memory) = costs
        yield Figure(
            f"Read {_MESSAGES:,} {platform} messages ({path.stat().st_size / 1e6:.0f} MB)",
            f"{duration(seconds)} ({seconds / tenth:.1f}x a tenth of them), {memory:.0f} MB",
        )


def _messages(blogs: pl.DataFrame) -> Iterator[tuple[datetime, int, str]]:
    draw, moment = random.Random(0), datetime(2020, 1, 1)
    for text in cycle(blogs["text"]):
        words = iter(text.split())
        while message := " ".join(islice(words, draw.randint(3, 20))):
            moment += timedelta(seconds=draw.randint(1, 200))
            yield moment, draw.randrange(50), message


def _write_chat(path: Path, messages: Iterator[tuple[datetime, int, str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        if path.suffix == ".txt":
            file.writelines(
                f"{moment:%d/%m/%Y, %H:%M} - User {user}: {text}\n" for moment, user, text in messages
            )
            return
        file.write('{"name": "Chat", "messages": [')
        for id, (moment, user, text) in enumerate(messages):
            message = {"id": id, "type": "message", "date": moment.isoformat(), "from": f"User {user}"}
            message |= {
                "from_id": f"user{user}",
                "text": text,
                "text_entities": [{"type": "plain", "text": text}],
            }
            file.write("," * bool(id) + json.dumps(message, indent=1))
        file.write("]}")


def _processor_seconds(path: Path) -> float:
    start = process_time()
    stylome.read(path)
    return process_time() - start


def _cleaning(name: str, table: pl.DataFrame) -> Figure:
    documents = [Document(text, author) for text, author in table.select("text", "author").iter_rows()]
    corpus = corpus_of(documents, questioned=True)
    removed = sum(notice.words for notice in corpus.notices if isinstance(notice, Removal))
    words = sum(len(text.split()) for text in table["text"])
    return Figure(
        f"Words that cleaning removes from {name}", f"{removed:,} of {words:,} ({removed / words:.3%})"
    )


def _written(table: pl.DataFrame, folder: Path) -> Path:
    folder.mkdir()
    for number, (author, text) in enumerate(table.select("author", "text").iter_rows()):
        (folder / f"{author}_{number}.txt").write_text(text, "utf-8")
    return folder


def _in_fresh_process(call: str, path: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", _CHILD, call, path]).split()
    return float(seconds), int(kilobytes) / 1024
