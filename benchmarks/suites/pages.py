"""Saved pages

Each of 250 real pages from trafilatura's evaluation set is read as a file. F1 is over the passages that
belong to the article or do not; Stylome leaves out block quotations, which that set counts as the article's.
An author is right if it shares a word with the page's byline, and wrong if it is another name; both are
shares of the pages with a labelled byline. Some others show a byline too. The reader was developed on the
even rows, and the odd rows were held out.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl
import trafilatura

import stylome
from benchmarks.harness import Corpora, Figure

Reader = Callable[[bytes], tuple[str, str | None]]


def measure(corpora: Corpora) -> Iterator[Figure]:
    pages = corpora.table("pages")
    for half, offset in (("Development", 0), ("Held-out", 1)):
        ours, theirs = (_marks(pages.gather_every(2, offset), read) for read in (_stylome, _trafilatura))
        for name, show in (
            ("passages F1", _f1),
            ("authors right; wrong", _authors),
            ("names given where none is labelled", _unsigned),
        ):
            yield Figure(f"{half} half: {name}", show(ours), f"trafilatura {show(theirs)}")


def _stylome(html: bytes) -> tuple[str, str | None]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "page.html")).write_bytes(html)
        try:
            corpus = stylome.read(path)
        except stylome.StylomeError:
            return "", None
    return corpus.texts[0], corpus.authors[0]


def _trafilatura(html: bytes) -> tuple[str, str | None]:
    page = trafilatura.bare_extraction(html, with_metadata=True, include_comments=False)
    return (page.text, page.author) if page else ("", None)


def _marks(pages: pl.DataFrame, read: Reader) -> Counter:
    marks: Counter = Counter()
    for page in pages.iter_rows(named=True):
        text, author = read(page["html"])
        text = " ".join(text.split())
        for kind in ("kept", "left_out"):
            marks.update((kind, " ".join(passage.split()) in text) for passage in page[kind])
        if not page["author"]:
            marks.update(unsigned=1, named=bool(author))
        else:
            is_right = bool(_words(author or "") & _words(page["author"]))
            marks.update(signed=1, right=is_right, wrong=bool(author) and not is_right)
    return marks


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w\w+", name.casefold()))


def _f1(marks: Counter) -> str:
    found = 2 * marks["kept", True]
    return f"{found / (found + marks['kept', False] + marks['left_out', True]):.3f}"


def _authors(marks: Counter) -> str:
    return (
        f"{marks['right'] / marks['signed']:.0%}; {marks['wrong'] / marks['signed']:.0%} of {marks['signed']}"
    )


def _unsigned(marks: Counter) -> str:
    return f"{marks['named']} of {marks['unsigned']}"
