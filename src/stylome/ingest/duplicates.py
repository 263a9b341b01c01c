"""Texts that repeat an earlier one, found by MinHash in memory that stays bounded."""

import zlib
from collections.abc import Sequence

import numpy as np
from rensa import RMinHash

from stylome.corpus import Notice
from stylome.ingest.document import Document

SHORTEST = 80
"""Characters. People do write "Thanks, that works!" twice, and so do two different people."""

_SIMILARITY = 0.7
_PERMUTATIONS = 128
_OWN_BANDS, _ANY_BANDS = 14, 6
_SLOT_BITS = 24
_REMEMBERED = 1 << 20
_GROUPED_AT_ONCE = 2_000
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Duplicates:
    """Drops an author's repeats. A text under two authors is kept and reported: either may be the writer.

    Each band of a signature has one slot in a fixed table, which holds the last text to bring that band.
    Texts about a million back are gradually forgotten.
    """

    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint32)
        self._signatures = np.zeros((_REMEMBERED, _PERMUTATIONS), np.uint8)
        self._seen: dict[int, tuple[str, str | None, object]] = {}
        self._count = 0

    def without(self, documents: list[Document], notices: list[Notice]) -> list[Document]:
        checked = [document for document in documents if _is_checked(document)]
        dropped = set()
        for document, matches in zip(checked, self.earlier(checked), strict=True):
            problem = document.columns.get("problem")
            seen = (self._seen[number] for number in matches)
            twins = [(name, author) for name, author, scope in seen if scope == problem]
            if own := [name for name, author in twins if author == document.author]:
                dropped.add(id(document))
                message = f"Left out {document.label}: it is the same, or nearly, as {own[0]}."
                notices.append(Notice("duplicate", document.id, message))
            elif twins:
                message = (
                    f"{document.label} ({document.author or 'no author'}) is the same, or nearly, as "
                    f"{twins[0][0]} ({twins[0][1] or 'no author'}). Both are kept: it may be "
                    "a wrong label, a quotation, or one person behind both names."
                )
                notices.append(Notice("shared", document.id, message))
        return [document for document in documents if id(document) not in dropped]

    def earlier(self, documents: list[Document]) -> list[list[int]]:
        """Remember the documents; return for each the numbers of the similar ones before it."""
        matches: list[list[int]] = [[] for _ in documents]
        if not documents:
            return matches
        signatures = _signatures([document.text for document in documents])
        numbers = (self._count + np.arange(len(documents))) % (_REMEMBERED - 1) + 1
        self._count += len(documents)
        self._signatures[numbers] = signatures.astype(np.uint8)
        for number, document in zip(numbers.tolist(), documents, strict=True):
            self._seen[number] = document.label, document.author, document.columns.get("problem")
        rows, others = self._candidates(_slots(signatures, documents), numbers)
        agreement = (self._signatures[numbers[rows]] == self._signatures[others]).mean(axis=1)
        for row, other in zip(
            *(side[agreement >= _SIMILARITY].tolist() for side in (rows, others)), strict=True
        ):
            matches[row].append(other)
        return matches

    def _candidates(self, slots: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a row and the text that last had one of its slots, in this batch or an earlier one."""
        size = len(numbers)
        slot, row = np.divmod(np.unique(slots * size + np.arange(size)[:, None]), size)
        follows = np.diff(slot, prepend=-1) == 0
        others = np.where(follows, numbers[np.roll(row, 1)], self._slots[slot])
        is_last = ~np.append(follows[1:], False)
        self._slots[slot[is_last]] = numbers[row[is_last]]
        # Once the numbers wrap round, an old slot may name this text or a later one of this batch.
        is_stale = (others - numbers[row]) % (_REMEMBERED - 1) < size - row
        return np.divmod(np.unique((row * _REMEMBERED + others)[(others > 0) & ~is_stale]), _REMEMBERED)


def duplicate_groups(texts: Sequence[str]) -> list[int]:
    """A number for each text, shared by its exact and near copies. Their order makes no difference."""
    distinct = sorted(set(texts))
    groups = {text: number for number, text in enumerate(distinct)}
    long = [text for text in distinct if len(text) >= SHORTEST][: _REMEMBERED - 1]
    search, parents = Duplicates(), list(range(len(long)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = at = parents[parents[at]]
        return at

    for first in range(0, len(long), _GROUPED_AT_ONCE):
        documents = [Document(text) for text in long[first : first + _GROUPED_AT_ONCE]]
        for at, matches in enumerate(search.earlier(documents), first):
            for number in matches:
                parents[root(at)] = root(number - 1)
    groups |= {text: groups[long[root(at)]] for at, text in enumerate(long)}
    return [groups[text] for text in texts]


def _is_checked(document: Document) -> bool:
    return len(document.text) >= SHORTEST and not document.questioned and "piece" not in document.columns


def _signatures(texts: Sequence[str]) -> np.ndarray:
    """A shingle is the sixteen bytes from the start of a word, or of a character in an unspaced script."""
    parts = [b" " + b" ".join(text.lower().encode().split()) + bytes(16) for text in texts]
    data = np.frombuffer(b"".join(parts), np.uint8)
    starts = np.flatnonzero((data == ord(" ")) | (data >= 0xE0))
    windows = np.ndarray((len(data) - 7,), np.uint64, data, strides=(1,))
    hashes = (windows[starts] * _MIX >> np.uint64(7) ^ windows[starts + 8]) * _MIX
    offsets = np.searchsorted(starts, np.cumsum([0, *map(len, parts)])).tolist()
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(hashes, offsets, _PERMUTATIONS, 1)
    return np.array(matrix.to_rows(), np.uint32)


def _slots(signatures: np.ndarray, documents: list[Document]) -> np.ndarray:
    """Most bands are keyed by author too, so that other authors' copies cannot hide an author's own."""
    bands = _OWN_BANDS + _ANY_BANDS
    halves = signatures.view(np.uint64)
    keys = (halves[:, :bands] * _MIX + halves[:, bands : 2 * bands]) * _MIX
    owners = [zlib.crc32(ascii((item.author, item.columns.get("problem"))).encode()) for item in documents]
    keys[:, :_OWN_BANDS] ^= np.array(owners, np.uint64)[:, None]
    return (keys * _MIX >> np.uint64(64 - _SLOT_BITS)).astype(np.int64)
