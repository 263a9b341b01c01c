"""Samples of other authors, against which each author's matches are standardised.

Some fingerprints match any text well. A score therefore says how far a match stands above the same
fingerprint's matches with the cohort.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xxhash

from stylome import parallel, progress
from stylome.fingerprint import sampling
from stylome.fingerprint.index import Index
from stylome.fingerprint.postings import VIEWS
from stylome.fingerprint.tally import Counts, Material, each_block
from stylome.text.rows import Rows

SIZE = 512
_LENGTHS = len(sampling.LENGTHS)
_FEWEST_SAMPLES = 64
_BLOCK, _SHARES, _READ_AT_ONCE = 16, 8, 128
# The spread assumed of an author's matches, and how many members that assumption counts for.
_ASSUMED_SPREAD, _ASSUMED_MEMBERS = 0.1, 2.0


def name_hashes(names: Sequence[object]) -> np.ndarray:
    spellings = (str(name).encode(errors="surrogatepass") for name in names)
    return np.fromiter(map(xxhash.xxh3_64_intdigest, spellings), np.uint64, len(names))


def members_of(hashes: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The cohort's authors: those with the lowest hashes, and if possible with text enough for a sample."""
    order = hashes >> np.uint64(1) | (words < sampling.LONG // 2).astype(np.uint64) << np.uint64(63)
    return np.sort(np.argpartition(order, SIZE)[:SIZE]) if len(order) > SIZE else np.arange(len(order))


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """Equally many samples of each member, with the weights and mean matches that they had when drawn."""

    owners: np.ndarray  # The members' name hashes.
    offsets: np.ndarray
    keys: np.ndarray
    weights: np.ndarray
    means: np.ndarray

    @classmethod
    def drawn(
        cls,
        index: Index,
        members: np.ndarray,
        owners: np.ndarray,
        materials: Callable[[np.ndarray], Sequence[Material]],
        earlier: Mapping[int, Rows],
    ) -> tuple["Cohort", np.ndarray]:
        """The cohort of these authors of the index, and the norms of all its authors.

        Only members with no `earlier` samples have their `materials` read.
        """
        each = -(-_FEWEST_SAMPLES // len(members))
        size = each * _LENGTHS
        taken = {owner: rows.part(0, size) for owner, rows in earlier.items() if len(rows) >= size}
        lacking = np.flatnonzero([owner not in taken for owner in owners.tolist()])
        for first in range(0, len(lacking), _READ_AT_ONCE):
            own = lacking[first : first + _READ_AT_ONCE]
            taken |= _sampled(materials(members[own]), owners[own], each)
        samples = Rows.stacked([taken[owner] for owner in owners.tolist()])
        moments, means, weights = _matched(index, samples, members.repeat(size))
        others = np.full(len(index), len(members))
        others[members] -= 1
        return cls(owners, samples.offsets, samples.keys, weights, means), _norms(moments / each, others)

    def samples_of(self, owners: np.ndarray) -> dict[int, Rows]:
        """These members' samples. Only their keys count: the values are stale weights."""
        samples, each = Rows(self.offsets, self.keys, self.weights), len(self.means) // len(self.owners)
        return {
            int(self.owners[at]): samples.part(at * each, (at + 1) * each)
            for at in np.flatnonzero(np.isin(self.owners, owners)).tolist()
        }

    def norms_for(self, index: Index) -> np.ndarray:
        """The norms of authors who came later and are no members. `index` holds them alone."""
        samples = Rows(self.offsets, self.keys, self.weights)

        def match(first: int) -> np.ndarray:
            stop = min(first + _BLOCK, len(samples))
            part = samples.part(first, stop)
            sums = index.sums(part, part.values, index.find(part.keys)[1])[:, :, index.slots]
            return _moments(sums.astype(np.float32) / self.means[first:stop, :, None])

        moments: Any = np.sum(parallel.each(match, range(0, len(samples), _BLOCK)), axis=0, dtype=np.float64)
        return _norms(
            moments * _LENGTHS * len(self.owners) / len(samples), np.full(len(index), len(self.owners))
        )


def _sampled(materials: Sequence[Material], owners: np.ndarray, each: int) -> dict[int, Rows]:
    def sample(first: int, counts: Counts) -> Rows:
        return sampling.samples(counts, each)

    samples, size = Rows.stacked(each_block(sample, materials)), each * _LENGTHS
    return {owner: samples.part(at * size, (at + 1) * size) for at, owner in enumerate(owners.tolist())}


def _matched(index: Index, samples: Rows, writers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sums of each author's matches and of their squares; the samples' mean matches and weights."""
    means, weights = np.empty((len(samples), VIEWS), np.float32), np.empty(len(samples.keys), np.uint8)

    def match(share: int) -> np.ndarray:
        moments = np.zeros((2, _LENGTHS, VIEWS, len(index)))
        for first in range(share * _BLOCK, len(samples), _SHARES * _BLOCK):
            stop = min(first + _BLOCK, len(samples))
            keys = slice(samples.offsets[first], samples.offsets[stop])
            matches, means[first:stop], weights[keys] = index.matches(
                samples.part(first, stop), writers=writers[first:stop]
            )
            moments += _moments(matches)
            advance(stop - first)
        return moments

    with progress.stage("Standardising", len(samples)) as advance:
        return np.sum(parallel.each(match, range(_SHARES)), axis=0), means, weights


def _moments(matches: np.ndarray) -> np.ndarray:
    matches = matches.reshape(-1, _LENGTHS, *matches.shape[1:])
    return np.stack([matches.sum(axis=0), np.einsum("qlva,qlva->lva", matches, matches)])


def _norms(moments: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The mean and the spread of each author's matches, by length, view and author."""
    means = moments[0] / np.maximum(members, 1)
    squares = np.maximum(moments[1] - moments[0] * means, 0) + _ASSUMED_MEMBERS * _ASSUMED_SPREAD**2
    return np.stack([means, np.sqrt(squares / (members + _ASSUMED_MEMBERS))]).astype(np.float32)
