"""Reading

The blogs corpus is written out as one text file a post, then read, cleaned, deduplicated and given
languages. The baseline opens the same files and counts their tokens with `Counter`. Each size is read in a
fresh process, whose peak memory includes Python and the language model. What cleaning removes from corpora
that were clean already is an upper bound on the writers' own words that it takes.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks import peers
from benchmarks.harness import Corpora, Figure, duration, timed
from stylome.ingest.batches import Removal, corpus_of
from stylome.ingest.document import Document

_CLEAN = ("blogs", "news_en", "news_pt", "verse_cs", "novels_en", "tweets")
_COPIES = 19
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
        "at most 5 times as long",
    )
    yield Figure(
        "The same against a tenth of the files",
        f"time {time / small_time:.1f}x, memory {memory / small_memory:.1f}x ({memory:.0f} MB)",
        target="linear",
    )


def _huge_text(blogs: pl.DataFrame, scratch: Path) -> Figure:
    path, text = scratch / "Everyone_all.txt", "\n\n".join(blogs["text"]).encode()
    with path.open("wb") as file:
        file.writelines([text] * _COPIES)
    time, memory = _in_fresh_process("stream", path)
    size = path.stat().st_size / 1e9
    return Figure(
        f"Stream one text file of {size:.1f} GB", f"{duration(time)}, {memory:.0f} MB", "", "under 1 GB"
    )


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
