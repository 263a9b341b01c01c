"""One write to a library. Its files count only once the manifest names them, which is one atomic step."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import xxhash

from stylome import progress
from stylome.encoder.model import load_encoder
from stylome.errors import StylomeError
from stylome.fingerprint.cohort import Cohort, members_of, name_hashes
from stylome.fingerprint.postings import MOST_ROWS
from stylome.fingerprint.vectors import content_hashes
from stylome.store import packs, segments
from stylome.store.contents import Contents, Kind, Roster
from stylome.store.files import ArrayFile, write_whole
from stylome.store.folder import MANIFEST, locked, sweep, synced
from stylome.store.snapshot import Snapshot
from stylome.store.workers import Workers
from stylome.version import VERSION

# Within these shares of stale rows and of changed authors, a library's history does not show in its answers.
_MOST_SUPERSEDED, _MOST_CHANGED = 0.01, 0.01
# A file is merged with the smaller ones unless it is this many times their size.
_STEP = 6
_FULL_PACK, _FULL_SEGMENT = 1 << 23, 1 << 28
_NOBODY = np.zeros(0, np.uint64)
# The hashes of the authors being removed, from before the manifest drops them until their files are gone.
REMOVAL_JOURNAL = ".removing"


@contextmanager
def writing(
    folder: Path, snapshot: Callable[[], Snapshot], workers: Workers | None = None
) -> Iterator["Transaction"]:
    """A write that happens whole or not at all. One that is interrupted leaves its work for the next try."""
    snapshot()  # A damaged or newer library is refused before even a lock is made in it.
    with sole_writer(folder):
        if not snapshot().manifest:
            write_whole(folder / MANIFEST, [Contents(folder).manifest()])
        transaction = Transaction(snapshot().contents, workers)
        try:
            transaction.recover()
            yield transaction
            transaction.commit()
        except Exception:
            with suppress(OSError, StylomeError):
                sweep(folder, {file.path.name for file in snapshot().contents.files()})
            raise


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    try:
        with locked(folder):
            yield
    except OSError as error:
        raise StylomeError(
            f"Cannot write to the library {folder}: {error.strerror or error}. It holds what it held before. "
            "Make room or mend the cause, and run this again."
        ) from error


class Transaction:
    def __init__(self, base: Contents, workers: Workers | None = None) -> None:
        self.base, self._workers = base, workers
        self.contents = replace(base, packs=list(base.packs), segments=list(base.segments))
        self._trail = xxhash.xxh3_128(f"{VERSION} {base.stamp}".encode())
        self._journal = base.folder / REMOVAL_JOURNAL
        self._removed = self._recovered = _NOBODY

    def recover(self) -> None:
        """Finish a removal that was killed after its manifest was written, and so left the texts on disk."""
        with suppress(FileNotFoundError):
            owners = np.fromfile(self._journal, "<u8")
            self._recovered = np.setdiff1d(owners, self.base.roster.owners)
            sweep(self.base.folder, {file.path.name for file in self.base.files()})

    def has_recovered(self, author: str) -> bool:
        """Whether `recover` has just finished this author's removal, so that asking again is no mistake."""
        return name_hashes([author])[0] in self._recovered

    def require(self, kind: Kind) -> None:
        """Settle the kind of a library that holds nobody, and refuse another kind otherwise."""
        held = self.contents.kind
        if held not in (None, kind) and len(self.contents.roster):
            wording = {Kind.texts: "texts", Kind.sketches: "sketches without texts", Kind.events: "events"}
            raise StylomeError(
                f"The library {self.base.folder} holds {wording[held]}, and cannot take {wording[kind]}. "
                "Use a separate library."
            )
        self.contents.kind = kind

    def depends_on(self, *inputs: bytes | memoryview) -> None:
        for part in inputs:
            self._trail.update(part)

    def next_path(self, suffix: str, *inputs: bytes | memoryview) -> Path:
        """A name that follows from all the inputs so far, so that the same write again finds its files."""
        self.depends_on(f"{self.contents.kind}{suffix}".encode(), *inputs)
        return self.base.folder / (self._trail.hexdigest() + suffix)

    def put(self, names: list[str], documents: Sequence[int], segment: ArrayFile) -> None:
        """Make a new segment's rows the current ones of these authors."""
        contents = self.contents
        newer = Roster.of(names, segment["owners"], segment["words"], documents, len(contents.segments))
        contents.roster = contents.roster.updated(newer)
        contents.segments.append(segment)
        contents.changes += len(names)
        if sum(len(one["owners"]) for one in contents.segments) > 3 * len(contents.roster) + 16:
            self._tidy_segments(_NOBODY)

    def remove(self, numbers: Sequence[int]) -> None:
        if not len(numbers):
            return
        contents = self.contents
        owners = contents.roster.owners[numbers]
        self._removed = np.append(self._removed, owners)
        contents.roster = contents.roster.select(np.delete(np.arange(len(contents.roster)), numbers))
        contents.changes += len(numbers)
        self._tidy_segments(owners)
        for pack in [pack for pack in contents.packs if np.isin(owners, pack["owners"]).any()]:
            self._merge_packs([pack], owners)

    def commit(self, always: bool = False) -> None:
        contents = self.contents
        if always or contents.roster is not self.base.roster or contents.lacks_vectors:
            self._tidy_segments(_NOBODY)
            self.tidy_packs()
            if len(contents.roster):
                if contents.kind is not Kind.events:
                    self._encode()
                    self._standardise()
                contents.authors = self._written(".authors", contents.roster.arrays())
            else:
                contents.authors = contents.cohort = None
            contents.stamp = secrets.token_hex(8)
            if len(self._removed):
                write_whole(
                    self._journal, [np.append(self._recovered, self._removed).astype("<u8").tobytes()]
                )
            synced(contents.folder)
            write_whole(contents.folder / MANIFEST, [contents.manifest()])
            synced(contents.folder)
        sweep(contents.folder, {file.path.name for file in contents.files()})
        self._journal.unlink(missing_ok=True)

    def tidy_packs(self) -> None:
        small = [pack for pack in self.contents.packs if pack.size < _FULL_PACK]
        if len(chosen := _smallest(small, lambda pack: pack.size / (4 * _FULL_PACK))) > 1:
            self._merge_packs(chosen, _NOBODY)

    def _written(self, suffix: str, arrays: Mapping[str, np.ndarray]) -> ArrayFile:
        return ArrayFile.written(self.base.folder / (secrets.token_hex(16) + suffix), arrays)

    def _merge_packs(self, chosen: list[ArrayFile], dropped: np.ndarray) -> None:
        bundles = [bundle for pack in chosen for bundle in packs.all_bundles(pack.checked(), dropped)]
        self.contents.packs = [pack for pack in self.contents.packs if pack not in chosen]
        if bundles:
            self.contents.packs.append(self._written(".texts", packs.pack_arrays(bundles)))

    def _tidy_segments(self, dropped: np.ndarray) -> None:
        """Rewrite those with many superseded rows, or any row of a dropped owner; merge the smallest."""
        contents = self.contents
        counts = np.bincount(contents.roster.homes, minlength=len(contents.segments)).tolist()
        live = dict(zip(contents.segments, counts, strict=True))

        def fullness(segment: ArrayFile) -> float:
            return live[segment] * max(1 / MOST_ROWS, segment.size / len(segment["owners"]) / _FULL_SEGMENT)

        chosen = _smallest([segment for segment in live if fullness(segment) < 0.5], fullness)
        chosen = chosen if len(chosen) > 1 else []
        stale = [
            [segment]
            for segment, count in live.items()
            if count < (1 - _MOST_SUPERSEDED) * len(segment["owners"])
            or np.isin(dropped, segment["owners"]).any()
            if segment not in chosen
        ]
        groups = [*filter(None, [chosen]), *stale]
        with progress.stage("Merging segments", len(groups)) as advance:
            for group in groups:
                self._merge_segments(group)
                advance(1)

    def _merge_segments(self, chosen: list[ArrayFile]) -> None:
        contents, roster = self.contents, self.contents.roster
        moved = [np.flatnonzero(roster.homes == contents.segments.index(segment)) for segment in chosen]
        stays = np.array([segment not in chosen for segment in contents.segments])
        homes, rows = (np.cumsum(stays, dtype=np.int32) - 1)[roster.homes], roster.rows.copy()
        contents.segments = [segment for segment in contents.segments if segment not in chosen]
        if len(everyone := np.concatenate(moved)):
            homes[everyone], rows[everyone] = len(contents.segments), np.arange(len(everyone))
            checked = [segment.checked() for segment in chosen]
            arrays = segments.merged_arrays(checked, [roster.rows[own] for own in moved])
            names = [roster.names[number] for number in everyone.tolist()]
            contents.segments.append(self._written(".index", segments.named(arrays, names)))
        contents.roster = replace(roster, homes=homes, rows=rows)
        for segment in chosen:
            if segment not in self.base.segments:
                segment.path.unlink(missing_ok=True)

    def _encode(self) -> None:
        """Take the vectors of the authors who lack them: of everyone, in a library of format 1."""
        contents, roster = self.contents, self.contents.roster
        if contents.kind is not Kind.texts:
            return
        if contents.lacks_vectors:
            vectors = contents.vectors(np.arange(len(roster)), self._workers)
        else:
            changed, vectors = np.flatnonzero(np.isnan(roster.norms[0, 0, 0])), roster.vectors.copy()
            vectors[changed] = contents.vectors(changed, self._workers)
        contents.roster, contents.encoder = replace(roster, vectors=vectors), load_encoder().digest

    def _standardise(self) -> None:
        """Take the norms of the authors who lack them, or of everyone if the cohort must be drawn again."""
        contents, roster = self.contents, self.contents.roster
        hashes = content_hashes(roster.vectors) if contents.kind is Kind.texts else roster.owners
        is_new, members = np.isnan(roster.norms[0, 0, 0]), members_of(hashes, roster.words)
        cohort = Cohort(**contents.cohort.arrays) if contents.cohort else None
        if (
            cohort
            and np.array_equal(cohort.owners, roster.owners[members])
            and not is_new[members].any()
            and contents.changes <= _MOST_CHANGED * len(roster)
        ):
            norms = roster.norms.copy()
            if is_new.any():
                norms[..., is_new] = cohort.norms_for(contents.index(is_new))
        else:
            cohort, norms = Cohort.drawn(
                contents.index(),
                members,
                roster.owners[members],
                lambda numbers: list(map(segments.material_of, contents.packed(numbers))),
                cohort.samples_of(roster.owners[members[~is_new[members]]]) if cohort else {},
            )
            contents.cohort, contents.changes = self._written(".cohort", vars(cohort)), 0
        contents.roster = replace(roster, norms=norms)


def _smallest(files: list[ArrayFile], fullness: Callable[[ArrayFile], float]) -> list[ArrayFile]:
    """The smallest files, as far as they are of like size and fit in one."""
    ordered, total, count = sorted(files, key=fullness), 0.0, 0
    for number, file in enumerate(ordered, 1):
        if total + fullness(file) > 1:
            break
        if fullness(file) <= _STEP * total:
            count = number
        total += fullness(file)
    return ordered[:count]
