"""What two texts' vocabularies say, given how often their language uses each word."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from stylome.features.language import frequencies
from stylome.text.analysis import analyse
from stylome.text.vocabulary import Vocabulary

_UNLISTED = 2e-7
_BANDS = {"unlisted": 0, "rare": 1e-6, "uncommon": 2e-5, "everyday": 2e-4, "common": 2e-3}
_COMMONEST = 1000


@lru_cache(maxsize=4)
def _listed(language: str) -> tuple[Vocabulary, np.ndarray]:
    """The language's words, the commonest first, and their frequencies; the last is for any other word."""
    listed = {word: share for word, share in frequencies(language).items() if word.isalpha()}
    analysis = analyse(list(listed))
    whole = np.diff(analysis.offsets) == 1
    words, columns = Vocabulary.of(analysis.hashes[analysis.offsets[:-1][whole]])
    return words, np.append(np.bincount(columns, np.array(list(listed.values()))[whole]), _UNLISTED)


def word_scores(known: np.ndarray, questioned: np.ndarray, language: str) -> dict[str, float]:
    """From each side's word hashes. Higher is more alike; empty where the language has no word list."""
    words, listed = _listed(language)
    if len(words) < _COMMONEST or not (len(known) and len(questioned)):
        return {}
    used, numbers = np.unique(np.concatenate([known, questioned]), return_inverse=True)
    counts = np.array([np.bincount(side, minlength=len(used)) for side in np.split(numbers, [len(known)])])
    columns, in_both = words.columns(used), counts.prod(axis=0) > 0
    shares = listed[columns]

    # How many words stand on both sides, against how many would if all were dealt out at random.
    part = len(questioned) / len(numbers)
    by_chance = 1 - part ** counts.sum(axis=0) - (1 - part) ** counts.sum(axis=0)
    scores = {}
    for name, (least, most) in zip(_BANDS, pairwise(_BANDS.values()), strict=False):
        band = (shares >= least) & (shares < most)
        scores[name] = np.log((in_both[band].sum() + 2) / (by_chance[band].sum() + 2))

    common = (columns >= 0) & (columns < _COMMONEST)
    departures = [
        np.sqrt(np.bincount(columns[common], side[common], _COMMONEST) + 0.375)
        - np.sqrt(side.sum() * listed[:_COMMONEST] + 0.375)
        for side in counts
    ]
    scores["departures"] = np.corrcoef(departures)[0, 1]

    rarity = np.maximum(-np.log(shares) - 5, 0) ** 2
    scores["rarity"] = np.log(rarity[in_both].sum() / np.sqrt(((counts > 0) @ rarity).prod() + 1) + 0.003)
    return {name: float(score) for name, score in scores.items()}
