"""Fingerprints and the library.

Accuracy is top-1 on the test splits. `Library.add` is timed until its files are on the disk, and
`Library.rank` with one test text a call. The library grown in steps gets the blog posts shuffled, in parts
of shrinking size, with 40 other authors added and removed on the way. The actors are simulated: 600 are
known, each by 2,000 events of 200 kinds; 200 of them and 200 strangers are asked about, by 500 events.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure, duration, speed, timed

CORPORA = ("blogs", "news_pt", "verse_cs")
ASKED = 300


def measure(corpora: Corpora) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        places = (Path(folder, str(number)) for number in count())
        for name in CORPORA:
            known, asked = (_pair(part) for part in corpora.split(name))
            published = stylome.FuzzyFingerprint().fit(*known).score(*asked)
            if name == "news_pt":
                yield Figure("`FuzzyFingerprint` on news_pt", f"{published:.3f}")
            library = stylome.Library(next(places))
            library.add(*known)
            right = np.mean(_firsts(library, asked[0]) == np.array(asked[1]))
            yield Figure(f"`Library.rank` on {name}", f"{right:.3f}", f"published method {published:.3f}")
            if name == "blogs":
                openings = [" ".join(text.split(" ")[:100]) for text in asked[0]]
                yield Figure(
                    "The same, with the first 100 words",
                    f"{np.mean(_firsts(library, openings) == np.array(asked[1])):.3f}",
                )
                yield from _speeds(known, asked, places)
                yield _history(library, known, asked[0], next(places))
                yield from _whole_process(library, asked[0][0], next(places))
        yield from _events(places)


def _pair(table: pl.DataFrame) -> tuple[list[str], list[str]]:
    return table["text"].to_list(), table["author"].to_list()


def _firsts(library: stylome.Library, texts: list[str]) -> np.ndarray:
    return np.array([ranking[0][0] if ranking else "" for ranking in library.rank(texts, top=1)])


def _speeds(known: tuple, asked: tuple, places: Iterator[Path]) -> Iterator[Figure]:
    joined = peers.joined_by_author(*known).values()
    theirs, _ = timed(lambda: [peers.counter(text) for text in joined], 2)
    ours, _ = timed(lambda: stylome.FuzzyFingerprint(tokens="words", k=1000).fit(*known), 5)
    yield speed("`FuzzyFingerprint(k=1000).fit` on blogs", ours, "Counter", theirs)

    def build() -> stylome.Library:
        library = stylome.Library(next(places))
        library.add(*known)
        return library

    theirs, cosine = timed(lambda: peers.Cosine().fit(*known))
    ours, library = timed(build, 2)
    yield speed("`Library.add` of blogs", ours, "scikit-learn cosine", theirs)

    yield speed(
        "`embed` of those texts", timed(lambda: stylome.embed(known[0]), 2)[0], "scikit-learn cosine", theirs
    )

    texts = asked[0][:ASKED]
    theirs, _ = timed(lambda: [cosine.predict([text]) for text in texts], 2)
    ours, _ = timed(lambda: [library.rank([text]) for text in texts], 2)
    yield speed("`Library.rank`, a text, 4,000 authors", ours / ASKED, "scikit-learn cosine", theirs / ASKED)
    library.attribute(texts[:1])[0].evidence  # noqa: B018
    for title, ask in (("", lambda answer: answer), (", with its evidence", lambda answer: answer.evidence)):
        ours, _ = timed(lambda ask=ask: [ask(library.attribute([text])[0]) for text in texts])
        yield speed(
            f"`Library.attribute`, a text{title}", ours / ASKED, "scikit-learn cosine", theirs / ASKED
        )
    size = sum(path.stat().st_size for path in library.path.iterdir()) / len(library)
    yield Figure("Library on disk, an author of blogs", f"{size / 1000:.1f} KB")


def _history(whole: stylome.Library, known: tuple, questions: list[str], place: Path) -> Figure:
    library, (texts, authors) = stylome.Library(place), known
    passing = [f"passing {number}" for number in range(40)]
    library.add(questions[: len(passing)], passing)
    for first, stop in pairwise([0, *(len(texts) - left for left in (20_000, 2000, 200, 30, 20, 10, 0))]):
        library.add(texts[first:stop], authors[first:stop])
        if stop == len(texts) - 200:
            library.remove(*passing)
    same = np.mean(_firsts(library, questions) == _firsts(whole, questions))
    return Figure("Same first author, library grown in steps or at once", f"{same:.1%}")


def _whole_process(library: stylome.Library, text: str, letter: Path) -> Iterator[Figure]:
    def run(*arguments: object) -> float:
        command = [sys.executable, *map(str, arguments)]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True), 4)[0]

    (letter := letter.with_suffix(".txt")).write_text(text, encoding="utf-8")
    baseline = run("-c", "import sklearn.svm")
    for name, arguments in [
        ("`stylome --help`", ["--help"]),
        ("`stylome attribute` of one text, 4,000 authors", ["attribute", library.path, letter]),
    ]:
        ours = run("-m", "stylome", *arguments)
        taken = f"{duration(ours)} ({ours / baseline:.2f}x its time)"
        yield Figure(f"Whole process: {name}", taken, f"`import sklearn.svm` {duration(baseline)}")


def _events(places: Iterator[Path]) -> Iterator[Figure]:
    draw = np.random.default_rng(0)

    def rows(rates: np.ndarray, size: int, actors: range) -> pl.DataFrame:
        drawn = [draw.choice(200, size, p=rates[actor] / rates[actor].sum()) for actor in actors]
        return pl.DataFrame({"actor": np.repeat(actors, size), "event": np.concatenate(drawn)})

    for name, kinds in ("one population", 1), ("five kinds of actor", 5):
        usual = draw.lognormal(0, 1.5, (kinds, 200)) / np.arange(1, 201)
        rates = usual[draw.integers(kinds, size=800)] * draw.lognormal(0, 0.5, (800, 200))
        library = stylome.Library(next(places))
        library.add_events(rows(rates, 2000, range(600)))
        answers = library.attribute_events(rows(rates, 500, range(400, 800)))
        inside, outside = ([one for one in answers if (one.id in library) == side] for side in (True, False))
        shares = {
            "first": [one.ranking[0][0] == one.id for one in inside],
            "named": [one.author == one.id for one in inside],
            "misnamed": [one.author not in (one.id, None) for one in inside],
            "strangers named": [one.author is not None for one in outside],
        }
        yield Figure(
            f"Events, {name}", ", ".join(f"{what} {np.mean(own):.1%}" for what, own in shares.items())
        )
