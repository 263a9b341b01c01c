"""A second look at a text's best matches, from the index alone.

Authors who all match a text share its subject or its genre. An n-gram tells them apart if few of them have
it, however common it is in the library.
"""

from dataclasses import dataclass

import numpy as np

from stylome.engine import fusion
from stylome.features.embedding import Embedding
from stylome.fingerprint.postings import VIEWS
from stylome.fingerprint.scorer import Match, Scorer, best_first
from stylome.fingerprint.views import TEXT_VIEWS

FINALISTS = 24
_PARTS = [
    ("fingerprint", "Fingerprint"),
    ("encoder", Embedding.title),
    ("known words", "Amount of known text"),
    *((f"{view.heading.lower()} {kind}", view.heading) for kind in ("match", "share") for view in TEXT_VIEWS),
]
RERANKING_SCORES = [(name, name) for name, _ in _PARTS]
TITLES = [title for _, title in _PARTS]
_USUAL_WEIGHT, _NEAREST_IN_STYLE = 24, 10


@dataclass(eq=False, repr=False)
class Final:
    """`base` `(n_chosen, n_scores)` has the `RERANKING_SCORES` of the `chosen` authors.

    `signs` has more of each, by name, that show whether the best is the writer at all.
    """

    scores: np.ndarray
    chosen: np.ndarray
    base: np.ndarray
    signs: dict[str, np.ndarray]
    conditions: dict[str, float]

    @classmethod
    def of(cls, scorer: Scorer, match: Match) -> "Final":
        chosen = best_first(match.scores, FINALISTS)
        is_held = scorer.index.levels(chosen, scorer.index.find(match.keys)[1]) > 0
        holders, weights = is_held.sum(axis=1), match.weights / np.float32(_USUAL_WEIGHT)
        in_view = weights * (match.keys % VIEWS == np.arange(VIEWS)[:, None])
        credits = np.vstack([in_view / (holders + 0.5), in_view * (holders == 1)], dtype=np.float32)
        shares, sole = np.split(credits @ is_held.astype(np.float32), 2)
        own, style = match.scores[chosen], match.style[chosen]
        base = np.vstack(
            [
                np.arcsinh((own - own.mean()) / (own.std() + 1e-6)),
                style,
                -np.log1p(scorer.words[chosen]),  # More text matches more, by chance.
                match.views[:, chosen],
                np.log1p(shares),
            ]
        ).T
        base -= base.mean(axis=0)
        usual = sole.mean(axis=1, keepdims=True)
        signs = {f"{name} lead": np.arcsinh(column) for (name, _), column in zip(_PARTS, base.T, strict=True)}
        for view, row in zip(TEXT_VIEWS, np.arcsinh((sole - usual) / np.sqrt(usual + 1) / 2), strict=True):
            signs[f"{view.heading.lower()} alone"] = row
        # A text of a kind or a language that one author alone has is strange to all the others.
        by_others = in_view[0] @ (holders[:, None] > is_held).astype(np.float32)
        signs["known to the rest"] = np.log((by_others + 1) / (in_view[0].sum() + 1))
        signs["share of what is known"] = np.log((sole[0] + 1) / (by_others + 1))
        nearest = match.style[best_first(match.style, _NEAREST_IN_STYLE)].mean()
        signs |= {"encoder": style, "encoder margin": style - nearest}
        conditions = {"length": float(np.log1p(match.words)), "crowding": 1.0}
        conditions |= scorer.styles.conditions(match.words) if scorer.styles else {}
        return cls(match.scores, chosen, base, signs, conditions)

    def parts(self) -> np.ndarray:
        """`base`, weighted. A row's sum is that author's fused score."""
        return self.base * fusion.built_in_weights("reranking_weights", RERANKING_SCORES, **self.conditions)


def with_the_rest(own: np.ndarray, chosen: np.ndarray, scores: np.ndarray, slope: float) -> np.ndarray:
    """`(1, n_authors)`. Those not `chosen` follow the last who was, in the order of their `scores`."""
    fused = own.min() + slope * (scores - scores[chosen].min()) - 1e-3
    fused[chosen] = own
    return fused[None]
