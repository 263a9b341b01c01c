"""Making a record, and running one again in a process and a folder of its own."""

import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from stylome import progress
from stylome.errors import StylomeError
from stylome.folders import data_folder
from stylome.records import archive
from stylome.results import Result, Table, counted

AGAIN = "again.json"
# Processors round differently, far below any digit that is shown.
_TOLERANCE = 1e-4
_TIMINGS = frozenset({"seconds"})
_SHOWN, _LONGEST_VALUE = 20, 200


@dataclass(frozen=True)
class Difference:
    """A place in the result's JSON, such as `[0].ranking[0].probability`, and its two values."""

    place: str
    recorded: Any
    rerun: Any


@dataclass(frozen=True)
class Rerun(Result):
    """`files` matched their hashes. `versions` has those that differ: as recorded, and as now."""

    command: str
    made: str
    sha256: str
    files: int
    differences: list[Difference]
    versions: dict[str, tuple[str, str]]

    @property
    def same(self) -> bool:
        return not self.differences

    def data(self) -> dict[str, Any]:
        return {"same": self.same, **asdict(self)}

    def table(self) -> Table:
        rows = [(one.place, _short(one.recorded), _short(one.rerun)) for one in self.differences]
        return Table("", ["place", "recorded", "rerun"], rows)

    def summary(self) -> Sequence[str | Table]:
        differing = f"The result differs in {counted(len(self.differences), 'place')}."
        parts: list[str | Table] = [
            "The result is the same." if self.same else differing,
            f"Ran `stylome {self.command}` as recorded on {self.made}. Checked against their hashes: "
            f"{counted(self.files, 'file')}.",
            f"SHA-256 of the record: {self.sha256}",
        ]
        if self.differences:
            parts.append(Table("What differs", ["Place", "Recorded", "Now"], self.table().rows[:_SHOWN]))
        if self.versions:
            rows = [(name, *both) for name, both in self.versions.items()]
            parts.append(Table("Versions that differ", ["Part", "Recorded", "Now"], rows))
        return parts


def record(arguments: Iterable[str | os.PathLike[str]], path: str | os.PathLike[str]) -> Any:
    """Run an analysis and write its case record.

    Args:
        arguments: The command line, without `stylome`.
        path: The zip file to write.

    Returns:
        The result, as the plain lists and dicts of `--format json`.

    Example:
        >>> [answer] = record(["attribute", "known/", "letter.txt"], "case.zip")
    """
    words = [os.fspath(word) for word in arguments]
    end = words.index("--") if "--" in words else len(words)
    options = ["--format=json", f"--record={os.fspath(path)}"]
    return json.loads(_run(["stylome", *words[:end], *options, *words[end:]], None, {}))


def rerun(path: str | os.PathLike[str]) -> Rerun:
    """Check a record's hashes, run its analysis again, and compare the results.

    Args:
        path: A file from `--record` or `record`.

    Returns:
        Whether the result is the `same`, and otherwise its `differences`.

    Example:
        >>> assert rerun("case.zip").same
    """
    with tempfile.TemporaryDirectory(prefix="stylome-rerun-") as name:
        folder = Path(name).resolve()
        manifest = archive.unpack(Path(path), folder)
        (folder / archive.MANIFEST).write_text(json.dumps(asdict(manifest)), encoding="utf-8")
        (home := folder / "home").mkdir()
        (empty := folder / "work").mkdir()
        # Caches of the record's texts go with the folder. Installed taggers are still found.
        with suppress(OSError):
            (home / "data").symlink_to(data_folder().absolute(), target_is_directory=True)
        with progress.stage("Running the analysis again"):
            _run(
                ["stylome.cli.replay", str(folder)],
                empty,
                dict.fromkeys(("STYLOME_HOME", "TMPDIR"), str(home)),
            )
        again = (folder / AGAIN).read_text(encoding="utf-8")
        try:
            recorded = json.loads((folder / archive.RESULT).read_bytes())
            spelt = (json.loads(_respelt(again, folder, manifest, way)) for way in (0, -1))
            given, absolute = (
                {one.place: one for one in differences_between(recorded, own, "")} for own in spelt
            )
        except (ValueError, RecursionError) as error:
            raise StylomeError(f"The result in {path} is damaged: {error}. Ask for another copy.") from error
    now = archive.versions()
    return Rerun(
        manifest.command,
        manifest.made,
        archive.sha256_of(Path(path)),
        len(manifest.sha256),
        [one for place, one in given.items() if place in absolute],
        {
            part: (str(then), now.get(part, ""))
            for part, then in manifest.versions.items()
            if now.get(part) != then
        },
    )


def _run(module: list[str], folder: Path | None, variables: dict[str, str]) -> bytes:
    """-P keeps the working folder off the path of imports, and the child uses this very Stylome."""
    paths = [
        str(Path(__file__).parents[2]),
        *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)),
    ]
    variables = (
        os.environ | variables | {"PYTHONPATH": os.pathsep.join(str(Path(one).absolute()) for one in paths)}
    )
    done = subprocess.run(
        [sys.executable, "-P", "-m", *module], cwd=folder, env=variables, input=b"", capture_output=True
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise StylomeError(f"The analysis stopped. {said.rpartition('Error: ')[2][-1000:]}")
    return done.stdout


def _respelt(result: str, folder: Path, manifest: archive.Manifest, way: int) -> str:
    """With each input's path as it was first given, or absolute."""
    for name in sorted(manifest.paths, key=len, reverse=True):
        now, then = (
            json.dumps(one, ensure_ascii=False)[1:-1]
            for one in (str(archive.below(folder, name)), manifest.paths[name][way])
        )
        result = (result.replace(now + "/", "") if then == "." else result).replace(now, then)
    return result


def differences_between(recorded: Any, now: Any, place: str) -> Iterator[Difference]:
    if isinstance(recorded, dict) and isinstance(now, dict):
        for key in recorded | now:
            if key not in _TIMINGS and not (key == "version" and place.endswith("settings")):
                yield from differences_between(recorded.get(key), now.get(key), f"{place}.{key}")
    elif isinstance(recorded, list) and isinstance(now, list):
        if len(recorded) != len(now):
            yield Difference(f"{place} (length)", len(recorded), len(now))
        for at, both in enumerate(zip(recorded, now, strict=False)):
            yield from differences_between(*both, f"{place}[{at}]")
    elif isinstance(recorded, float) and isinstance(now, float):
        if not math.isclose(recorded, now, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE):
            yield Difference(place, recorded, now)
    elif recorded != now:
        yield Difference(place, recorded, now)


def _short(value: Any) -> str:
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:_LONGEST_VALUE]
