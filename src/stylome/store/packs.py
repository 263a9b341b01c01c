"""Documents on disk. A pack holds bundles, each a few documents of one author compressed together."""

import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import zstandard

from stylome.store.files import ArrayFile, damaged, with_blobs
from stylome.text import ragged

_thread = threading.local()
_to_json = json.JSONEncoder(separators=(",", ":"), default=str, check_circular=False).encode


def compressed(data: bytes) -> bytes:
    if not hasattr(_thread, "compressor"):
        _thread.compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    return _thread.compressor.compress(data)


def decompressed(blob: bytes) -> bytes:
    if not hasattr(_thread, "decompressor"):
        _thread.decompressor = zstandard.ZstdDecompressor()
    return _thread.decompressor.decompress(blob)


class Record(NamedTuple):
    """A document. Its digest covers its author and the normal form of its text."""

    digest: int
    id: str
    text: str
    columns: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Bundle:
    """`blob` holds the texts, whose bytes `sizes` counts, then their ids and columns; or else nothing."""

    owner: int
    digests: list[int]
    sizes: list[int]
    blob: bytes

    @classmethod
    def of(cls, owner: int, records: Sequence[Record], keep_texts: bool) -> "Bundle":
        digests = [record.digest for record in records]
        if not keep_texts:
            return cls(owner, digests, [0] * len(records), b"")
        texts = [record.text.encode(errors="surrogatepass") for record in records]
        details = _to_json([(record.id, record.columns) for record in records]).encode()
        return cls(owner, digests, list(map(len, texts)), compressed(b"".join([*texts, details])))

    def texts(self) -> list[str]:
        return self._texts(decompressed(self.blob))

    def records(self) -> list[Record]:
        data = decompressed(self.blob)
        rows = zip(self.digests, self._texts(data), json.loads(data[sum(self.sizes) :]), strict=True)
        return [Record(digest, id, text, columns) for digest, text, (id, columns) in rows]

    def _texts(self, data: bytes) -> list[str]:
        spans = pairwise(accumulate(self.sizes, initial=0))
        return [data[start:end].decode(errors="surrogatepass") for start, end in spans]


class Shelved(NamedTuple):
    """A bundle whose blob has not been read."""

    pack: ArrayFile
    number: int
    digests: list[int]
    sizes: list[int]

    def fetched(self) -> Bundle:
        blob = self.pack.blob(self.number)
        if len(blob) > 1 << 16:
            self.pack.release()
        return Bundle(int(self.pack["owners"][self.number]), self.digests, self.sizes, blob)

    def records(self) -> list[Record]:
        try:
            return self.fetched().records()
        except zstandard.ZstdError as error:
            raise damaged(self.pack.path) from error


def pack_arrays(bundles: Iterable[Bundle]) -> dict[str, np.ndarray]:
    ordered = sorted(bundles, key=lambda bundle: bundle.owner)
    digests = np.array([digest for bundle in ordered for digest in bundle.digests], np.uint64)
    return with_blobs(
        [bundle.blob for bundle in ordered],
        owners=np.array([bundle.owner for bundle in ordered], np.uint64),
        offsets=ragged.offsets_of([len(bundle.digests) for bundle in ordered]),
        digests=digests,
        sorted_digests=np.sort(digests),
        sizes=np.array([size for bundle in ordered for size in bundle.sizes], np.int64),
    )


def held(packs: Iterable[ArrayFile], digests: np.ndarray) -> np.ndarray:
    """Which of these documents the packs hold."""
    order, found = np.argsort(digests), np.zeros(len(digests), bool)
    wanted = digests[order]
    for pack in packs:
        own = pack["sorted_digests"]
        found[order] |= own.take(own.searchsorted(wanted), mode="clip") == wanted
    return found


def shelves(packs: Iterable[ArrayFile], owners: np.ndarray) -> list[list[Shelved]]:
    """Each owner's bundles."""
    found: list[list[Shelved]] = [[] for _ in owners]
    for pack in packs:
        offsets, numbers = ragged.ranges(*(pack["owners"].searchsorted(owners, side) for side in _SIDES))
        for owner, bundle in zip(ragged.owners(offsets).tolist(), _shelved(pack, numbers), strict=True):
            found[owner].append(bundle)
    return found


def all_bundles(pack: ArrayFile, but: np.ndarray) -> Iterator[Bundle]:
    """Those that do not belong to the owners `but`."""
    return map(Shelved.fetched, _shelved(pack, np.flatnonzero(~np.isin(pack["owners"], but))))


_SIDES: Any = "left", "right"


def _shelved(pack: ArrayFile, numbers: np.ndarray) -> Iterator[Shelved]:
    offsets, documents = ragged.ranges(pack["offsets"][numbers], pack["offsets"][numbers + 1])
    digests, sizes = pack["digests"][documents].tolist(), pack["sizes"][documents].tolist()
    for number, (first, stop) in zip(numbers.tolist(), pairwise(offsets.tolist()), strict=True):
        yield Shelved(pack, number, digests[first:stop], sizes[first:stop])


def sampled(shelf: list[Shelved], share: float) -> Iterator[Record]:
    """Documents in order of digest until they make that share of the whole. One that alone is more is cut."""
    places = sorted(
        (digest, size, bundle, place)
        for bundle, shelved in enumerate(shelf)
        for place, (digest, size) in enumerate(zip(shelved.digests, shelved.sizes, strict=True))
    )
    read = cache(lambda bundle: shelf[bundle].records())
    wanted, taken = share * sum(size for _, size, _, _ in places), 0
    for _, size, bundle, place in places:
        record = read(bundle)[place]
        if size > wanted:
            text = record.text[: max(1, round(len(record.text) * (wanted - taken) / size))]
            record = record._replace(text=text.rpartition(" ")[0] or text)
        yield record
        if (taken := taken + size) >= wanted:
            return
