"""Problems with no suspects: collections to cluster, documents whose writer changes, and accounts to link."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.harness import b_cubed
from scripts.calibration.fitting import Contests, Problems, Workshop, add, drawn_contests, start_even
from scripts.calibration.libraries import blog_pools
from scripts.calibration.pairs import choice_for
from scripts.calibration.writers import (
    Pool,
    Writer,
    excerpt,
    joined,
    log_uniform,
    on_the_subject_of,
    parted,
    taken,
)
from stylome.corpus import as_corpus
from stylome.engine.calibration import built_in, shortness
from stylome.engine.sampling import Samples
from stylome.engine.scoring.collection import FEWEST_TEXTS, Collection
from stylome.features.choice import FeatureChoice
from stylome.learn.logistic import sigmoid
from stylome.tasks.changes.contrasts import Contrasts
from stylome.tasks.changes.untrained import compared, units_of, worth_reporting
from stylome.tasks.cluster.forks import Forks
from stylome.tasks.cluster.grouping import likeliest_groups, link_inputs
from stylome.tasks.cluster.selection import Selection
from stylome.tasks.links import Search

_SENTENCE_END = re.compile(r"(?<=[.!?…]\s)")
_FALSE_ALARMS = 0.04


def _running(writer: Writer, lengths: np.ndarray, random: np.random.Generator) -> list[str]:
    """Paragraphs that follow one another, from the first work on, parted as written unless far too long."""
    text = joined(one.text for one in writer)
    spare = len(joined(one.text for one in writer if one.work == writer[0].work)) - 7 * lengths.sum()
    lines = text[int(random.uniform(0, max(0, spare))) :][: int(10 * lengths.sum()) + 2000].splitlines(
        keepends=True
    )
    parts = [
        part
        for line in lines
        for part in (_SENTENCE_END.split(line) if line.count(" ") > 1.5 * lengths.max() else [line])
    ]
    paragraphs, held = [], ""
    for part in parts[int(spare > 0) :]:
        if len((held := held + part).split()) >= 0.75 * lengths[len(paragraphs)]:
            paragraphs, held = [*paragraphs, held], ""
            if len(paragraphs) == len(lengths):
                break
    return paragraphs


def _separate(writer: Writer, lengths: np.ndarray, random: np.random.Generator) -> list[str]:
    """Each from another work; from several if they are far too short."""
    firsts = [one for at, one in enumerate(writer) if not at or one.work != writer[at - 1].work]
    texts, held = [], []
    for document in firsts:
        held.append(excerpt(document.text, lengths[len(texts)], random))
        if len(joined(held).split()) >= 0.4 * lengths[len(texts)]:
            texts, held = [*texts, joined(held)], []
            if len(texts) == len(lengths):
                break
    return texts


def _writers(
    pool: Pool, count: int, words: float, sharing: float, random: np.random.Generator
) -> list[Writer]:
    """Different writers, of whom about the share `sharing` begin on an earlier one's subject."""
    found: dict[int, Writer] = {}
    for number in pool.drawn(3 * count, words, random):
        own = pool.writers[number]
        start = int(random.integers(len(own)))
        own = own[start:] + own[:start]
        if found and random.random() < sharing:
            earlier = list(found.values())[random.integers(len(found))]
            number, own = on_the_subject_of(pool, earlier[0], found, random) or (number, own)
        found.setdefault(number, own)
        if len(found) == count:
            break
    return list(found.values())


def _collection(
    pool: Pool, size: int, choice: FeatureChoice, random: np.random.Generator, words: float = 0
) -> tuple[Selection, np.ndarray]:
    """From paragraphs to chapters, and from strangers to one writer."""
    longest = np.quantile([one.words for writer in pool.writers[:200] for one in writer], 0.9)
    words = words or log_uniform(
        random,
        max(35, longest / 20 if random.random() < 0.5 else 35),
        max(60, min(1.5 * longest, 400_000 / size)),
    )
    # Paragraphs and posts usually come several to a writer.
    each = 1 + log_uniform(
        random, 1 if words < 110 and random.random() < 0.7 else 0.08, 5 if random.random() < 0.85 else 30
    )
    if size < 25 and random.random() < 0.12:  # Did one person write them all?
        each = 2 * size
    unevenness, spread = random.choice([0.01, 0.5, 1]), random.uniform(0.1, 0.6)
    cut = _running if random.random() < (0.35 if words < 200 else 0.08) else _separate
    texts, labels = [], []
    for label, writer in enumerate(
        _writers(pool, size, words * each, random.choice([0, 0.5, 0.9], p=[0.55, 0.2, 0.25]), random)
    ):
        count = 1 + random.poisson((each - 1) * random.gamma(1 / unevenness, unevenness))
        own = cut(writer, np.maximum(15, words * random.lognormal(0, spread, count)), random)[
            : size - len(texts)
        ]
        texts, labels = texts + own, labels + [label] * len(own)
        if len(texts) == size:
            break
    selection = Selection(choice.analyse(texts or ["", ""]))
    return selection, np.array(labels, np.int64)[selection.judged]


def _books(workshop: Workshop) -> list[Pool]:
    return [pool for pool in workshop.pools if pool.genre == "books"]


def collection_weights(workshop: Workshop) -> None:
    def collection_contests(pool: Pool, random: np.random.Generator, words: float = 0) -> Contests | None:
        choice = FeatureChoice(encoder=pool.encoder)
        selection, labels = _collection(pool, round(log_uniform(random, 14, 70)), choice, random, words)
        same = np.equal.outer(labels, labels)
        pairs = random.permutation(np.argwhere(same & ~np.eye(len(labels), dtype=bool)))[:25]
        if len(pairs) < 4 or (~same).sum(axis=1).min() < 4:
            return None
        collection = Collection(Samples.of(selection.analysis), choice.families())
        scores = np.stack(collection.matrices, axis=2)[pairs[:, 0]]
        return Contests(
            drawn_contests(scores, pairs[:, 1], ~same[pairs[:, 0]], random),
            collection.names,
            collection.conditions,
            pool.genre,
        )

    def book_contests(pool: Pool, random: np.random.Generator) -> Contests | None:
        return collection_contests(pool, random, log_uniform(random, 2000, 10_000))

    start_even("collection_weights")
    anchors = {"length": np.log([60, 600, 6000]).round(2).tolist(), "crowding": [0.03, 0.4]}
    workshop.weigh(
        "collection_weights",
        "Fuses the scores within a collection.",
        workshop.scored(collection_contests, 1800) + workshop.scored(book_contests, 160, _books(workshop)),
        anchors,
    )


def forks(workshop: Workshop) -> None:
    def trees(
        pool: Pool, random: np.random.Generator, words: float = 0
    ) -> tuple[Forks, np.ndarray, Problems] | None:
        choice, way = choice_for(pool, random), random.random()
        size = round(
            log_uniform(random, *((1.6, 5.4) if way < 0.3 else (6, 120) if way < 0.975 else (120, 2500)))
        )
        selection, labels = _collection(pool, min(size, 60) if words else size, choice, random, words)
        if len(labels) < 2:
            return None
        found = Forks.of(selection.analysis, choice)
        shares = found.merges.means(np.equal.outer(labels, labels).astype(np.float32))
        found.distances = found.distances if len(labels) < 200 else found.distances[:0]
        return found, labels, Problems.of(found.inputs, shares, len(labels) ** -0.7, pool)

    def book_trees(pool: Pool, random: np.random.Generator) -> tuple[Forks, np.ndarray, Problems] | None:
        return trees(pool, random, log_uniform(random, 2000, 10_000))

    found = workshop.scored(trees, 2200) + workshop.scored(book_trees, 140, _books(workshop))
    many, few = (
        [one for one in found if (len(one[1]) >= FEWEST_TEXTS) == is_many] for is_many in (True, False)
    )
    workshop.calibrate(
        "fork_of_few",
        "A text from each side of a fork have one author, among a few.",
        among_few := Problems.joined(one[2] for one in few),
        [*among_few.inputs, "score*shortness", "background*shortness"],
    )
    wholes = Problems.joined(
        replace(
            own.where(np.arange(len(own.truth)) == 0),
            truth=np.array([len(set(labels)) == 1], float),
            importance=np.ones(1),
        )
        for _, labels, own in many
    )
    levels = ["background_least", "background_low", "background_median", "background_high", "background"]
    shape = ["texts", "shortness", "agreement", "strongest_direction", "skew", "plain_high", "plain_least"]
    workshop.calibrate(
        "one_writer", "One author wrote a whole collection.", wholes, [*levels[:4], *shape], penalty=3e-4
    )
    many = [one for one in many if len(set(one[1])) > 1]
    problems = Problems.joined(one[2] for one in many)
    products = [
        f"{score}*{factor}"
        for score in ("standard", "plain", "lateness")
        for factor in ("texts", "shortness", "skew", "fewer")
    ]
    trust = ["shortness", "texts", "agreement", "crowding"]
    held_out = workshop.calibrate(
        "fork",
        "A text from each side of a fork have one author.",
        problems,
        [*(name for name in problems.inputs if name not in levels), *products],
        trust,
        3e-4,
    )
    log_odds = np.split(held_out, np.cumsum([len(one[1]) - 1 for one in many])[:-1])

    lengths = np.array([tree.inputs["shortness"][0] for tree, _, _ in many])
    bands = np.digitize(lengths, shortness(np.array([400, 110])))

    def mean_f(band: int, threshold: float) -> float:
        chosen = [(*many[at][:2], log_odds[at]) for at in np.flatnonzero(bands == band)]
        cuts = (likeliest_groups(tree.merges, sigmoid(own), threshold) for tree, _, own in chosen)
        return np.mean(
            [
                b_cubed(labels, tree.merges.labels(cut))
                for (tree, labels, _), cut in zip(chosen, cuts, strict=True)
            ]
        )

    best = [max((0.3, 0.35, 0.4, 0.45, 0.5), key=partial(mean_f, band)) for band in range(3)]
    add(
        "fork",
        thresholds={
            "shortness": [round(lengths[bands == band].mean(), 2) for band in range(3)],
            "share": best,
        },
    )

    def neighbours(tree: Forks, labels: np.ndarray, own: Problems) -> Problems:
        pairs, inputs = link_inputs(tree, tree.log_odds())
        same = np.equal(*labels[np.transpose(pairs)])
        return Problems(
            inputs,
            same * 1.0,
            np.full(len(same), own.importance[0]),
            np.full(len(same), own.genres[0], object),
        )

    workshop.calibrate(
        "neighbours",
        "Two near texts have one author.",
        Problems.joined(neighbours(*one) for one in found if len(one[0].distances)),
    )


def _document(pool: Pool, random: np.random.Generator) -> tuple[list[str], np.ndarray]:
    """Paragraphs and their writers. Most run on through real texts; in the rest each is from another."""
    size = round(log_uniform(random, 2, 70) if random.random() < 0.5 else random.integers(5, 13))
    count = min(size, random.choice([1, 2, 3, 4], p=[0.55, 0.27, 0.14, 0.04]))
    returns = 0 if count == 1 or random.random() < 0.7 else int(log_uniform(random, 1, max(2, size / 2)))
    order = list(range(count))
    while len(order) < min(size, count + returns):
        order.append((order[-1] + random.integers(1, count)) % count)
    turns = np.array(order)[
        np.isin(np.arange(size), 1 + random.choice(size - 1, len(order) - 1, replace=False)).cumsum()
    ]
    is_running = random.random() < (0.55 if size < 14 else 0.9)
    lengths = np.maximum(
        10,
        log_uniform(random, 35 if is_running else 70, 330)
        * random.lognormal(0, random.uniform(0.1, 0.6), size),
    )
    paragraphs = np.full(size, None, object)
    for label, writer in enumerate(_writers(pool, count, lengths.sum(), random.choice([0, 0.9]), random)):
        own = (_running if is_running else _separate)(writer, lengths[turns == label], random)
        paragraphs[np.flatnonzero(turns == label)[: len(own)]] = own
    kept = np.not_equal(paragraphs, None)
    return paragraphs[kept].tolist(), turns[kept]


def changes(workshop: Workshop) -> None:
    def documents(pool: Pool, random: np.random.Generator) -> tuple[Problems, Problems] | None:
        choice, (texts, turns) = choice_for(pool, random), _document(pool, random)
        paragraphs = choice.analyse(texts)
        if len(texts) < 2 or len(units := units_of(paragraphs.words)) < 3:
            return None
        contrasts = Contrasts.of(compared(paragraphs, units, choice), choice)
        changed = np.diff(turns[(units[:-1] + units[1:]) // 2]) != 0
        return Problems.of(contrasts.document, changed.any(), 1, pool), Problems.of(
            contrasts.boundaries, changed, len(changed) ** -0.5, pool
        )

    # Most documents that are asked about are long works, where narrative, dialogue and digression differ.
    found = workshop.scored(documents, 5000) + workshop.scored(
        documents, 700, _books(workshop), "book_documents"
    )
    whole, boundaries = (Problems.joined(own[part] for own in found) for part in (0, 1))
    sizes = [len(own[1].truth) for own in found]
    scores = [
        "best_step",
        "segmentation",
        "explained_by_cut",
        "widest_gap_3",
        "agreement",
        "direction",
        "drift",
    ]
    products = [f"{score}*units" for score in scores[:3]]
    products += [
        f"{score}*separateness" for score in (*scores, "seam_background", "least_background", "separateness")
    ]
    whether = sigmoid(
        workshop.calibrate(
            "any_change",
            "A document has several writers.",
            whole,
            [*whole.inputs, *products],
            ["units", "mean_shortness"],
        )
    )
    products = [f"{score}*units" for score in ("marginal", "step", "gap_1", "continuity", "background")]
    terms, changed = [*boundaries.inputs, *products], boundaries.where(np.repeat(whole.truth == 1, sizes))
    workshop.calibrate(
        "boundary", "The writer changes here, if anywhere.", changed, terms, ["units", "mean_shortness"], 3e-4
    )
    where = np.split(sigmoid(built_in("boundary").log_odds(boundaries.inputs)), np.cumsum(sizes)[:-1])
    worth = np.array(list(map(worth_reporting, whether, where)))
    # A series of separate texts is harder than running text, so each has a threshold of its own.
    levels = whole.inputs["separateness"]
    bands = [np.digitize(levels, np.quantile(levels, [0.4, 0.8])) == band for band in range(3)]
    thresholds = [np.quantile(worth[(whole.truth == 0) & own], 1 - _FALSE_ALARMS) for own in bands]
    rows = np.round([[np.median(levels[own]) for own in bands], thresholds], 3).tolist()
    add("any_change", thresholds=dict(zip(("separateness", "worth"), rows, strict=True)))


def links(workshop: Workshop) -> None:
    def accounts(style_only: bool, pool: Pool, random: np.random.Generator) -> Problems | None:
        """One account in ten, or so, has another: an earlier or a later one."""
        size = round(
            log_uniform(random, 3, 100) if len(pool.writers) < 1000 else log_uniform(random, 300, 1400)
        )
        words, spread = log_uniform(random, 150, 1500), random.uniform(0, 0.6)
        split, texts, writers = random.poisson(max(0.7, size / 18)), [], []
        for number, writer in enumerate(pool.drawn(size, 2 * words, random)):
            for half in parted(pool.writers[writer], 10 * words, random)[: 1 + (number < split)]:
                texts.append(joined(taken(half, max(40, words * random.lognormal(0, spread)), random)))
                writers.append(writer)
        pairs, inputs = Search(as_corpus(texts, range(len(texts))), FeatureChoice(style_only)).evidence(1000)
        return (
            Problems.of(inputs, np.equal(*np.array(writers)[pairs.T]), len(pairs) ** -0.5, pool)
            if len(pairs)
            else None
        )

    bloggers = blog_pools(workshop)
    small = [pool for pool in workshop.pools if not pool.encoder]
    for name in ("link", "link_of_style"):
        draw = partial(accounts, name != "link")
        # Large searches are dear to score, but the usual job.
        large = [
            replace(one, importance=10 * one.importance)
            for one in workshop.scored(draw, 8, bloggers, f"large_{name}")
        ]
        found = Problems.joined(workshop.scored(draw, 260, small, name) + large)
        products = [f"{score}*accounts" for score in found.inputs]
        products += [
            "strongest_quarter*strongest_quarter",
            "search*search",
            "likeness*likeness",
            "background*likeness",
        ]
        products += ["phrases_of_5*search", "phrases_of_3*likeness"] * (name == "link")
        products += [f"{score}*{score}" for score in found.inputs if score.startswith("phrases")]
        workshop.calibrate(
            name, "Two accounts have one writer.", found, [*found.inputs, *products], ["shortness"], 2e-4
        )
