"""Line-ups of many shapes: even and uneven, of one genre and of two, with their own texts and outsiders'."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from scripts.calibration.fitting import Contests, Problems, Workshop, balanced, drawn_contests, start_even
from scripts.calibration.pairs import choice_for
from scripts.calibration.writers import (
    Pool,
    Writer,
    excerpt,
    joined,
    log_uniform,
    of_another_genre,
    on_the_subject_of,
    parted,
    sides_of,
    taken,
)
from stylome.corpus import Corpus, as_corpus
from stylome.engine.open_set import trusted
from stylome.engine.screening import FEWEST_WORDS, weighable
from stylome.features.choice import FeatureChoice
from stylome.tasks.attribute.model import AuthorModel
from stylome.tasks.classifier import in_order
from stylome.text.analysis import Analysis

LENGTH_ANCHORS = np.log([80, 500]).round(2).tolist()
TRUST = ["length", "known_length", "tested_share", "style_only", "strangeness_ngrams", "accuracy", "classes"]
# Suspicion seldom falls at random, so many outsiders share a candidate's subject.
_SAME_SUBJECT, _COLLEAGUES = 0.2, 0.4
_ASKED, _MOST_WORDS = 16, 160_000


@dataclass
class LineUp:
    """`truth` has the label of each `questioned` text's author, or -1 for an outsider."""

    known: Corpus
    questioned: Analysis
    truth: np.ndarray


def line_up(
    pool: Pool,
    pools: list[Pool],
    choice: FeatureChoice,
    random: np.random.Generator,
    count: int = 0,
    asked: int = _ASKED,
) -> LineUp:
    most, is_crowd = float(np.quantile(pool.amounts, 0.9)), count > 0
    words = log_uniform(random, max(200, most / 12), most)
    largest = min(0.7 * len(pool.writers), _MOST_WORDS / words, 200 if random.random() < 0.15 else 25)
    count = count or max(2, round(log_uniform(random, 1.7, largest)))
    writers = pool.drawn(count + min(asked, len(pool.writers) - count), words + 300, random)
    shape = random.choice(
        ["even", "uneven", "scraps", "two genres", "shuffled"], p=[0.6, 0.17, 0.06, 0.14, 0.03]
    )
    if is_crowd and pool.genre != "blogs" and random.random() < 0.4:
        shape = "two genres"
    amounts = (
        np.full(count, words)
        if shape != "uneven"
        else np.exp(random.uniform(np.log(60), np.log(most), count))
    )
    alike = max(1, round(count * random.uniform(0, 0.6))) if shape in ("scraps", "two genres") else count
    if is_crowd and shape == "two genres":  # A few accounts of one kind, in a library of another.
        alike = round(log_uniform(random, 1, 5))
    documents = [
        sides_of(pool, writer, size, most / 3, random)[0]
        for writer, size in zip(writers, amounts, strict=False)
    ]
    later = []
    for writer, own in zip(writers, documents, strict=False):
        works = {one.work for one in own}
        later.append([one for one in pool.writers[writer] if one.work not in works])
    foreign = of_another_genre(pool, pools, random)
    strangers = np.resize(foreign.drawn(count, words, random), count) if foreign else []
    for at in range(alike, count):
        if shape == "scraps":
            documents[at] = sides_of(pool, writers[at], log_uniform(random, 40, 200), most, random)[0]
        elif foreign:
            documents[at] = sides_of(foreign, strangers[at], words, 50, random)[0]
    is_marked = random.random() < 0.7
    rows = [
        (one.text, label, f"{label} {one.work}" if is_marked else None)
        for label, own in enumerate(documents)
        for one in _pieces(own, random)
    ]
    texts, labels, works = map(list, zip(*rows, strict=True))
    labels = random.permutation(labels).tolist() if shape == "shuffled" else labels

    def question(writer: Writer) -> str:
        """One text as it stands, a part of one, or several joined."""
        start = int(random.integers(len(writer)))
        if (way := random.random()) < 0.4:
            return excerpt(writer[start].text, 12_000, random)
        size = log_uniform(random, FEWEST_WORDS + 5 if way < 0.7 else 150, most / 2)
        return joined(taken(writer[start:] + writer[:start], size, random))

    own = [
        label
        for label in np.resize(random.permutation(alike), min(asked, 4 * alike)).tolist()
        if later[label]
    ]
    outsiders = []
    for writer in writers[count:]:
        suspect, way = random.integers(alike), random.random()
        shared = on_the_subject_of(pool, documents[suspect][0], writers[:count], random)
        colleagues = np.setdiff1d(pool.colleagues[writers[suspect]], writers[:count])
        if shared and way < _SAME_SUBJECT:
            outsiders.append(question(shared[1][:1]))
            continue
        # In a crowd, any outsider has near colleagues among the candidates.
        if len(colleagues) and not is_crowd and way < _SAME_SUBJECT + _COLLEAGUES:
            writer = random.choice(colleagues)
        outsiders.append(question(parted(pool.writers[writer], most / 3, random)[1]))
    outsiders += (
        [question(foreign.writers[one]) for one in foreign.drawn(asked // 10, 0, random)]
        if foreign and shape != "two genres"
        else []
    )
    questioned = choice.analyse([question(later[label]) for label in own] + outsiders)
    kept = np.flatnonzero(weighable(questioned, FEWEST_WORDS))
    known = Corpus(list(map(str, range(len(texts)))), texts, labels, {"work": works})
    return LineUp(known, questioned.select(kept), np.array(own + [-1] * len(outsiders))[kept])


def _pieces(documents: Writer, random: np.random.Generator) -> Writer:
    """Long works often come in several files."""
    size = int(log_uniform(random, 3000, 80_000))
    return [
        replace(one, text=one.text[start : start + size])
        for one in documents
        for start in range(0, max(1, len(one.text) - 500), size)
    ]


def _model(
    pool: Pool, pools: list[Pool], choice: FeatureChoice, random: np.random.Generator
) -> tuple[AuthorModel, LineUp]:
    case = line_up(pool, pools, choice, random)
    known, names, labels, groups = in_order(case.known, None)
    return AuthorModel(names.tolist(), choice, known, labels, groups), case


def attribution_weights(workshop: Workshop) -> None:
    def class_contests(style_only: bool, pool: Pool, random: np.random.Generator) -> list[Contests]:
        """Among writers of one kind, so that no weight is earned by telling genres apart."""
        choice, most = FeatureChoice(style_only, encoder=pool.encoder), float(np.quantile(pool.amounts, 0.9))
        words, size = (
            log_uniform(random, most / 3, most),
            log_uniform(random, random.choice([40, 200, 200]), max(400, most / 3)),
        )
        writers = pool.drawn(
            round(log_uniform(random, 8, max(10, min(32, _MOST_WORDS / words)))), words + size, random
        )
        sides = [sides_of(pool, writer, words, 2 * size, random) for writer in writers]
        rows = [
            (one.text, label, f"{label} {one.work}") for label, (own, _) in enumerate(sides) for one in own
        ]
        texts, labels, works = map(list, zip(*rows, strict=True))
        known, names, numbers, groups = in_order(as_corpus(texts, labels), works)
        model, found = AuthorModel(names.tolist(), choice, known, numbers, groups), []
        asked = [
            (excerpt(text, size, random), label) for label, (_, own) in enumerate(sides) for text in own[:2]
        ]
        truth = np.array([label for _, label in asked])
        for chosen, batch in model.scored(model.uncopied(choice.analyse([text for text, _ in asked]))):
            ensemble = batch.fit.ensemble
            scores = model.by_label(batch.base.scores)
            scores = drawn_contests(scores, truth[chosen], np.ones(scores.shape[:2], bool), random)
            found.append(Contests(scores, ensemble.names, ensemble.conditions, pool.genre))
        return found

    for name, count in (("attribution_weights", 800), ("attribution_weights_of_style", 200)):
        start_even(name)
        scored = workshop.scored(partial(class_contests, name.endswith("style")), count, name=name)
        found = [part for own in scored for part in own if len(part.scores) > 7]
        workshop.weigh(
            name,
            "Fuses the base learners' scores.",
            found,
            {"length": LENGTH_ANCHORS, "crowding": [0.03, 0.4]},
        )


def open_set_problems(
    inputs: dict[str, np.ndarray], best: np.ndarray, truth: np.ndarray, pool: Pool
) -> Problems:
    """Its truth is whether the author is a candidate, and the input `right` whether the best one."""
    # A problem counts as far as its answer would rest on the calibrations.
    share = 1
    if "coverage" in inputs:
        share = trusted(inputs) * (1 - inputs["lone_subject"] / 2)
    return Problems.of(inputs | {"right": best == truth}, truth >= 0, balanced(truth >= 0) * share, pool)


def calibrate_route(
    workshop: Workshop, route: str, found: Problems, products: list[str], trust: list[str]
) -> None:
    right = found.inputs.pop("right")
    terms = [*(name for name in found.inputs if name not in ("ceiling", "lone_subject")), *products]
    workshop.calibrate(
        f"{route}_known", "The author is a candidate, at even odds beforehand.", found, terms, trust, 3e-4
    )
    inside = Problems(found.inputs, right, found.importance, found.genres).where(found.truth == 1)
    workshop.calibrate(
        f"{route}_best", "The best candidate is the author, if any is.", inside, terms, trust, 3e-4
    )


def attribution(workshop: Workshop) -> None:
    def line_up_problems(pool: Pool, random: np.random.Generator) -> Problems | None:
        model, case = _model(pool, workshop.pools, choice_for(pool, random), random)
        if len(set(case.truth >= 0)) < 2:
            return None
        batches = [
            (rows, batch, batch.fused.argmax(axis=1))
            for rows, batch in model.scored(model.uncopied(case.questioned))
        ]
        parts = [model.inputs(batch, best) for _, batch, best in batches]
        inputs = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        order, best = (np.concatenate([one[place] for one in batches]) for place in (0, 2))
        return open_set_problems(inputs, best, case.truth[order], pool)

    products = [
        f"{score}*{factor}"
        for score in ("lead_score", "background", "field_margin", "surplus_score")
        for factor in ("fewness", "accuracy", "known_excess")
    ]
    products += ["background*background", "lead_score*lead_score", "field_margin*field_margin"]
    calibrate_route(
        workshop, "attribution", Problems.joined(workshop.scored(line_up_problems, 2200)), products, TRUST
    )
