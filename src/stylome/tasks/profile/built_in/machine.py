"""For the other tasks: which texts read as machine-written, so that their habits may be a model's."""

from collections.abc import Sequence

import numpy as np

from stylome.tasks.profile.built_in.model import THRESHOLD, models_of
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

# Among many texts by people a few will read so, up to about half this share in the worst genre.
_CHANCE_SHARE = 0.05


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
    if not beyond_chance(found):
        return None
    subject = f"The {noun}" if len(found) == 1 else f"{count:,} of the {len(found):,} {noun}s"
    verb, their = ("reads", "its") if count == 1 else ("read", "their")
    return f"{subject}{whose} {verb} as machine-written, so {their} habits may be a language model's."


def beyond_chance(found: np.ndarray) -> bool:
    return bool(np.sum(found) > _CHANCE_SHARE * len(found))
