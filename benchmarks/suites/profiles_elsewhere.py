"""A profile asked about another kind of text.

A `Profiler` is trained on one kind of text: machine-written against human in each of five genres, and machine
against human translations. It is then asked about up to 150 texts of each label in every other kind. A cell
is one pair of kinds, and its figure the share of texts given a wrong label. The baseline is the same model
with no check of the kind. Czech fiction is the FicTree test set, in pieces of 200 words. These cells
influenced the check's design.
"""

import gzip
from collections.abc import Iterator

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure
from benchmarks.suites.profiling import plainly
from scripts.profiles import samples

_TRAINED = ("essay", "yelp", "creative", "arxiv", "xsum")
_OTHERS = "LegalDocument learners_diary news novels blogs film_reviews mail_politics old_prose".split()
_ASKED, _PIECE = 150, 200


def measure(corpora: Corpora) -> Iterator[Figure]:
    table = samples.machine_written(corpora.folder.parent).filter(
        samples.WORDS >= 50, pl.col("source_label").is_in(["", "human", "machine"])
    )
    table = table.select("text", "label", "group", genre="held").sample(fraction=1, shuffle=True, seed=0)
    exams = corpora.table("learners_exam").select(
        "text", label=pl.lit("human"), genre=pl.lit("learners_exam")
    )
    english = pl.concat([table.filter(pl.col("genre").is_in([*_TRAINED, *_OTHERS])), exams], how="diagonal")
    cases = {}
    for genre in _TRAINED:
        own = table.filter(genre=genre).head(2500)
        is_test = own["group"].rank("dense") % 5 == 0
        cases[genre] = own.filter(~is_test), own.filter(is_test), english.filter(pl.col("genre") != genre)
    for language, asked in (("en", english.filter(label="human")), ("cs", czech_originals(corpora))):
        cases[f"translation_{language}"] = *map(plainly, corpora.split(f"translation_{language}")), asked

    cells, at_home = [], []
    for name, (train, test, asked) in cases.items():
        model = stylome.Profiler().fit(train["text"], train["label"], train["group"])
        asked = asked.group_by("genre", "label", maintain_order=True).head(_ASKED)
        checked, own = _wrong(model, asked), _shares(model, test.head(500))
        model.scope_ = None
        at_home.append([own, _shares(model, test.head(500))])
        asked = asked.with_columns(trained=pl.lit(name), checked=checked, unchecked=_wrong(model, asked))
        cells.append(asked.group_by("trained", "genre").agg(pl.col("checked", "unchecked").mean()))
    every = pl.concat(cells).sort("checked", "trained", "genre")

    def row(title: str, value: pl.Expr, form: str = ".1%") -> Figure:
        values = (every.with_columns(own=name).select(value).item() for name in ("checked", "unchecked"))
        return Figure(title, *(format(one, form) for one in values))

    (judged, labelled, mistaken), (_, *unchecked) = np.transpose(at_home, (1, 2, 0))
    yield Figure(
        "Texts of the trained kind that are judged: mean; least", f"{judged.mean():.0%}; {judged.min():.0%}"
    )
    yield Figure(
        "The same, given a label; given a wrong one",
        *(f"{given.mean():.0%}; {false.mean():.1%}" for given, false in ((labelled, mistaken), unchecked)),
    )
    wrong = pl.col("own")
    yield row(f"Wrong labels, mean of {len(every)} cells", wrong.mean())
    yield row("Cells over 2%", (wrong > 0.02).sum(), "d")
    yield row("The worst cell: {} asked about {}".format(*every.row(-1)), wrong.last())
    for title, trained, genre in (
        ("Trained on essays: learners' exam scripts called machine-written", "essay", "learners_exam"),
        (
            "Trained on translation_cs: original fiction called machine-translated",
            "translation_cs",
            "fiction",
        ),
    ):
        yield row(title, wrong.filter(trained=trained, genre=genre).first())


def czech_originals(corpora: Corpora) -> pl.DataFrame:
    """None of it is in any training."""
    with gzip.open(corpora.folder.parent / "taggers" / "cs-gold.conllu.gz", "rt", encoding="utf-8") as file:
        words = [word for line in file if line.startswith("# text = ") for word in line.split()[3:]]
    genres = {
        "fiction": [" ".join(words[at : at + _PIECE]) for at in range(0, len(words) - _PIECE, _PIECE)],
        "game reviews": corpora.population("game_reviews_abroad").filter(language="cs", split="test")["text"],
        "verse run together": corpora.split("verse_cs")[1]["text"],
    }
    tables = [
        pl.DataFrame({"text": texts, "label": "human", "genre": name}) for name, texts in genres.items()
    ]
    return plainly(pl.concat(tables))


def _shares(model: stylome.Profiler, test: pl.DataFrame) -> np.ndarray:
    """Of the texts judged, labelled, and labelled wrongly."""
    answers = zip(model.profile(test["text"]), test["label"], strict=True)
    rows = [(bool(one.likeliest), bool(one.label), one.label not in (None, truth)) for one, truth in answers]
    return np.mean(rows, axis=0)


def _wrong(model: stylome.Profiler, asked: pl.DataFrame) -> pl.Series:
    said = pl.Series([one.label for one in model.profile(asked["text"])], dtype=pl.String)
    return (said != asked["label"]).fill_null(False)
