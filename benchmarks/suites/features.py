"""Features, tagging and `describe`.

Each family alone is a kernel ridge attributor (penalty 0.3) on that family's vectors, fitted on the
training split and scored on the test split of 100 authors, so chance is 0.01. The families that need a
tagger are scored on the first 20 authors in alphabetical order (chance 0.05), with the small test taggers
in the `taggers` folder beside the corpora. First-person gender is the same rule on the tagger's trees and
on the gold trees of the Czech FicTree test set, sentence by sentence. Tagging times include starting the
workers and loading the model.
"""

import gzip
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure, duration, speed, timed
from stylome.corpus import Corpus
from stylome.engine.representation import Vectorizer
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family
from stylome.features.grammar.gender import first_person
from stylome.features.grammar.tagged import Tagged
from stylome.features.index import Index
from stylome.ingest.conllu import documents
from stylome.learn.ridge import Ridge
from stylome.text import tagging
from stylome.text.analysis import Analysis, analyse

_PENALTY = 0.3
_TAGGED_AUTHORS = 20
_CORPORA = {"news_pt": "pt", "verse_cs": "cs"}


def measure(corpora: Corpora) -> Iterator[Figure]:
    taggers = corpora.folder.parent / "taggers"
    yield from _federalist(corpora)
    yield _extraction(corpora)
    with _empty_cache():
        yield from _gender(taggers)
        yield from _families(corpora, taggers)
    yield from _tagging(corpora, taggers / "cs.udpipe")


@contextmanager
def _empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, STYLOME_HOME=home):
        yield


def _federalist(corpora: Corpora) -> Iterator[Figure]:
    papers = corpora.table("federalist").sample(fraction=1, shuffle=True, seed=0)
    first = {one.author: one.habits[0] for one in stylome.describe(papers["text"], papers["author"]).authors}
    for author in ("Hamilton", "Madison"):
        habit = first[author]
        found = f"{habit.feature.name}: {habit.feature.amount(habit.mean)}"
        yield Figure(f"federalist: {author}'s leading habit", found, f"others {habit.others:.2f}")


def _extraction(corpora: Corpora) -> Figure:
    texts = corpora.split("news_en")[0]["text"].to_list()

    def ours() -> None:
        Vectorizer(FeatureChoice(file_habits=True).families()).fit(analyse(texts))

    theirs = timed(lambda: peers.vectorizers().fit_transform(texts))[0]
    title = "news_en: every tagger-free family but spelling, fitted and scaled"
    return speed(title, timed(ours, 3)[0], "two vectorizers", theirs)


def _gender(taggers: Path) -> Iterator[Figure]:
    trees = gzip.decompress((taggers / "cs-gold.conllu.gz").read_bytes()).decode().strip().split("\n\n")
    _, texts, annotations = map(list, zip(*(documents(tree, "gold")[0] for tree in trees), strict=True))
    gold = FeatureChoice().analyse(Corpus(texts, texts, [None] * len(texts), {"conllu": annotations}))
    tagged = FeatureChoice(tagger=taggers / "cs.udpipe").analyse(texts)
    genders = [[{one.gender for one in own} for own in first_person(side)] for side in (gold, tagged)]
    outcomes = Counter(
        "unfounded" if not true else "agree" if found == true else "wrong" if found else "missed"
        for true, found in zip(*genders, strict=True)
        if true or found
    )
    fired = outcomes.total() - outcomes["unfounded"]
    yield Figure("Gender: gold sentences that the rule fires on", str(fired))
    yield Figure("Gender: the tagger agrees", f"{outcomes['agree'] / fired:.1%}")
    yield Figure("Gender: the tagger gives the other", f"{outcomes['wrong'] / fired:.1%}")
    yield Figure("Gender: sentences where only the tagger's trees fire", str(outcomes["unfounded"]))


def _families(corpora: Corpora, taggers: Path) -> Iterator[Figure]:
    scores: dict[str, list[str]] = {}
    for name, language in _CORPORA.items():
        train, test = corpora.split(name)
        few = pl.col("author").is_in(sorted(set(train["author"]))[:_TAGGED_AUTHORS])
        for needs_tags, splits in ((False, (train, test)), (True, (train.filter(few), test.filter(few)))):
            tagger = taggers / f"{language}.udpipe" if needs_tags else None
            choice = FeatureChoice(file_habits=True, tagger=tagger, language=language)
            known, questioned = (choice.analyse(split["text"].to_list()) for split in splits)
            authors = [split["author"].to_numpy() for split in splits]
            for family in choice.families():
                if isinstance(family, Tagged) == needs_tags and not family.missing(known):
                    title = f"{family.title} alone" + f", {_TAGGED_AUTHORS} authors" * needs_tags
                    scores.setdefault(title, []).append(
                        f"{name} {_accuracy(family, known, questioned, *authors):.3f}"
                    )
    for title, own in scores.items():
        yield Figure(title, ", ".join(own), "chance 0.050" if "authors" in title else "chance 0.010")


def _accuracy(
    family: Family, known: Analysis, questioned: Analysis, authors: np.ndarray, truth: np.ndarray
) -> float:
    space = Vectorizer([family])
    index = Index(space.fit(known)[family.name])
    names, labels = np.unique(authors, return_inverse=True)
    targets = np.eye(len(names), dtype=np.float32)[labels]
    weights = Ridge(index.gram(), _PENALTY).coefficients(targets - targets.mean(axis=0))
    scores = index.products(space.vectors(questioned)[family.name]) @ weights
    return float(np.mean(names[scores.argmax(axis=1)] == truth))


def _tagging(corpora: Corpora, model: Path) -> Iterator[Figure]:
    analysis = analyse(corpora.split("verse_cs")[0]["text"].to_list()[:300])
    words = f"{analysis.words.sum():,} words"
    with _empty_cache(), mock.patch("stylome.parallel.cores", return_value=1):
        tagging._pipeline.cache_clear()
        one = timed(lambda: tagging.tag(analysis, model))[0]
    with _empty_cache(), mock.patch("stylome.parallel.cores", return_value=2):
        two = timed(lambda: tagging.tag(analysis, model))[0]
        with mock.patch.object(tagging, "_tag_all", wraps=tagging._tag_all) as tagger:
            again = timed(lambda: tagging.tag(analysis, model))[0]
    yield speed(f"Tagging {words} on two cores", two, "one core", one)
    done = "tagged again" if tagger.called else "no tagging"
    yield Figure("The same again", f"{duration(again)}, {done}")
