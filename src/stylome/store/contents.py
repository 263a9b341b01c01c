"""What a library holds at one moment: its files, and the roster that says where each author is."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path

import numpy as np

from stylome.encoder.model import STYLE_DIMENSIONS, load_encoder
from stylome.fingerprint.index import Index
from stylome.fingerprint.postings import VIEWS
from stylome.fingerprint.sampling import LENGTHS
from stylome.fingerprint.tally import Tally
from stylome.fingerprint.vectors import WORDS_EACH, vectors_of
from stylome.store.files import ArrayFile, damaged
from stylome.store.folder import DATA_FILE, FORMAT, MANIFEST, check_format
from stylome.store.packs import Record, sampled, shelves
from stylome.store.segments import Packed, postings_of, tally_in
from stylome.version import VERSION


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
        return vars(self) | {"names": np.frombuffer(json.dumps(self.names).encode(), np.uint8)}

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
        try:
            stated = json.loads(manifest)
            check_format(folder, stated)
            files: dict[str, list[ArrayFile]] = {".texts": [], ".index": [], ".authors": [], ".cohort": []}
            for name, (size, modified) in stated["files"].items():
                if not DATA_FILE.fullmatch(name):
                    raise ValueError(name)
                file = mapped.get(name) or ArrayFile.opened(folder / name, modified, size)
                files[file.path.suffix].append(file)
            kind = stated["kind"] and Kind(stated["kind"])
            contents = cls(
                folder,
                kind,
                str(stated["stamp"]),
                int(stated["changes"]),
                stated.get("encoder"),
                files[".texts"],
                files[".index"],
            )
            if stated["files"]:
                [contents.authors] = files[".authors"]
                if kind is not Kind.events:
                    [contents.cohort] = files[".cohort"]
                contents.roster = Roster.read(contents.authors)
                contents._check()
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise damaged(folder, f"{MANIFEST} is not as it was written") from error
        return contents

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

    def vectors(self, numbers: np.ndarray) -> np.ndarray:
        """Of these authors, from their texts."""
        return vectors_of(
            len(numbers),
            lambda own: [[one.text for one in records] for records in self.records(numbers[own], WORDS_EACH)],
        )

    def _check(self) -> None:
        """The kernels trust the roster's rows, so the manifest must name the files that they are in."""
        firsts = np.cumsum([0, *(len(segment["owners"]) for segment in self.segments)])
        owners = np.concatenate([segment["owners"] for segment in self.segments])
        documents = sum(len(pack["digests"]) for pack in self.packs)
        if not self.kind or documents != self.roster.documents.sum():
            raise ValueError("a pack is missing")
        if not np.array_equal(owners[firsts[self.roster.homes] + self.roster.rows], self.roster.owners):
            raise ValueError("a segment is missing")
