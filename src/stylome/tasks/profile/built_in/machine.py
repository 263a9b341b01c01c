"""For the other tasks: which texts read as machine-written, so that their habits may be a model's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from stylome.tasks.profile.built_in.features import pieces
from stylome.tasks.profile.built_in.model import THRESHOLD, LinearModel, models_of
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

# Among many texts by people a few will read so, up to about half this share in the worst genre.
_CHANCE_SHARE = 0.05
# Held-out texts by people grow e times rarer with each such step above the bar. So a bar raised by
# _TAIL * log(n) is passed by any of n runs about as seldom as the plain bar is by one.
_TAIL = 0.085
# Where a whole document scores high, as people's stories do, chance lifts its passages higher too.
_MOST_FOR_GENRE = 0.15
RUN_WORDS = 120
_FEWEST_WORDS, _SHORTEST_DIVIDED = 100, 1000  # Of a passage; and of a text with room for one, in characters.
# A passage is looked for among pieces that score over this, as about one in ten by people does.
_LEANING, _MOST_PIECES = 0.4, 8
_LARGE_SHARE, _SAMPLED_PIECES = 0.25, 32


@dataclass(frozen=True)
class Part:
    """The share of a text that clearly reads as machine-written, and the log probabilities of that part."""

    share: float
    evidence: np.ndarray


def machine_written(texts: Analysis | Sequence[str]) -> np.ndarray:
    """Which texts the built-in profile labels `machine`, or of which a quarter or more clearly reads so.

    Args:
        texts: Analysed, or as strings.

    Returns:
        bool `(n_texts,)`. False also where it is unsure or cannot judge.

    Example:
        >>> machine_warning(machine_written(analysis), "questioned text")
    """
    texts = texts.texts if isinstance(texts, Analysis) else texts
    found = above_bar(texts)
    rows = [row for row, text in enumerate(texts) if not found[row] and len(text) >= _SHORTEST_DIVIDED]
    divided = [pieces(texts[row], _SAMPLED_PIECES) for row in rows]
    for row, own, clear in zip(rows, divided, clear_pieces(divided, _LARGE_SHARE), strict=True):
        found[row] = _share(own, clear) >= _LARGE_SHARE
    return found


def machine_parts(texts: Sequence[str]) -> dict[int, Part]:
    """By row, for the texts with a passage that is too strong for chance at their length."""
    rows = [row for row, text in enumerate(texts) if len(text) >= _SHORTEST_DIVIDED]
    divided, model, parts = [pieces(texts[row]) for row in rows], _model(), {}
    for row, own, clear in zip(rows, divided, clear_pieces(divided), strict=True):
        if passage := "".join(compress(own, clear)):
            [evidence] = model.log_probabilities(model.scored([passage]))
            parts[row] = Part(_share(own, clear), evidence)
    return parts


def clear_pieces(documents: Sequence[Sequence[str]], least_share: float = 0) -> list[np.ndarray]:
    """Which of each document's pieces lie in a passage that is too strong for chance at its length.

    None is marked where the passages worth judging could not make up `least_share` of the document.
    """
    if not documents:
        return []
    scored = _model().scored([piece for own in documents for piece in own])
    marks, places, passages, needed = [], [], [], []
    for own, (start, end) in zip(
        documents, pairwise(ragged.offsets_of(list(map(len, documents)))), strict=True
    ):
        scores, words = scored.scores[start:end, 1], scored.words[start:end]
        size = max(words.sum(), RUN_WORDS)
        margin = _TAIL * np.log(size / RUN_WORDS) + np.clip(scores @ words / size, 0, _MOST_FOR_GENRE)
        marks.append(np.zeros(len(own), bool))
        spans, likely = list(_likely_spans(scores, words)), np.zeros(len(own), bool)
        for first, stop in spans:
            likely[first:stop] = True
        for first, stop in spans if spans and _share(own, likely) >= least_share else []:
            places.append(marks[-1][first:stop])
            passages.append("\n\n".join(own[first:stop]))
            needed.append(margin)
    for place in compress(places, above_bar(passages, np.array(needed))):
        place[:] = True
    return marks


def above_bar(texts: Sequence[str], margin: np.ndarray | float = 0) -> np.ndarray:
    """Which texts, each taken whole, can be judged and are that far above the bar."""
    if not len(texts):
        return np.zeros(0, bool)
    model = _model()
    scored = model.scored(texts)
    if (found := model.margins(scored) > margin).any():
        found &= model.log_probabilities(scored)[:, 1] >= np.log(THRESHOLD)
    # The dearer checks are kept for the few texts that come this far.
    if rows := np.flatnonzero(found).tolist():
        refusals = model.refusals([texts[row] for row in rows], [scored.middles[row] for row in rows])
        for row, refusal in zip(rows, refusals, strict=True):
            found[row] = not refusal and language_of(texts[row]) in (model.language, None)
    return found


def machine_warning(found: np.ndarray, noun: str, owner: str = "") -> str | None:
    """The sentence to show first, if more texts read as machine-written than chance explains.

    Args:
        found: What `machine_written` gave, for one text or for one writer's.
        noun: What each text is, such as "known text".
        owner: Whose they are, if that needs saying.

    Returns:
        The sentence, or None.

    Example:
        >>> machine_warning(np.array([True, False]), "known text", "Ann")
        "1 of the 2 known texts of Ann reads as machine-written, wholly or in large part, so ..."
    """
    count, whose = int(np.sum(found)), owner and f" of {owner}"
    if not beyond_chance(found):
        return None
    subject = f"The {noun}" if len(found) == 1 else f"{count:,} of the {len(found):,} {noun}s"
    verb, their = ("reads", "its") if count == 1 else ("read", "their")
    return (
        f"{subject}{whose} {verb} as machine-written, wholly or in large part, "
        f"so {their} habits may be a language model's."
    )


def beyond_chance(found: np.ndarray) -> bool:
    return bool(np.sum(found) > _CHANCE_SHARE * len(found))


def _model() -> LinearModel:
    return models_of("machine-written")["en"]


def _share(parts: Sequence[str], chosen: np.ndarray) -> float:
    return sum(map(len, compress(parts, chosen))) / sum(map(len, parts))


def _likely_spans(scores: np.ndarray, words: np.ndarray) -> Iterator[tuple[int, int]]:
    """From each piece that leans to a machine, as far as makes the strongest passage."""
    excess = (scores - _LEANING) * words
    for first in np.flatnonzero(excess > 0).tolist():
        ahead = slice(first, first + _MOST_PIECES)
        sizes, sums = np.cumsum(words[ahead]), np.cumsum(excess[ahead])
        strengths = sums / np.sqrt(sizes) * (sizes >= _FEWEST_WORDS) * (excess[ahead] > 0)
        last = int(strengths.argmax())
        # A first piece that only weakens the passage is likely a person's.
        rest = sizes[last] - sizes[0]
        without = (sums[last] - sums[0]) / np.sqrt(rest) if rest >= _FEWEST_WORDS else 0
        if strengths[last] > max(without, 0):
            yield first, first + last + 1
