"""The built-in profiles.

"Left out" rows refit the recipe. Genres that share a source are left out together; a generator is left out
with all others of its maker (OpenAI, Anthropic, Google, the rest). The bar is set on those same held-out
human texts, so the rows of the shipped profile, on people's writing that no step has seen, are the
independent test. Unsure and unjudged texts count as not found. Balanced accuracy is that of the likeliest
label.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure
from benchmarks.suites.profiles_elsewhere import czech_originals
from benchmarks.suites.profiling import blog_writers, plainly
from scripts.profiles import samples
from scripts.profiles.fitting import MACHINE_WRITTEN, Fit
from stylome.learn.metrics import balanced_accuracy

_MAKERS = ("gpt", "claude", "(?i)gem|muse")
_UNSEEN = {
    "corpora": "learners_exam disguised federalist pan14 clusters_long fanfic_closed "
    "news_en novels_en blogs tweets",
    "population": "chat film_reviews forum game_reviews mail_politics mail_statistics news old_prose",
}
_EACH = 500


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from _left_out(corpora)
    people = _unseen_people(corpora)
    yield _false_alarms("machine-written", "unseen people's texts", people)
    yield _false_alarms("machine-written", "learners' exam scripts", people.filter(genre="learners_exam"))
    for language, originals in (("en", people), ("cs", czech_originals(corpora))):
        yield _false_alarms("machine-translated", f"originals in {language}", originals)
        yield from _translations(corpora, f"translation_{language}")
    yield from _bloggers(corpora, people)


def _left_out(corpora: Corpora) -> Iterator[Figure]:
    fit = Fit(samples.machine_written(corpora.folder.parent), MACHINE_WRITTEN).solve()
    table, alarms, is_machine = fit.table, fit.false_alarms(), fit.labels == 1
    worst = max(alarms, key=alarms.__getitem__)
    yield Figure(
        f"machine-written, genre left out: people's texts called so, "
        f"mean of {len(alarms)} genres; worst ({worst})",
        f"{np.mean(list(alarms.values())):.1%}; {alarms[worst]:.1%}",
    )
    maker = np.select([table["generator"].str.contains(name) for name in _MAKERS], [1, 2, 3])
    found = np.zeros(len(table), bool)
    for own in (is_machine & (maker == number) for number in np.unique(maker)):
        found[own] = fit.solve(left_out=own).called_machine[own]
    table = table.with_columns(found=found, words=fit.words)
    long, title = table.filter(pl.col("words") >= 200), "machine-written, genre and generator left out"
    written = long.filter(source_label="machine")
    genres = written.group_by("held").agg(pl.col("found").mean(), pl.len()).filter(pl.col("len") >= 100)
    genres = genres.sort("found")
    yield Figure(f"{title}: found at 200 words or more", f"{written['found'].mean():.0%}")
    yield Figure("The same, by genre", "; ".join(f"{genre} {share:.0%}" for genre, share, _ in genres.rows()))
    for label in ("paraphrased", "polished"):
        yield Figure(
            f"The same, text {label} by a model", f"{long.filter(source_label=label)['found'].mean():.0%}"
        )
    short = table.filter(pl.col("words").is_between(50, 199), source_label="machine")
    yield Figure(f"{title}: found at 50 to 199 words", f"{short['found'].mean():.0%}")


def _unseen_people(corpora: Corpora) -> pl.DataFrame:
    parts = []
    for folder, names in _UNSEEN.items():
        for name in names.split():
            source = f"{folder}/{name}"
            table = samples.read(corpora.folder.parent, source, "en", "test").filter(samples.WORDS >= 50)
            parts.append(table.sample(min(_EACH, len(table)), seed=0).select("text", genre=pl.lit(name)))
    return pl.concat(parts)


def _answers(name: str, table: pl.DataFrame) -> pl.DataFrame:
    profiles = stylome.Profiler.built_in(name).profile(table["text"])
    return table.with_columns(
        said=pl.Series([one.label or "" for one in profiles]),
        judged=pl.Series([one.likeliest is not None for one in profiles]),
    )


def _false_alarms(name: str, title: str, people: pl.DataFrame) -> Figure:
    answers = _answers(name, people).with_columns(wrong=pl.col("said") == "machine")
    genres = answers.group_by("genre").agg(pl.col("wrong").mean()).sort("wrong", "genre")
    worst = " (worst: {}, {:.1%})".format(*genres.row(-1)) * (len(genres) > 1 and answers["wrong"].any())
    return Figure(
        f"{name}, shipped: of {len(people):,} {title}, judged; called so",
        f"{answers['judged'].mean():.0%}; {answers['wrong'].mean():.1%}{worst}",
    )


def _translations(corpora: Corpora, name: str) -> Iterator[Figure]:
    test = _answers("machine-translated", plainly(corpora.split(name)[1]))
    likeliest = stylome.Profiler.built_in("machine-translated").predict(test["text"])
    found, wrong = ((test.filter(label=label)["said"] == "machine").mean() for label in ("machine", "human"))
    yield Figure(
        f"machine-translated, {name}: balanced accuracy; machines' called so; people's",
        f"{balanced_accuracy(test['label'].to_numpy(), likeliest).value:.3f}; {found:.0%}; {wrong:.1%}",
    )


def _bloggers(corpora: Corpora, people: pl.DataFrame) -> Iterator[Figure]:
    writers = blog_writers(corpora)
    latest = corpora.table("blogs").filter(split="test").with_columns(samples.AGE_BAND)
    for name in ("gender", "age"):
        for words, table in (("2,000", writers), ("500", latest)):
            labelled = _answers(name, table).filter(pl.col("said") != "")
            likeliest = stylome.Profiler.built_in(name).predict(table["text"])
            yield Figure(
                f"{name}, blogs, {words} words: balanced accuracy; given a label; labels right",
                f"{balanced_accuracy(table[name].to_numpy(), likeliest).value:.3f}; "
                f"{len(labelled) / len(table):.0%}; {(labelled['said'] == labelled[name]).mean():.1%}",
            )
    formal = people.filter(pl.col("genre").is_in(["news", "news_en", "federalist", "old_prose", "novels_en"]))
    yield Figure(
        "gender: news, novels and old prose judged", f"{_answers('gender', formal)['judged'].mean():.0%}"
    )
