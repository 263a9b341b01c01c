"""Whether other writers' texts are of the same kind as a sample, so that they can show what is usual for it.

Beside essays, any two mails look like one writer. A sample is covered if its nearest writers are about as
like it as they are like each other.
"""

import numpy as np

from stylome.engine.background import Background, Profiles
from stylome.engine.calibration import LONGEST_LOG_ODDS, built_in, shortness

_NEAREST = 4
_COMPARED = ("register", "kind", "cosine", "style_ngrams")
# A rival shows what is usual only with this many words, or with this share of the candidate's.
_ENOUGH_WORDS, _ENOUGH_SHARE = 300, 0.25


def coverage(
    background: Background, samples: Profiles, writers: Profiles, allowed: np.ndarray | None = None
) -> np.ndarray:
    """For each sample, the log-odds that it is covered by the `writers` whom its row of `allowed` marks."""
    allowed = np.ones((len(samples), len(writers)), bool) if allowed is None else allowed
    log_odds = built_in("coverage").log_odds(coverage_inputs(background, samples, writers, allowed))
    return np.where(allowed.any(axis=1), log_odds, -np.inf).clip(-LONGEST_LOG_ODDS, 2 * LONGEST_LOG_ODDS)


def rival_coverage(background: Background, authors: Profiles) -> np.ndarray:
    """For each author, the log-odds that the others have enough text of the same kind."""
    ample = authors.words >= np.minimum(_ENOUGH_WORDS, _ENOUGH_SHARE * authors.words[:, None])
    return coverage(background, authors, authors, ample & ~np.eye(len(authors), dtype=bool))


def coverage_inputs(
    background: Background, samples: Profiles, writers: Profiles, allowed: np.ndarray
) -> dict[str, np.ndarray]:
    likeness = np.where(allowed, samples.register @ writers.register.T, -np.inf)
    counts = allowed.sum(axis=1, keepdims=True).clip(1, _NEAREST)
    # With fewer writers than are wanted, the same ones come round again.
    order, turns = np.argsort(-likeness, axis=1, kind="stable"), np.arange(_NEAREST)
    nearest, following = (np.take_along_axis(order, (turns + step) % counts, 1).ravel() for step in (0, 1))
    to_them = background.scores(
        samples, writers, np.column_stack([np.arange(len(samples)).repeat(_NEAREST), nearest])
    )
    among_them, several = (
        background.scores(writers, writers, np.column_stack([nearest, following])),
        counts[:, 0] > 1,
    )

    def means(scores: dict[str, np.ndarray], name: str) -> np.ndarray:
        own = scores[name] - (scores["own_style_ngrams"] if name == "style_ngrams" else 0)
        if name in ("register", "kind"):  # In a rare language all cosines are near 1, and only ratios tell.
            own = -np.log(1.01 - own)
        return own.reshape(-1, _NEAREST).mean(axis=1)

    return {
        **{name: means(to_them, name) for name in _COMPARED},
        **{f"{name}_gap": several * (means(among_them, name) - means(to_them, name)) for name in _COMPARED},
        "familiarity_gap": np.abs(2 * (samples.measures["familiarity"] - means(to_them, "familiarity"))),
        "shortness": shortness(samples.words),
        "their_shortness": shortness(writers.words[nearest]).reshape(-1, _NEAREST).mean(axis=1),
        "fewness": 1 / allowed.sum(axis=1).clip(1),
        "alone": ~several,
    }
