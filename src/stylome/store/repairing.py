"""Finding all the damage in a library, and rebuilding whatever follows from its sound files."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from stylome import progress
from stylome.errors import StylomeError
from stylome.fingerprint.cohort import name_hashes
from stylome.store.adding import index_texts
from stylome.store.contents import Contents, Kind, Roster, blaming_manifest
from stylome.store.files import ArrayFile, DamageError
from stylome.store.folder import is_library, manifest_of, sweep, unreadable
from stylome.store.summaries import Checkup, Fault
from stylome.store.transaction import REMOVAL_JOURNAL, Transaction, sole_writer
from stylome.store.workers import Workers

# Looks ahead from every quote, since damage can swap which quotes open a string and which close one.
_JSON_STRING = re.compile(rb'(?=("(?:[ !#-\[\]-\x7f]|\\["\\bfnrtu])*+"))')
_LOSSES = {
    ".json": "the only list of the library's files",
    ".texts": "the only record of some documents",
    ".index": "the only copy of some sketches",
    ".authors": "the only copy of some authors' names",
}


def check(folder: Path) -> Checkup:
    return _survey(folder).checkup


def repair(folder: Path) -> Checkup:
    _require_library(folder)  # Before a lock is made in it.
    with sole_writer(folder):
        survey = _survey(folder)
        if survey.checkup.is_sound:
            return survey.checkup
        if not survey.checkup.is_repairable:
            raise StylomeError(f"The library {folder} is damaged. {survey.checkup.remedy}")
        transaction = Transaction(survey.contents)
        try:
            index_texts(transaction, survey.unindexed, 0, Workers())
            transaction.commit(always=True)
        except Exception:
            with suppress(OSError, StylomeError):
                sweep(folder, Contents.stated(folder, manifest_of(folder))[1])
            raise
    return replace(survey.checkup, repaired=True, unfinished_removal=False)


def _require_library(folder: Path) -> None:
    if not is_library(folder):
        raise StylomeError(f"There is no library at {folder}. Check the path.")


def _survey(folder: Path) -> "_Survey":
    """With no lock, so a writer may sweep a file away meanwhile; then it starts again."""
    _require_library(folder)
    while True:
        manifest = manifest_of(folder)
        survey = _Survey(folder, manifest)
        if survey.checkup.is_sound or manifest == manifest_of(folder):
            return survey


class _Survey:
    """`contents` has the sound files and the authors indexed in them; `unindexed` names the other authors."""

    def __init__(self, folder: Path, manifest: bytes) -> None:
        self.contents, self.unindexed = Contents(folder), list[str]()
        self._sizes: dict[str, int] = {}
        self._faults: dict[str, str] = {}
        self._irreplaceable = {".json", ".texts"}
        try:
            if manifest:
                self._examine(folder, manifest)
        except DamageError as error:
            self._faults[error.file] = error.fault
        except OSError as error:
            raise unreadable(folder, error) from error
        faults = [
            Fault(
                name, fault, _LOSSES[suffix] if (suffix := Path(name).suffix) in self._irreplaceable else None
            )
            for name, fault in self._faults.items()
        ]
        self.checkup = Checkup(
            len(self._sizes) + 1, faults, unfinished_removal=(folder / REMOVAL_JOURNAL).exists()
        )

    def _examine(self, folder: Path, manifest: bytes) -> None:
        self.contents, self._sizes = Contents.stated(folder, manifest)
        if self.contents.kind is not Kind.texts:
            self._irreplaceable.add(".index")
        sound = self._opened()
        if not self._faults:
            Contents.read(folder, manifest, sound)
        elif not any(name.endswith(tuple(self._irreplaceable)) for name in self._faults):
            with blaming_manifest(folder):
                self.contents.take(list(sound.values()))
                self._find_authors(np.array([name in sound for name in self._sizes if ".index" in name]))

    def _opened(self) -> dict[str, ArrayFile]:
        sound = {}
        with progress.stage("Checking", sum(self._sizes.values())) as advance:
            for name, size in self._sizes.items():
                try:
                    sound[name] = ArrayFile.opened(self.contents.folder / name, size)
                except FileNotFoundError:
                    self._faults[name] = "is missing"
                except DamageError as error:
                    self._faults[name] = error.fault
                advance(size)
        return sound

    def _find_authors(self, is_sound: np.ndarray) -> None:
        """`is_sound` is for each segment that the manifest names."""
        contents, roster = self.contents, self.contents.roster
        if contents.authors:
            contents.check_packs()
            is_kept = is_sound[roster.homes]
            self.unindexed = [roster.names[number] for number in np.flatnonzero(~is_kept).tolist()]
            homes = (np.cumsum(is_sound, dtype=np.int32) - 1)[roster.homes]
            contents.roster = replace(roster, homes=homes).select(np.flatnonzero(is_kept))
            contents.check_rows()
            return
        names, documents = self._spare_names(), _documents(contents.packs)
        indexed = {owner for segment in contents.segments for owner in segment["owners"].tolist()}
        if not names.keys() >= documents.keys() | indexed:
            self._irreplaceable.add(".authors")
        elif is_sound.all():
            for home, segment in enumerate(contents.segments):  # A later row supersedes an earlier one.
                owners = segment["owners"].tolist()
                own, counts = [names[owner] for owner in owners], [documents[owner] for owner in owners]
                roster = roster.updated(Roster.of(own, segment["owners"], segment["words"], counts, home))
            contents.roster = roster
        else:  # Nothing says whose latest rows are lost.
            contents.segments, self.unindexed = [], sorted(names[owner] for owner in documents)

    def _spare_names(self) -> dict[int, str]:
        """By hash, which proves a name right: the segments' copies, and any string in the damaged roster."""
        copies = [segment["names"] for segment in self.contents.segments if "names" in segment.arrays]
        names = [name for copy in copies for name in json.loads(copy.tobytes())]
        for path in (self.contents.folder / name for name in self._faults if name.endswith(".authors")):
            for string in _JSON_STRING.findall(path.read_bytes() if path.exists() else b""):
                with suppress(ValueError):
                    names.append(json.loads(string))
        return dict(zip(name_hashes(names).tolist(), names, strict=True))


def _documents(packs: list[ArrayFile]) -> Counter[int]:
    """How many each owner has."""
    counts = Counter[int]()
    for pack in packs:
        for owner, count in zip(pack["owners"].tolist(), np.diff(pack["offsets"]).tolist(), strict=True):
            counts[owner] += count
    return counts
