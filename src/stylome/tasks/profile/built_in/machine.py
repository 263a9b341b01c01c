"""For the other tasks: which texts read as machine-written, so that their habits may be a model's."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylome.tasks.profile.built_in.model import THRESHOLD, models_of
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

# Among many texts by people a few will read so, up to about half this share in the worst genre.
_CHANCE_SHARE = 0.05
_RUN_WORDS = 120


def machine_written(texts: Analysis | Sequence[str]) -> np.ndarray:
    """Which texts the built-in profile labels `machine`.

    Args:
        texts: Analysed, or as strings.

    Returns:
        bool `(n_texts,)`. False also where it is unsure or cannot judge.

    Example:
        >>> machine_warning(machine_written(analysis), "questioned text")
    """
    texts = texts.texts if isinstance(texts, Analysis) else texts
    model = models_of("machine-written")["en"]
    scored = model.scored(texts)
    found = model.clears_bar(scored) & (model.log_probabilities(scored)[:, 1] >= np.log(THRESHOLD))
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
        "1 of the 2 known texts of Ann reads as machine-written, so its habits may be a language model's."
    """
    count, whose = int(np.sum(found)), owner and f" of {owner}"
    if count <= _CHANCE_SHARE * len(found):
        return None
    subject = f"The {noun}" if len(found) == 1 else f"{count:,} of the {len(found):,} {noun}s"
    verb, their = ("reads", "its") if count == 1 else ("read", "their")
    return f"{subject}{whose} {verb} as machine-written, so {their} habits may be a language model's."


def machine_passages(paragraphs: Analysis, changes: Sequence[int]) -> list[tuple[int, int]]:
    """The paragraphs first..stop that read as machine-written.

    They are judged in runs long enough to tell, which cross none of the `changes` at their boundaries.
    """
    before = np.cumsum([0, *paragraphs.words]).tolist()
    starts = []
    for first, stop in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(paragraphs)]):
        starts.append(first)
        for at in range(first + 1, stop):
            if min(before[at] - before[starts[-1]], before[stop] - before[at]) >= _RUN_WORDS:
                starts.append(at)
    bounds = np.array([*starts, len(paragraphs)])
    found = machine_written(["\n\n".join(paragraphs.texts[first:stop]) for first, stop in pairwise(bounds)])
    if found.mean() <= _CHANCE_SHARE:
        return []
    edges = bounds[np.flatnonzero(np.diff(found, prepend=False, append=False))].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
