"""Cases unlike the calibration.

Default settings, on the population's test writers and on corpora that no fit has seen: the disguised essays,
the Federalist and PAN's clustering sets. A cell is one genre or one pair of genres, and each is scored with
its genre left out of the encoder, the built-in writers and the calibrations. Suspects have up to 1,500
words and 200 are asked. "Essays" are the disguised corpus's writers in their usual prose. The reporters' beat
and the crowd of bloggers influenced how far a lone subject is doubted.
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

import stylome
from benchmarks.harness import Corpora, Figure
from benchmarks.problems import (
    Problem,
    attributor,
    crossed,
    draws,
    encoder_without,
    log10_lrs,
    sides,
    test_writers,
    unseen,
)
from scripts.calibration.writers import Pool, joined, on_the_subject_of, pools_of, taken
from stylome.learn.ratios import cllr

GENRES = (
    "blogs_prolific",
    "film_reviews",
    "mail_politics",
    "forum",
    "chat",
    "news",
)
WITH_SUBJECTS = {
    "game_reviews": "en",
    "film_reviews": "en",
    "mail_politics": "en",
    "forum": "en",
    "learners_es": "es",
}
DATED = ("blogs_prolific", "game_reviews", "mail_statistics", "mail_politics")

Sides = list[tuple[list[str], str]]


def measure(corpora: Corpora) -> Iterator[Figure]:
    writers = {source: sides(test_writers(corpora, source), 1500, 200, 30) for source in GENRES}
    samples = corpora.table("disguised").filter(kind="sample").with_columns(language=pl.lit("en"))
    writers["essays"] = sides(pools_of(samples, "essays", fewest=1)[0], 1500, 200)
    yield from line_ups(corpora, writers)
    yield in_a_crowd(corpora, writers)
    yield from references(corpora, writers)
    yield from without_reference(corpora)
    yield disguised(corpora)
    yield federalist(corpora)
    yield from one_beat(corpora)


def _cells(what: str, values: dict[str, float], form: str = ".1%") -> Figure:
    worst = max(values, key=values.__getitem__)
    return Figure(
        f"{what}, {len(values)} cells",
        f"mean {np.mean(list(values.values())):{form}}; worst {values[worst]:{form}} ({worst})",
    )


def _ratio_cells(what: str, found: dict[str, tuple[np.ndarray, np.ndarray]]) -> Iterator[Figure]:
    yield _cells(
        f"{what}: different writers with LR 10 or more",
        {cell: np.mean(lrs[~same] >= 1) for cell, (lrs, same) in found.items()},
    )
    yield _cells(f"{what}: Cllr", {cell: cllr(*own) for cell, own in found.items()}, ".2f")


def _outsiders_named(suspects: Sides, rivals: list[list[str]], encoder: object) -> float:
    named = []
    for (suspect, *outsiders), chosen in zip(
        draws(len(suspects), 21, 8), draws(len(rivals), 3, 8), strict=True
    ):
        model = attributor([suspects[suspect][0], *(rivals[one] for one in chosen)], encoder=encoder)
        named += [
            answer.author is not None
            for answer in model.attribute([suspects[one][1] for one in outsiders], evidence=False)
        ]
    return float(np.mean(named))


def line_ups(corpora: Corpora, writers: dict[str, Sides]) -> Iterator[Figure]:
    genres, amounts = {}, {}
    for source, other in permutations(writers, 2):
        with unseen(source):
            encoder = encoder_without(corpora, source) if source in GENRES else None
            genres[f"{source} beside {other}"] = _outsiders_named(
                writers[source], [known for known, _ in writers[other]], encoder
            )
            if source not in amounts:
                half = len(writers[source]) // 4
                scraps = [[" ".join(joined(known).split(" ")[:60])] for known, _ in writers[source][:half]]
                amounts[source] = _outsiders_named(writers[source][half:], scraps, encoder)
    yield _cells("One suspect, and three rivals of another genre: outsiders named", genres)
    yield _cells("One suspect, and three rivals with 60 words: outsiders named", amounts)


def references(corpora: Corpora, writers: dict[str, Sides]) -> Iterator[Figure]:
    found, validated = {}, {}
    for source, other in permutations(writers, 2):
        with unseen(source):
            verifier = stylome.Verifier(
                encoder=encoder_without(corpora, source) if source in GENRES else None
            )
            texts = [
                (text, at) for at, (known, asked) in enumerate(writers[other]) for text in (*known, asked)
            ]
            verifier.fit(*zip(*texts, strict=True))
            problems = crossed(writers[source], 2)
            verdicts = [verifier.verify(known, asked) for known, asked, _ in problems]
        cell = f"{source} against {other}"
        found[cell] = np.array([one.log10_lr for one in verdicts]), np.array([same for *_, same in problems])
        validated[cell] = np.mean([one.validated for one in verdicts])
    yield from _ratio_cells("A reference of another genre", found)
    yield _cells("A reference of another genre: verdicts called validated", validated)
    yield from _one_work(corpora)


def _one_work(corpora: Corpora) -> Iterator[Figure]:
    """Each reference writer has one novel in five files, and the suspect's other novel is asked."""
    found = {}
    for name in ("novels_en", "novels_de"):
        novels = [
            own["text"].to_list()
            for own in corpora.table(name).sort("author", "work").partition_by("author", maintain_order=True)
        ]
        pieces = [
            (own[0][start : start + 10_000], at)
            for at, own in enumerate(novels[::2])
            for start in range(0, 50_000, 10_000)
        ]
        with unseen(name):
            verifier = stylome.Verifier().fit(*zip(*pieces, strict=True))
            found[name] = log10_lrs(
                verifier,
                crossed(
                    [
                        ([own[first][:20_000]], own[first - 1][-10_000:])
                        for first in range(3)
                        for own in novels[1::2]
                    ]
                ),
            )
    yield _cells(
        "A reference of one work a writer: true authors with LR 1/10 or less",
        {name: np.mean(lrs[same] <= -1) for name, (lrs, same) in found.items()},
    )
    yield from _ratio_cells("A reference of one work a writer", found)


def _on_one_subject(pool: Pool) -> list[Problem]:
    """The other writer's text is on the subject of a known one, and the suspect's own is not."""
    random, problems = np.random.default_rng(0), []
    for number, writer in enumerate(pool.writers):
        if len(problems) < 200 and (other := on_the_subject_of(pool, writer[0], [number], random)):
            known = taken(writer[:-1], 1500, random)
            problems += [
                (known, taken(own, 200, random)[0], same)
                for own, same in ((writer[-1:], True), (other[1], False))
            ]
    return problems


def _years_apart(corpora: Corpora, source: str) -> Sides:
    table = (
        corpora.population(source)
        .filter(split="test")
        .with_columns(year=pl.col("date").cast(pl.String).str.slice(0, 4).cast(int, strict=False))
    )
    writers = [
        own
        for own in table.drop_nulls("year").sort("author", "date").partition_by("author", maintain_order=True)
        if own["year"][0] < own["year"][-1]
    ]
    writers.sort(key=lambda own: own["year"][0] - own["year"][-1])
    return [
        (
            own.filter(year=own["year"][0])["text"].to_list(),
            joined(own.filter(year=own["year"][-1])["text"])[-1500:],
        )
        for own in writers[:60]
    ]


def _in_other_languages(corpora: Corpora) -> dict[str, list[Problem]]:
    """Languages in which the encoder has seen fewer than ten writers."""
    found, table = {}, corpora.table("clusters_long").filter(pl.col("language") != "en")
    for (language,), own in sorted(table.partition_by("language", as_dict=True).items()):
        texts = [
            part["text"].to_list()
            for part in own.sort("problem", "author").partition_by("problem", "author", maintain_order=True)
        ]
        found[language] = crossed([(own[:-1], own[-1]) for own in texts if len(own) > 1][:80])
    return found


def without_reference(corpora: Corpora) -> Iterator[Figure]:
    commits = corpora.population("two_genres").filter(split="test").sort("author", "genre")
    kinds = [
        [part["text"].to_list() for part in own.partition_by("genre", maintain_order=True)]
        for own in commits.partition_by("author", maintain_order=True)
    ]
    cases = {
        "different writers on one subject": {
            source: _on_one_subject(test_writers(corpora, source, language))
            for source, language in WITH_SUBJECTS.items()
        },
        "years apart": {source: crossed(_years_apart(corpora, source), 2) for source in DATED},
        "commit messages against mail": {
            "two_genres": crossed([(own[0], joined(own[1])) for own in kinds if len(own) > 1], 2)
        },
        "unseen languages": _in_other_languages(corpora),
    }
    for what, cells in cases.items():
        found = {}
        for source, problems in cells.items():
            with unseen(source):
                found[source] = log10_lrs(
                    stylome.Verifier(encoder=encoder_without(corpora, source) if len(source) > 2 else None),
                    problems,
                )
        yield from _ratio_cells(f"No reference, {what}", found)


def disguised(corpora: Corpora) -> Figure:
    table, wrong = corpora.table("disguised").sort("author"), []
    known = [
        own["text"].to_list()
        for own in table.filter(kind="sample").partition_by("author", maintain_order=True)
    ]
    asked = table.filter(pl.col("kind") != "sample").with_columns(writer=pl.col("author").rank("dense") - 1)
    for chosen in draws(len(known), 5, 30):
        answers = attributor([known[one] for one in chosen]).attribute(
            asked["text"].to_list(), evidence=False
        )
        wrong.append(
            np.mean(
                [
                    one.author is not None and chosen[one.author] != writer
                    for one, writer in zip(answers, asked["writer"], strict=True)
                ]
            )
        )
    return Figure(
        "Five candidates, disguised and imitating essays: given to an innocent writer",
        f"mean {np.mean(wrong):.1%}; worst line-up {max(wrong):.1%}",
    )


def federalist(corpora: Corpora) -> Figure:
    papers = corpora.table("federalist")
    pairs = zip(
        papers.filter(author="Hamilton")["text"], papers.filter(author="Madison")["text"], strict=False
    )
    ratios = np.array([stylome.Verifier().verify(*pair).log10_lr for pair in pairs])
    return Figure(
        "No reference, a Hamilton paper against a Madison paper",
        f"{(ratios > 0).sum()} of {len(ratios)} lean to one author; {(ratios >= 1).sum()} reach LR 10",
    )


def one_beat(corpora: Corpora) -> Iterator[Figure]:
    """The outsiders are each suspect's two nearest colleagues by subject; the rest are drawn freely."""
    train, test = (by_author(part) for part in corpora.split("news_en"))
    subjects = TfidfVectorizer(stop_words="english").fit_transform(map(joined, train))
    nearest, named, ratios = np.argsort(-(subjects @ subjects.T).toarray(), axis=1)[:, 1:3], [], []
    with unseen("news_en"):
        for suspect, *others in draws(len(train), 16, 20):
            rivals = others[:4]
            asked = [text for one in set(nearest[suspect]) - set(rivals) for text in test[one][:10]]
            model = attributor([train[one][:10] for one in (suspect, *rivals)])
            named += [answer.author is not None for answer in model.attribute(asked, evidence=False)]
            texts = [(text, one) for one in others if one not in nearest[suspect] for text in train[one][:6]]
            verifier = stylome.Verifier().fit(*zip(*texts, strict=True))
            ratios += [verdict.log10_lr for verdict in verifier.verify_each(train[suspect][:10], asked[::2])]
    yield Figure("Five reporters; outsiders on one suspect's beat: named", f"{np.mean(named):.1%}")
    yield Figure(
        "The same, against a reference of 15 other reporters: LR 10 or more",
        f"{np.mean(np.array(ratios) >= 1):.1%}",
    )


def in_a_crowd(corpora: Corpora, writers: dict[str, Sides]) -> Figure:
    """One library, with a single writer of each other genre among the bloggers."""
    crowd, named = by_author(corpora.split("blogs")[0])[:600], {}
    others = {source: own for source, own in writers.items() if source != "blogs_prolific"}
    models = [attributor(crowd + [own[at][0] for own in others.values()]) for at in range(4)]
    for source, own in others.items():
        with unseen(source):
            asked = [text for _, text in own[len(models) :]]
            answers = [answer for model in models for answer in model.attribute(asked, evidence=False)]
        named[source] = np.mean([answer.author is not None for answer in answers])
    return _cells("One suspect among 600 bloggers: outsiders of the suspect's genre named", named)


def by_author(table: pl.DataFrame) -> list[list[str]]:
    return [
        own["text"].to_list()
        for own in table.sort("author", "id").partition_by("author", maintain_order=True)
    ]
