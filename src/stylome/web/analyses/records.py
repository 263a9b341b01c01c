"""Case records: of a finished job, and run again. Both are jobs that find their files in their folder."""

import json
import pickle
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from stylome import progress, records
from stylome.errors import StylomeError
from stylome.ingest.writing import save
from stylome.records.archive import sha256_of
from stylome.records.running import Difference, differences_between
from stylome.results import Result, Table, counted
from stylome.web.analyses.base import Analysis, Command
from stylome.web.sources import Holdings

RECORD, EARLIER_REQUEST, EARLIER_RESULT = "result.zip", "earlier.pickle", "earlier.json"


@dataclass(frozen=True)
class Recording(Result):
    sha256: str

    def data(self) -> dict[str, str]:
        return asdict(self)

    def table(self) -> Table:
        return Table("", ["sha256"], [[self.sha256]])

    def summary(self) -> Sequence[str | Table]:
        return [
            "The case record is ready. It gives the same result, and holds the texts as they were analysed, "
            "so share it as you would share them.",
            f"Its SHA-256 is {self.sha256}. Note that somewhere else: whoever can edit the record can "
            "rewrite the hashes inside it.",
        ]


class Record(Analysis):
    """Run a job's analysis again as a command, on its texts as they were corrected, and keep the record."""

    title, question = "Case record", "Make a case record"

    def run(self, held: Holdings) -> Result:
        folder = held.folder
        earlier = pickle.loads((folder / EARLIER_REQUEST).read_bytes())
        shown = json.loads((folder / EARLIER_RESULT).read_bytes())
        (case := folder / "case").mkdir()
        # In the folder, so that the record names none of the server's paths.
        with chdir(case), progress.stage("Running the analysis for the record"):
            words = command_line(
                earlier.asked.command, earlier.asked, Holdings(earlier.uploaded, held.libraries)
            )
            recorded = records.record(words, folder / RECORD)
        shutil.rmtree(case)
        for name in (EARLIER_REQUEST, EARLIER_RESULT):
            (folder / name).unlink()
        if differing := differences(shown, recorded):
            cause = "A library may have changed since, or a text may not survive being cleaned twice."
            raise StylomeError(
                f"The record would differ from this result in {counted(len(differing), 'place')}, so none "
                f"was made. {cause} Run the analysis again, or download its report instead."
            )
        return Recording(sha256_of(folder / RECORD))


class Rerun(Analysis):
    """Check a case record's hashes, run its analysis again, and compare the results."""

    title, question = "Rerun", "Does the record give its result?"

    def run(self, held: Holdings) -> Result:
        record = (held.folder / RECORD).rename(held.folder / "The file")  # As errors will call it.
        with _temporary_files_in(held.folder):
            found = records.rerun(record)
        record.unlink()
        return found


def command_line(command: Command, asked: Analysis, held: Holdings) -> list[str]:
    """What the request would be as a command, whose files are written to the working folder.

    A value is never a word of its own, nor given where the command would take it for a path.
    """
    values: dict[str, Any] = asked.command_options()
    for name in [name for name, value in values.items() if isinstance(value, list)]:
        Path(f"{name}.txt").write_text("\n".join(values[name]), "utf-8", "replace")
        values[name] = f"{name}.txt"
    for control, source in asked.sources():
        name, role = control.name, control.hints["role"]
        if name in command.libraries and (library := held.library(source)) is not None:
            values[name] = shutil.copytree(library.path, Path(name, library.path.name))
        else:
            values[name] = f"{name}.jsonl"
            save(held.corpus(source, role), values[name])
    operands = [str(values.pop(name)) for name in command.operands]
    if not command.needs_library:
        values["keep_duplicates"] = True  # Those that were to go have gone.
    return [*command.name.split(), *(_flag(*option) for option in values.items()), *operands]


def differences(shown: Any, recorded: Any) -> list[Difference]:
    """Only the command lists its files' hashes in a result."""
    return [one for one in differences_between(shown, recorded, "") if "file_sha256" not in one.place]


def _flag(name: str, value: Any) -> str:
    name = name.replace("_", "-")
    return f"--{'no-' * (not value)}{name}" if isinstance(value, bool) else f"--{name}={value}"


@contextmanager
def _temporary_files_in(folder: Path) -> Iterator[None]:
    """Where they are deleted even if the job is killed."""
    usual, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = usual
