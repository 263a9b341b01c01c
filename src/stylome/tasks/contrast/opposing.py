"""Two sets of texts opposed by Zeta, as stylo's `oppose` does it."""

from collections.abc import Callable
from numbers import Real

import numpy as np

from stylome.corpus import Corpus, Texts, as_corpus, joined
from stylome.errors import StylomeError
from stylome.learn.splits import grouped_folds, joined_groups, numbered
from stylome.results import counted
from stylome.tasks.classic.counts import Counted, is_tabled
from stylome.tasks.classic.sampling import require_count
from stylome.tasks.classic.zeta import CHI_SQUARE_95, VARIANTS, Segments, zeta_scores
from stylome.tasks.cluster.result import listed
from stylome.tasks.contrast.result import QUESTIONED, Contrast, Segment, Word
from stylome.tasks.labels import labels_of
from stylome.text import ragged

MOST_TOKENS = 200_000_000
_SIDES = ("A", "B", QUESTIONED)
_SIZES = (3000, 2000, 1000, 500, 250, 100, 50)
_ENOUGH_SEGMENTS, _LEAST_KEPT, _FOLDS = 20, 0.8, 5
_ROUNDING = 1e-12


def contrast(
    a: str | Texts,
    b: str | Texts,
    questioned: str | Texts | None = None,
    *,
    variant: str = "craig",
    segment: int | None = None,
    overlap: int = 0,
    rare: int = 2,
    threshold: float = 0.1,
    tokens: str = "stylo",
    names: tuple[str, str] | None = None,
) -> Contrast:
    """The words that one set of texts keeps coming back to, and the other does without.

    Args:
        a, b: The two sets: each a text, a list of texts or a Corpus.
        questioned: Texts to place among them. They have no say in the words.
        variant: "craig", "eder" or "chisquare".
        segment: The words in a segment. By default the most, up to 3,000, that suits the texts.
        overlap: The words that a segment shares with the one before.
        rare: Leave out words with at most this many uses in both sets together.
        threshold: The Zeta, either way, that a marker must pass. Chi-square asks for p < 0.05.
        tokens: As for `Delta`.
        names: What to call the sets. By default a set's one author, or else "A" and "B".

    Returns:
        Every word with its Zeta, positive for `a`, and each segment's place in the markers plot.

    Example:
        >>> stylome.contrast(hamilton, madison, disputed, segment=500).preferred[0].word
    """
    given = (a, b, [] if questioned is None else questioned)
    sets = [as_corpus([texts] if isinstance(texts, str) else texts) for texts in given]
    _check(sets, variant, rare, threshold)
    corpus, sides = joined(sets), np.repeat(np.arange(3), list(map(len, sets)))
    counts = Counted(corpus, tokens)
    columns, offsets = counts.sequence()
    size = _default_size(np.diff(offsets), sides) if segment is None else segment
    segments, texts = _segments(columns, offsets, sides, size, overlap)
    uses = np.bincount(columns[: offsets[len(sets[0]) + len(sets[1])]], minlength=columns.max() + 1)
    least = (CHI_SQUARE_95 if variant == "chisquare" else threshold) + _ROUNDING
    own = sides[texts]

    def scored(kept: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        chosen = [kept & (own == side) for side in (0, 1)]
        first, second = (segments.holding(one, len(uses)) / one.sum() for one in chosen)
        return np.where(uses > rare, zeta_scores(first, second, variant), np.nan), first, second

    def places(kept: np.ndarray) -> np.ndarray:
        zeta = scored(kept)[0]
        return 100 * np.column_stack(
            [segments.shares_held(zeta > least), segments.shares_held(zeta < -least)]
        )

    zeta, in_a, in_b = scored(own < 2)
    found = np.flatnonzero(np.isfinite(zeta))
    figures = (values[found].tolist() for values in (zeta, in_a, in_b, uses, np.abs(zeta) > least))
    spelt = [word.replace("^", "'") if tokens == "stylo" else word for word in counts.words(found)]
    words = sorted(map(Word, spelt, *figures), key=lambda one: (-round(one.zeta, 12), one.word))
    points, labels = places(own < 2), labels_of(corpus)
    nearer = _nearer(places, points, own, _works(corpus, sides)[texts])
    return Contrast(
        names or _names(sets),
        words,
        [
            Segment(corpus.ids[text], labels[text], _SIDES[sides[text]], markers, antimarkers, side)
            for text, (markers, antimarkers), side in zip(texts, points.tolist(), nearer, strict=True)
        ],
        _cautions(labels, np.diff(offsets) < size, sides),
        {"variant": variant, "segment": int(size), "overlap": int(overlap), "rare": int(rare)}
        | {"threshold": None if variant == "chisquare" else float(threshold), "tokens": tokens},
    )


def _check(sets: list[Corpus], variant: str, rare: int, threshold: float) -> None:
    if variant not in VARIANTS:
        raise StylomeError(f"There is no variant {variant!r} of Zeta. Use one of: {', '.join(VARIANTS)}.")
    require_count("The count of a rare word", rare, 0)
    if not isinstance(threshold, Real) or not 0 <= float(threshold) < 1:
        raise StylomeError(f"The threshold is {threshold!r}. Give one from 0 and under 1, such as 0.1.")
    if any(map(is_tabled, sets)):
        raise StylomeError("A frequency table has no segments, which Zeta needs. Give the texts.")


def _default_size(lengths: np.ndarray, sides: np.ndarray) -> int:
    """The longest that gives each set enough segments, wastes few words, and fits the questioned texts."""

    def suits(size: int, own: np.ndarray) -> bool:
        short = own < size
        count = (own // size).sum() + own[short].sum() // size
        # Short texts are joined only if no size fits most of them.
        whole = (own // size).sum() if np.median(own) >= _SIZES[-1] else count
        return count >= _ENOUGH_SEGMENTS and whole * size >= _LEAST_KEPT * own.sum()

    asked = lengths[(sides == 2) & (lengths >= _SIZES[-1])]
    for size in _SIZES:
        sets = [lengths[sides == side] for side in (0, 1)]
        if (asked >= size).all() and all(len(own) and suits(size, own) for own in sets):
            return size
    return _SIZES[-1]


def _segments(
    columns: np.ndarray, offsets: np.ndarray, sides: np.ndarray, size: int, overlap: int
) -> tuple[Segments, np.ndarray]:
    """The segments, and the text in which each begins. A set's texts that are too short are joined."""
    require_count("The size of a segment", size, 10)
    require_count("The overlap", overlap, 0, size - 1)
    if len(columns) * size // (size - overlap) > MOST_TOKENS:
        raise StylomeError(
            f"The segments would hold over {MOST_TOKENS:,} tokens. Lower the overlap, or give fewer texts."
        )
    short = (np.diff(offsets) < size) & (sides < 2)
    order = np.lexsort((short, sides))
    bounds, places = ragged.ranges(offsets[order], offsets[order + 1])
    continues = np.append(False, short[order][:-1] & (np.diff(sides[order]) == 0))
    segments = Segments(
        columns[places], bounds[np.append(~continues[: len(order)], True)], size, size - overlap
    )
    texts = order[np.searchsorted(bounds, segments.starts, "right") - 1]
    for side in (0, 1):
        if side not in sides[texts]:
            words = int(np.diff(offsets)[sides == side].sum())
            raise StylomeError(
                f"Set {_SIDES[side]} has {counted(words, 'word')}, too few "
                f"for a segment of {size:,}. Add texts to it, or lower --segment."
            )
    return segments, texts


def _works(corpus: Corpus, sides: np.ndarray) -> np.ndarray:
    """What must be held out together: a text, its copies, and its set's other texts of the same work."""
    works = corpus.columns.get("group") or corpus.columns.get("work") or [None] * len(corpus)
    named = (None if work is None else f"{side} {work}" for side, work in zip(sides, works, strict=True))
    return joined_groups(numbered(named), numbered(corpus.texts))


def _nearer(
    places: Callable[[np.ndarray], np.ndarray], points: np.ndarray, sides: np.ndarray, works: np.ndarray
) -> list[str | None]:
    """The set whose centre each segment lies nearer to. Segments of A and B are held out by their works.

    The segments that chose the words lie further apart than new ones will, so held-out ones fix the centres.
    """
    known, lead = sides < 2, points @ [1, -1]
    folds = np.full(len(sides), -1)
    folds[known] = grouped_folds(sides[known], works[known], _FOLDS)
    kept = [known & (folds != fold) for fold in range(folds.max() + 1)]
    is_tested = all({0, 1} <= set(sides[own].tolist()) for own in kept)
    if is_tested:
        leads = np.array([places(own) @ [1, -1] for own in kept])
        lead = np.where(known, leads[folds, np.arange(len(sides))], leads.mean(axis=0))
    middle = (lead[sides == 0].mean() + lead[sides == 1].mean()) / 2
    judged = (is_tested | ~known) & points.any()
    return [
        "AB"[int(value < middle)] if is_judged else None
        for value, is_judged in zip(lead, judged, strict=True)
    ]


def _names(sets: list[Corpus]) -> tuple[str, str]:
    first, second = (set(own.authors) for own in sets[:2])
    if len(first) == len(second) == 1 and first != second and None not in first | second:
        return str(first.pop()), str(second.pop())
    return "A", "B"


def _cautions(labels: list[str], short: np.ndarray, sides: np.ndarray) -> list[str]:
    told = {
        "Joined end to end, as shorter than a segment": short & (sides < 2),
        "Not placed, as shorter than a segment": short & (sides == 2),
    }
    return [
        f"{what}: {listed([labels[row] for row in np.flatnonzero(own)], 3)}."
        for what, own in told.items()
        if own.any()
    ]
