"""Problems about two samples: one work or two, one kind of text or two, one writer or two."""

from dataclasses import replace
from functools import partial

import numpy as np

from scripts.calibration.fitting import Contests, Problems, Workshop, balanced, start_even, write_records
from scripts.calibration.writers import (
    Pool,
    chances,
    excerpt,
    joined,
    lengths_for,
    log_uniform,
    of_another_genre,
    on_the_subject_of,
    sides_of,
    taken,
)
from stylome.corpus import Corpus, as_corpus
from stylome.engine import fusion, works
from stylome.engine.background import Background, Profiles
from stylome.engine.calibration import LENGTHS
from stylome.engine.coverage import PRIOR, Coverage
from stylome.engine.sampling import Samples
from stylome.engine.trials import Trial, as_covered
from stylome.engine.word_rates import WordRates
from stylome.features.choice import FeatureChoice
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.comparison import Comparison
from stylome.tasks.verify.reference import FEWEST_WRITERS, Reference, sampled
from stylome.tasks.verify.weighing import BUILT_IN_BOUNDS, pair_inputs, profiles_of
from stylome.text.analysis import analyse

# Suspicion seldom falls at random, so some different writers share a subject. Some questions are about two
# parts of one work. For texts of two kinds there are too few known answers, so those are taught even odds.
_SHARES = {
    "same": 0.46,
    "same work": 0.04,
    "different": 0.25,
    "same subject": 0.125,
    "colleague": 0.125,
    "two kinds": 0.08,
}
_TRUTH = dict.fromkeys(_SHARES, 0.0) | {"same": 1, "same work": 1, "two kinds": 0.5}
_STYLE_ONLY_SHARE = 0.12
_UNLISTED_SHARE = 0.15  # Of problems taken as if their language had no list of words.
_BUILT_IN_PROBLEMS = (
    "blogs, reviews, mail, chat, news, essays, speeches, books, verse and fan fiction, "
    "each scored as an unforeseen genre"
)


def choice_for(pool: Pool, random: np.random.Generator) -> FeatureChoice:
    return FeatureChoice(style_only=random.random() < _STYLE_ONLY_SHARE, encoder=pool.encoder)


def _profiles(background: Background, texts: list[str]) -> Profiles:
    return background.profiles(Samples.of(analyse(texts)))


def _halves(text: str, words: tuple[float, float], random: np.random.Generator) -> list[str]:
    middle = text.find(" ", int(len(text) * np.clip(words[0] / sum(words), 0.3, 0.7)))
    return [
        excerpt(half, size, random) for half, size in zip((text[:middle], text[middle:]), words, strict=True)
    ]


def same_work(workshop: Workshop) -> None:
    def works_problems(pool: Pool, random: np.random.Generator) -> Problems | None:
        size, texts, writers, names = log_uniform(random, 150, 1500), [], [], []
        for number, writer in enumerate(pool.drawn(round(log_uniform(random, 2, 60)), 3 * size, random)):
            for document in pool.writers[writer][:6]:
                own = (
                    _halves(document.text, (size, size), random) if document.words > 300 else [document.text]
                )
                texts, writers, names = (
                    texts + own,
                    writers + [number] * len(own),
                    names + [document.work] * len(own),
                )
        analysis, owners = analyse(texts), np.array(writers)
        if not len(pairs := works.pairs_within(np.where(analysis.words >= 120, owners, -1))):
            return None
        same = np.array(names)[pairs[:, 0]] == np.array(names)[pairs[:, 1]]
        # One false link joins two works, and a writer's texts make many pairs.
        return Problems.of(
            works.overlap(analysis, owners, pairs), same, balanced(same) * np.where(same, 1, 5), pool
        )

    workshop.calibrate(
        "same_work",
        "Two texts by one writer are pieces of one work.",
        Problems.joined(workshop.scored(works_problems, 500)),
    )


def _pairs(
    pool: Pool, pools: list[Pool], count: int, random: np.random.Generator
) -> list[tuple[list[str], str, str]]:
    """Known texts, a questioned one, and what they are to each other."""
    known, questioned = lengths_for(pool, random)
    writers = pool.drawn(count, known + questioned, random)
    sides, foreign = (
        [sides_of(pool, writer, known, questioned, random) for writer in writers],
        of_another_genre(pool, pools, random),
    )
    found = []
    for at, (documents, asked) in enumerate(sides):
        own, words = [one.text for one in documents], len(joined(asked).split())
        found += [(own, joined(asked), "same"), (own, joined(sides[at - 1][1]), "different")]
        if at % 2 == 0:
            colleague = random.choice(pool.colleagues[writers[at]])
            found.append((own, joined(sides_of(pool, colleague, known, questioned, random)[1]), "colleague"))
        if other := on_the_subject_of(pool, documents[0], [writers[at]], random):
            found.append((own, joined(taken(other[1], words, random)), "same subject"))
        if (longest := max(pool.writers[writers[at]], key=lambda one: one.words)).words > 0.6 * (
            known + questioned
        ):
            first, second = _halves(longest.text, (known, questioned), random)
            found.append(([first], second, "same work"))
        if foreign and at % 3 == 0:
            found.append(
                (
                    own,
                    joined(taken(foreign.writers[random.integers(len(foreign.writers))], words, random)),
                    "two kinds",
                )
            )
    return found


def _importance(kinds: list[str]) -> np.ndarray:
    """Each kind of pair has its share. One that the pool lacks gives it to the commoner kind like it."""
    shares = dict(_SHARES)
    for rare, usual in (("same work", "same"), ("same subject", "different")):
        given_up = shares[rare] * (1 - min(1, 3 * kinds.count(rare) / kinds.count(usual)))
        shares[rare], shares[usual] = shares[rare] - given_up, shares[usual] + given_up
    return np.array([shares[kind] / kinds.count(kind) for kind in kinds])


def background(workshop: Workshop) -> None:
    def problems(style_only: bool, pool: Pool, random: np.random.Generator) -> Problems:
        model, found = (
            Background(FeatureChoice(style_only, encoder=pool.encoder)),
            _pairs(pool, workshop.pools, 20, random),
        )
        sides = [
            np.unique(np.array(own, object), return_inverse=True)
            for own in ([joined(one[0]) for one in found], [one[1] for one in found])
        ]
        scores = model.scores(
            *(_profiles(model, texts.tolist()) for texts, _ in sides),
            np.column_stack([places for _, places in sides]),
        )
        kinds = [kind for *_, kind in found]
        return Problems.of(scores, [_TRUTH[kind] for kind in kinds], _importance(kinds), pool)

    trust = [
        "shorter",
        "longer",
        "familiarity",
        "known_features",
        "nearest_writers",
        "cohort_crowding",
        "reliability",
        "kind",
    ]
    for name, count in (("background", 1800), ("background_of_style", 700)):
        found = Problems.joined(workshop.scored(partial(problems, name != "background"), count, name=name))
        workshop.calibrate(name, "One writer against two, beside the built-in writers.", found, trust=trust)


def coverage(workshop: Workshop) -> None:
    def problems(pool: Pool, random: np.random.Generator) -> Problems | None:
        sources = [
            one
            for one in workshop.pools
            if one.language == pool.language
            and one.source != pool.source
            and {one.genre, pool.genre} != {"blogs"}
        ]
        if not sources:
            return None
        foreign, third = (sources[at] for at in random.choice(len(sources), 2, p=chances(sources)))
        # Either kind may be the one that the encoder never saw.
        encoder = (pool, foreign)[random.integers(2)].encoder
        model = Background(FeatureChoice(encoder=encoder))
        # A line-up has a few writers with like amounts, and a reference many, beside texts of any length.
        is_line_up = random.random() < 0.45
        theirs = log_uniform(random, 400, 6000) if is_line_up else log_uniform(random, 200, 3000)
        count = round(log_uniform(random, *((1, 8) if is_line_up else (random.choice([2, 5]), 50))))
        writers = [pool.writers[one] for one in pool.drawn(10 + count, theirs, random)]
        if third.source != foreign.source and count > 3 and random.random() < 0.15:  # Some are of two kinds.
            writers += [third.writers[one] for one in third.drawn(count // 2, theirs, random)]
        others = _profiles(model, [joined(taken(own, theirs, random)) for own in writers[10:]])
        asked = writers[:10] + [foreign.writers[one] for one in foreign.drawn(10, theirs, random)]
        bounds = (theirs / 2, theirs * 2) if is_line_up else (30, 3000)
        sizes = [log_uniform(random, max(bounds[0], random.choice([30, 300])), bounds[1]) for _ in asked]
        samples = _profiles(model, [joined(taken(*own, random)) for own in zip(asked, sizes, strict=True)])
        covered = np.arange(20) < 10
        measure = Coverage(model, others)
        if random.random() < _UNLISTED_SHARE:
            measure.rates = WordRates(others.samples, "")
        inputs = measure.inputs(samples, np.ones((20, len(others)), bool))
        return Problems.of(inputs, covered, np.where(covered, PRIOR, 1 - PRIOR), pool)

    found = Problems.joined(workshop.scored(problems, 1800, name="coverage"))
    # Gaps travel to other genres and languages, where a plain likeness would not.
    gaps = [score for score in found.inputs if score.endswith(("_gap", "_deviations"))]
    terms = [*gaps, *(f"{gap}*shortness" for gap in gaps), "kind_near", "register*alone", "kind*alone"]
    terms += ["shortness", "their_shortness", "fewness", "alone", "listed", "rates*alone"]
    terms += [f"{name}*listed" for name in ("rates", *gaps)] + [
        "rates",
        *(f"{gap}*fewness" for gap in gaps),
    ]
    about = "Other writers' texts are of a sample's kind."
    workshop.calibrate("coverage", about, found, terms, ["shortness", "fewness"], 1e-4)


def reference(workshop: Workshop) -> None:
    def trials(pool: Pool, random: np.random.Generator) -> tuple[Trial, Pool] | None:
        choice, words = (
            choice_for(pool, random),
            log_uniform(random, 500, 1.5 * np.quantile(pool.amounts, 0.9)),
        )
        count = round(log_uniform(random, FEWEST_WRITERS, min(300, 300_000 / words)))
        rows = [
            (text, str(writer), one.work)
            for writer in pool.drawn(max(count, FEWEST_WRITERS), words, random)
            for one in pool.writers[writer][:: -(-pool.amounts[writer] // int(words))] or pool.writers[writer]
            for text in [excerpt(one.text, words / 2, random)]
        ]
        texts, writers, names = map(list, zip(*rows, strict=True))
        found = Reference(sampled(as_corpus(texts, writers), names, 0, False), choice)
        comparison = Comparison(found, choice, 0) if len(found) >= FEWEST_WRITERS else None
        trial = comparison.built_trial("fused") if comparison and comparison.has_works else None
        return trial and (trial, replace(pool, writers=[]))

    start_even("verification_weights")
    found, random = workshop.scored(trials, 220), np.random.default_rng(0)
    contests = [trial.contests[random.permutation(len(trial.contests))[:120]] for trial, _ in found]
    parts = [
        Contests(
            trial.scores.matrix({})[own],
            list(trial.scores.values),
            {"crowding": trial.inputs["crowding"][0]},
            pool.genre,
        )
        for (trial, pool), own in zip(found, contests, strict=True)
    ]
    workshop.weigh(
        "verification_weights", "Fuses a pair's scores against a reference.", parts, {"crowding": [0.03, 0.4]}
    )

    def problems(trial: Trial, pool: Pool, rows: np.ndarray, part: Contests) -> Problems:
        weights = fusion.built_in_weights("verification_weights", part.names, **part.conditions)
        inputs = {name: own[rows] for name, own in trial.inputs.items()} | {
            "score": part.scores.reshape(len(rows), -1) @ weights
        }
        return Problems.of(inputs, trial.same[rows], balanced(trial.same[rows]), pool)

    whole = Problems.joined(
        problems(*one, own.ravel(), part) for one, own, part in zip(found, contests, parts, strict=True)
    )
    terms = [
        *(name for name in whole.inputs if name not in ("outside", "coverage", "ceiling", "lone_subject")),
        "score*population",
        "background*population",
        "background*crowding",
        *(f"score*{side}" for side in LENGTHS),
    ]
    held_out = workshop.calibrate(
        "reference",
        "One writer against two, beside a reference.",
        whole,
        terms,
        [*LENGTHS, "population", "style_only"],
        3e-4,
    )
    held_out = as_covered(held_out, whole.inputs)
    write_records("reference", whole, held_out, BUILT_IN_BOUNDS, f"references of {_BUILT_IN_PROBLEMS}")


def pair(workshop: Workshop) -> None:
    def pair_problems(pool: Pool, random: np.random.Generator) -> Problems | None:
        choice, rows, kinds = choice_for(pool, random), [], []
        for known, questioned, kind in _pairs(pool, workshop.pools, 3, random):
            case = Case(as_corpus(known), Corpus(["?"], [questioned], [None]), choice)
            if not case.obstacle():
                rows.append(pair_inputs(case, choice, profiles_of(case, Background(choice)))[0])
                kinds.append(kind)
        if not {"same", "different"} <= set(kinds):
            return None
        inputs = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        return Problems.of(inputs, [_TRUTH[kind] for kind in kinds], _importance(kinds), pool)

    found = Problems.joined(workshop.scored(pair_problems, 1100))
    terms = [*found.inputs, "score*chunk_shortness", "score*several_known"]
    held_out = workshop.calibrate(
        "pair", "One writer against two, with no reference.", found, terms, [*LENGTHS]
    )
    write_records("pair", found, held_out, BUILT_IN_BOUNDS, _BUILT_IN_PROBLEMS)
