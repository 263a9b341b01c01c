"""LambdaG (Nini et al., arXiv 2403.08462): is this grammar likelier under the known writer's model?"""

from dataclasses import dataclass

import numpy as np

from stylome.engine.sampling import Samples
from stylome.learn.kneser_ney import END, log10_probabilities
from stylome.text import boundaries, ragged
from stylome.text.analysis import Analysis
from stylome.text.common import commonest
from stylome.text.tags import CLASS
from stylome.text.vocabulary import Vocabulary

ORDER, DISCOUNT, REFERENCES = 10, 0.75, 30
_KEPT_TOKENS = 200
# A tagger tells content from grammar, so rarer function words can stay.
_KEPT_IF_TAGGED = 1000
_CONTENT = [CLASS[name] for name in ("NOUN", "PROPN", "VERB", "ADJ", "NUM", "X")]


@dataclass(eq=False, repr=False)
class Sentences:
    """Masked sentences, each closed by END. Sample `i` has `ids[offsets[i]:offsets[i + 1]]`."""

    ids: np.ndarray
    offsets: np.ndarray

    def select(self, rows: np.ndarray) -> "Sentences":
        offsets, elements = ragged.ranges(self.offsets[rows], self.offsets[rows + 1])
        return Sentences(self.ids[elements], offsets)


class LambdaG:
    def __init__(self, population: Samples, seed: int) -> None:
        pieces = population.pieces
        self._tagged = pieces.tags is not None
        kept = _KEPT_IF_TAGGED if self._tagged else _KEPT_TOKENS
        self._common = Vocabulary.of(pieces.hashes[commonest(pieces, kept)])[0]
        whole = self.sentences(population)
        self._vocabulary = len(np.unique(whole.ids)) + 1
        self._pool = Sentences(whole.ids, np.append(0, np.flatnonzero(whole.ids == END) + 1))
        self._owners = np.searchsorted(whole.offsets, self._pool.offsets[:-1], side="right") - 1
        self._order = np.random.default_rng(seed).permutation(len(self._owners))

    def sentences(self, samples: Samples) -> Sentences:
        """Each content word, or without tags each uncommon word, gives way to its class."""
        pieces = samples.pieces
        masked = pieces.is_word & (self._common.columns(pieces.hashes) < 0)
        masks = pieces.kinds + np.uint32(1)
        if self._tagged:
            classes = _classes(pieces)
            masked |= pieces.is_word & np.isin(classes, _CONTENT)
            masks = classes + 1
        ids = np.where(masked, masks, pieces.hashes + pieces.kinds | np.uint32(1 << 31)).astype(np.uint32)
        ends = np.union1d(np.flatnonzero(pieces.flags & boundaries.SENTENCE) + 1, pieces.offsets[1:])
        edges = pieces.offsets[samples.offsets]
        return Sentences(np.insert(ids, ends, END), edges + np.searchsorted(ends, edges, side="right"))

    def scores(
        self, known: Sentences, questioned: Sentences, pairs: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """The score of each (known, questioned) pair over the root of its length.

        The reference models learn from the population's samples `rows`. Where the known samples differ in
        size, there are models at every doubling, and the sizes between are interpolated.
        """
        sizes = np.diff(known.offsets)
        order = self._order[np.isin(self._owners, rows)[self._order]]
        steps = np.geomspace(sizes.min(), sizes.max(), 1 + int(np.ceil(np.log2(sizes.max() / sizes.min()))))
        expected = np.array([self._expected(questioned, order, round(size)) for size in steps])
        scores = np.empty(len(pairs))
        for row in np.unique(pairs[:, 0]).tolist():
            chosen = pairs[:, 0] == row
            asked = pairs[chosen, 1]
            shares = [np.interp(np.log(sizes[row]), np.log(steps), one) for one in np.eye(len(steps))]
            learnt = known.ids[known.offsets[row] : known.offsets[row + 1]]
            scores[chosen] = self._totals(learnt, questioned.select(asked)) - shares @ expected[:, asked]
        return scores / np.sqrt(np.diff(questioned.offsets)[pairs[:, 1]])

    def _expected(self, questioned: Sentences, order: np.ndarray, size: int) -> np.ndarray:
        """The mean log10 probability under models of `size` tokens of the sentences in `order`."""
        mean_length = len(self._pool.ids) / len(self._owners)
        enough = np.arange(min(len(order), int(1.3 * size / mean_length) + 10))
        starts = np.linspace(0, len(order), REFERENCES, endpoint=False).astype(int)
        samples = (self._pool.select(order.take(start + enough, mode="wrap")).ids[:size] for start in starts)
        return np.mean([self._totals(learnt, questioned) for learnt in samples], axis=0)

    def _totals(self, learnt: np.ndarray, asked: Sentences) -> np.ndarray:
        each = log10_probabilities(learnt, asked.ids, ORDER, DISCOUNT, self._vocabulary)
        return ragged.row_sums(each, asked.offsets)


def _classes(pieces: Analysis) -> np.ndarray:
    """The word class of each token: that of the tagger's word in which it starts."""
    tags = pieces.tags
    theirs, ours = pieces.bounds[tags.owners] + tags.starts, pieces.bounds[pieces.owners] + pieces.starts
    return np.append(tags.classes, CLASS["X"])[np.searchsorted(theirs, ours, side="right") - 1]
