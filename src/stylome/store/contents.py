"""What a library holds at one moment: its files, and the roster that says where each author is."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path

import numpy as np

from stylome import progress
from stylome.encoder.model import STYLE_DIMENSIONS, load_encoder
from stylome.fingerprint.index import Index
from stylome.fingerprint.postings import VIEWS
from stylome.fingerprint.sampling import LENGTHS
from stylome.fingerprint.tally import Tally, runs
from stylome.fingerprint.vectors import WORDS_EACH, vectors_of
from stylome.store.files import ArrayFile, damaged, json_array
from stylome.store.folder import DATA_FILE, FORMAT, MANIFEST, check_format
from stylome.store.packs import Record, sampled, shelves
from stylome.store.segments import Packed, postings_of, tally_in
from stylome.store.workers import Workers
from stylome.version import VERSION

_ENCODED_AT_ONCE = 1024


class Kind(StrEnum):
    texts = "texts"
    sketches = "sketches"
    events = "events"


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """The authors in order of name. Each is row `rows` of segment `homes`; norms are NaN until taken."""

    names: list[str]
    owners: np.ndarray
    words: np.ndarray
    documents: np.ndarray
    homes: np.ndarray
    rows: np.ndarray
    norms: np.ndarray  # By mean or spread, length, view and author.
    vectors: np.ndarray  # (n_authors, 256), taken with the norms; with no columns where there are none.

    @classmethod
    def of(
        cls, names: list[str], owners: np.ndarray, words: np.ndarray, documents: Sequence[int], home: int
    ) -> "Roster":
        """The rows of a new segment."""
        size = len(names)
        places = np.full(size, home, np.int32), np.arange(size, dtype=np.int32)
        norms = np.full((2, len(LENGTHS), VIEWS, size), np.nan, np.float32)
        return cls(
            names, owners, words, np.array(documents, np.int64), *places, norms, np.zeros((size, 0), np.int8)
        )

    @classmethod
    def read(cls, file: ArrayFile) -> "Roster":
        names = json.loads(file["names"].tobytes())
        vectors = file.arrays.get("vectors", np.zeros((len(names), 0), np.int8))  # Format 1 has none.
        if vectors.dtype != np.int8 or vectors.shape not in ((len(names), 0), (len(names), STYLE_DIMENSIONS)):
            raise ValueError("the vectors have the wrong shape")
        return cls(names, **{one.name: file[one.name] for one in fields(cls)[1:-1]}, vectors=vectors)

    def __len__(self) -> int:
        return len(self.names)

    def arrays(self) -> dict[str, np.ndarray]:
        return vars(self) | {"names": json_array(self.names)}

    def number(self, name: str) -> int | None:
        at = bisect_left(self.names, name)
        return at if at < len(self) and self.names[at] == name else None

    def select(self, numbers: np.ndarray) -> "Roster":
        names, *arrays, vectors = vars(self).values()
        chosen = list(map(names.__getitem__, numbers.tolist()))
        return Roster(chosen, *(one.take(numbers, -1) for one in arrays), vectors=vectors[numbers])  # type: ignore[misc]

    def updated(self, newer: "Roster") -> "Roster":
        pairs = list(zip(vars(self).values(), vars(newer).values(), strict=True))[1:-1]
        vectors = np.pad(self.vectors, ((0, len(newer)), (0, 0)))
        both = Roster(
            self.names + newer.names, *(np.concatenate(pair, axis=-1) for pair in pairs), vectors=vectors
        )  # type: ignore[misc]
        kept = np.append(~np.isin(self.owners, newer.owners), np.ones(len(newer), bool))
        return both.select(
            np.array(sorted(np.flatnonzero(kept).tolist(), key=both.names.__getitem__), np.int64)
        )


@contextmanager
def blaming_manifest(folder: Path) -> Iterator[None]:
    """The other files have checksums, so whatever does not fit together is the manifest's fault."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise damaged(folder / MANIFEST) from error


@dataclass(eq=False, repr=False)
class Contents:
    """`changes` counts the authors added, changed or removed since the cohort was drawn.

    `encoder` is the digest of the one that made the roster's vectors.
    """

    folder: Path
    kind: Kind | None = None
    stamp: str = ""
    changes: int = 0
    encoder: str | None = None
    packs: list[ArrayFile] = field(default_factory=list)
    segments: list[ArrayFile] = field(default_factory=list)
    authors: ArrayFile | None = None
    cohort: ArrayFile | None = None
    roster: Roster = field(
        default_factory=lambda: Roster.of([], np.zeros(0, np.uint64), np.zeros(0, np.int64), [], 0)
    )

    @classmethod
    def read(cls, folder: Path, manifest: bytes, mapped: Mapping[str, ArrayFile]) -> "Contents":
        """`mapped` has files that are open already."""
        if not manifest:
            return cls(folder)
        contents, sizes = cls.stated(folder, manifest)
        files = [mapped.get(name) or ArrayFile.opened(folder / name, size) for name, size in sizes.items()]
        with blaming_manifest(folder):
            contents.take(files)
            if files:
                if not contents.authors or not (contents.cohort or contents.kind is Kind.events):
                    raise ValueError("a file is not named")
                contents.check_packs()
                contents.check_rows()
        return contents

    @classmethod
    def stated(cls, folder: Path, manifest: bytes) -> tuple["Contents", dict[str, int]]:
        """What a manifest says: the contents without their files, and the size of each file by name."""
        with blaming_manifest(folder):
            stated = json.loads(manifest)
            check_format(folder, stated)
            sizes = {name: int(size) for name, (size, _) in stated["files"].items()}
            if not all(map(DATA_FILE.fullmatch, sizes)):
                raise ValueError("a name is not a library's")
            kind = stated["kind"] and Kind(stated["kind"])
            return cls(
                folder, kind, str(stated["stamp"]), int(stated["changes"]), stated.get("encoder")
            ), sizes

    def take(self, files: Sequence[ArrayFile]) -> None:
        """Put each file in its place, and read the roster."""
        self.packs, self.segments, rosters, cohorts = (
            [file for file in files if file.path.suffix == suffix]
            for suffix in (".texts", ".index", ".authors", ".cohort")
        )
        [self.authors], [self.cohort] = rosters or [None], cohorts or [None]  # type: ignore[list-item]
        if self.authors:
            self.roster = Roster.read(self.authors)

    def manifest(self) -> bytes:
        files = {file.path.name: [file.size, file.modified] for file in self.files()}
        stated = {"format": FORMAT, "stylome": VERSION, "kind": self.kind, "stamp": self.stamp}
        return (
            json.dumps(
                stated | {"changes": self.changes, "encoder": self.encoder, "files": files}, indent=1
            ).encode()
            + b"\n"
        )

    def files(self) -> Iterator[ArrayFile]:
        return filter(None, [*self.packs, *self.segments, self.authors, self.cohort])

    def index(self, numbers: np.ndarray | slice = slice(None)) -> Index:
        """Of these authors, with only the segments that they are in."""
        homes = self.roster.homes[numbers]
        used = np.bincount(homes, minlength=len(self.segments)) > 0
        postings = [postings_of(self.segments[home]) for home in np.flatnonzero(used)]
        return Index(postings, (np.cumsum(used) - 1)[homes], self.roster.rows[numbers])

    def tally(self, number: int | None) -> Tally | None:
        if number is None:
            return None
        return tally_in(self.segments[self.roster.homes[number]], self.roster.rows[number])

    def packed(self, numbers: np.ndarray) -> list[Packed]:
        """All that is known of these authors."""
        found = shelves(self.packs, self.roster.owners[numbers])
        return [
            self.tally(number) or [bundle.fetched() for bundle in shelf]
            for number, shelf in zip(numbers.tolist(), found, strict=True)
        ]

    def records(self, numbers: np.ndarray, words: int | None) -> list[list[Record]]:
        """Each of these authors' documents, or about so many words of them."""
        found, totals = shelves(self.packs, self.roster.owners[numbers]), self.roster.words[numbers].tolist()
        return [
            list(sampled(shelf, 1.0 if words is None else words / max(1, total)))
            for shelf, total in zip(found, totals, strict=True)
        ]

    @property
    def lacks_vectors(self) -> bool:
        """Whether there are texts whose vectors were never taken, or were taken by another encoder."""
        has_texts = self.kind is Kind.texts and len(self.roster) > 0
        return has_texts and (self.encoder != load_encoder().digest or not self.roster.vectors.size)

    def vectors(self, numbers: np.ndarray, workers: Workers | None = None) -> np.ndarray:
        """Of these authors, from their texts."""

        def texts_of(own: Sequence[int]) -> list[list[str]]:
            return [[one.text for one in records] for records in self.records(numbers[own], WORDS_EACH)]

        if workers is None or workers.is_local or not len(numbers):
            return vectors_of(len(numbers), texts_of)
        size, parts = min(_ENCODED_AT_ONCE, -(-len(numbers) // workers.count)), []
        shares = map(texts_of, runs(range(len(numbers)), lambda number: 1, size))
        with progress.stage("Encoding on the workers", len(numbers)) as advance:
            for part in workers.map(_encoded, shares, threaded=True):
                parts.append(part)
                advance(len(part))
        return np.concatenate(parts)

    def check_packs(self) -> None:
        if not self.kind or sum(len(pack["digests"]) for pack in self.packs) != self.roster.documents.sum():
            raise ValueError("a pack is missing")

    def check_rows(self) -> None:
        """The kernels trust the roster's rows, so the manifest must name the files that they are in."""
        firsts = np.cumsum([0, *(len(segment["owners"]) for segment in self.segments)])
        owners = np.concatenate([np.zeros(0, np.uint64), *(segment["owners"] for segment in self.segments)])
        if not np.array_equal(owners[firsts[self.roster.homes] + self.roster.rows], self.roster.owners):
            raise ValueError("a segment is missing")


def _encoded(authors: list[list[str]]) -> np.ndarray:
    return vectors_of(len(authors), lambda own: [authors[number] for number in own])
