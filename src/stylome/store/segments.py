"""A segment: the postings of some authors, with the sketches of those who have them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stylome.fingerprint.indexing import indexed
from stylome.fingerprint.postings import Postings
from stylome.fingerprint.tally import Material, Tally
from stylome.store.files import ArrayFile, json_array, with_blobs
from stylome.store.packs import Bundle, compressed, decompressed

_POSTINGS = "directory", "entries", "holders", "dense"

# An author's compressed documents, or their sketches: what a worker is sent.
Packed = Sequence[Bundle] | Tally


def postings_of(segment: ArrayFile) -> Postings:
    return Postings(len(segment["owners"]), *(segment[name] for name in _POSTINGS))


def tally_in(segment: ArrayFile, row: int) -> Tally | None:
    blob = segment.blob(row)
    return Tally.from_bytes(decompressed(blob)) if blob else None


def material_of(packed: Packed) -> Material:
    return packed if isinstance(packed, Tally) else [text for bundle in packed for text in bundle.texts()]


def segment_arrays(owners: np.ndarray, authors: Sequence[Packed]) -> dict[str, np.ndarray]:
    postings, words = indexed(list(map(material_of, authors)))
    return _arrays(postings, owners, words, _sketches(authors))


def event_arrays(owners: np.ndarray, actors: Sequence[Any]) -> dict[str, np.ndarray]:
    """Events are compared by their sketches, so they have no postings."""
    nothing = Postings.of([np.zeros(0, np.uint64)], len(actors))
    return _arrays(nothing, owners, np.array([own.words for own in actors], np.int64), _sketches(actors))


def named(arrays: dict[str, np.ndarray], names: list[str]) -> dict[str, np.ndarray]:
    """With a spare copy of its authors' names, from which a lost roster can be rebuilt."""
    return arrays | {"names": json_array(names)}


def merged_arrays(segments: Sequence[ArrayFile], kept: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """One segment with the rows `kept` of each of these, in that order."""
    parts, sketches, size = [], list[bytes](), 0
    for segment, rows in zip(segments, kept, strict=True):
        renumbered = np.full(len(segment["owners"]), -1)
        renumbered[rows] = size + np.arange(len(rows))
        parts.append(postings_of(segment).unpacked(renumbered))
        sketches += map(segment.blob, rows.tolist())
        size += len(rows)
    owners, words = (
        np.concatenate([segment[name][rows] for segment, rows in zip(segments, kept, strict=True)])
        for name in ("owners", "words")
    )
    return _arrays(Postings.of(parts, size), owners, words, sketches)


def _sketches(authors: Sequence[Packed]) -> list[bytes]:
    return [compressed(own.to_bytes()) if isinstance(own, Tally) else b"" for own in authors]


def _arrays(
    postings: Postings, owners: np.ndarray, words: np.ndarray, sketches: list[bytes]
) -> dict[str, np.ndarray]:
    return with_blobs(
        sketches, owners=owners, words=words, **{name: getattr(postings, name) for name in _POSTINGS}
    )
