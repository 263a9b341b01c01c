"""`--record`: which of a command's arguments are files, and the record of one run."""

import io
import os
import re
import sys
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from stylome import progress
from stylome.cli.destinations import WRITTEN
from stylome.errors import StylomeError
from stylome.records import archive
from stylome.results import Result

STANDARD_INPUT = "-"
# They write, or reach another machine, and change no result.
UNRECORDED = frozenset({*WRITTEN, "save_stylo", "figures", "keep", "scheduler", "confined"})
_PLACES = re.compile("FILE|FOLDER|CORPUS|TABLE|MODEL|PATH|LIB")


def may_be_path(command: Any, parameter: Any) -> bool:
    """Of a command's parameter: an argument, a `Path`, or text that its help shows as a place."""
    is_path = "pathlib" in repr(command.callback.__annotations__[parameter.name])
    return is_path or parameter.param_type_name == "argument" or bool(_PLACES.search(parameter.metavar or ""))


class Recorder:
    """Made before the analysis, so that it knows the inputs as they were. Call it with the result."""

    def __init__(self, context: Any, values: Mapping[str, Any]) -> None:
        command = context.command_path.partition(" ")[2]
        if command not in archive.ANALYSES:
            raise StylomeError(
                f"`stylome {command}` is not an analysis, so it has no record. Leave out --record."
            )
        self._path, self._members = values["record"], dict[str, Path | bytes]()
        given = {
            one.name: values[one.name]
            for one in context.command.params
            if one.name not in UNRECORDED and values.get(one.name) is not None
        }
        places = {
            one.name: list(map(str, value if isinstance(value := given[one.name], list | tuple) else [value]))
            for one in context.command.params
            if one.name in given and may_be_path(context.command, one)
        }
        inputs = self._inputs({place for own in places.values() for place in own})
        for name, own in places.items():
            kept = [{"input": inputs[place]} if place in inputs else place for place in own]
            given[name] = kept if isinstance(given[name], list | tuple) else kept[0]
        self._manifest = archive.Manifest(command, given, {name: [place] for place, name in inputs.items()})
        self._stamps = self._stamped()

    def __call__(self, result: Result) -> None:
        if self._stamped() != self._stamps:
            raise StylomeError(
                "An input changed during the analysis, so no record was written. Run it again."
            )
        manifest, data = self._manifest, result.to_json()
        for spellings in manifest.paths.values():
            if (absolute := str(_absolute(spellings[0]))) in data:
                spellings.append(absolute)
        manifest.versions, manifest.made = (
            archive.versions(),
            datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        )
        made = {archive.RESULT: data, archive.REPORT: result.to_html()}
        members = self._members | {name: text.encode(errors="replace") for name, text in made.items()}
        archive.write(self._path, manifest, members)
        progress.note(f"Record written to {self._path}, with SHA-256 {archive.sha256_of(self._path)}")

    def _inputs(self, places: set[str]) -> dict[str, str]:
        """Each one's name in the record. They keep their relative places, and their folder's name."""
        if STANDARD_INPUT in places:
            self._members[archive.STDIN] = piped = sys.stdin.buffer.read()
            sys.stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped)))
        paths = {place: _absolute(place) for place in sorted(places - {STANDARD_INPUT})}
        if not (paths := {place: path for place, path in paths.items() if place and path.exists()}):
            return {}
        root = Path(os.path.commonpath([path.parent.parent for path in paths.values()]))

        def name_of(path: Path) -> str:
            name = "/".join([archive.INPUTS, *path.relative_to(root).parts])
            if re.search("[\ud800-\udfff]", name):
                raise StylomeError(
                    f"The name of {str(path)!r} is not valid Unicode. Rename it for the record."
                )
            return name

        for path in paths.values():
            self._members |= {name_of(file): file for file in _files_of(path)}
        return {place: name_of(path) for place, path in paths.items()}

    def _stamped(self) -> list[tuple[int, int] | None]:
        files = (one for one in self._members.values() if isinstance(one, Path))
        return [(one.stat().st_size, one.stat().st_mtime_ns) if one.exists() else None for one in files]


def _absolute(place: str) -> Path:
    """Links are not resolved, since a link's own name may name the author."""
    return Path(os.path.abspath(os.path.expanduser(place)))  # noqa: PTH100, PTH111


def _files_of(path: Path) -> Iterator[Path]:
    """Hidden files are never read, so they stay out."""
    if path.is_file():
        yield path
        yield from _listed_in(path)
        return
    if not path.is_dir():
        raise StylomeError(
            f"{path} is a pipe or a device, which a record cannot hold. Save it as a file first."
        )
    seen = set()
    for folder, inner, names in os.walk(path, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            inner.clear()
            continue
        seen.add(real)
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if file.is_file() and os.access(file, os.R_OK))


def _listed_in(table: Path) -> Iterator[Path]:
    """The files that a table names in place of texts."""
    from stylome.ingest.formats import TABLES, split_name
    from stylome.ingest.listing import list_files
    from stylome.ingest.options import Options

    for entry in list_files([table], Options()).entries if split_name(table.name)[1] in TABLES else ():
        if not (file := _absolute(entry.path)).is_relative_to(table.parent):
            raise StylomeError(f"{table} names {file}, outside its own folder. Move it there for the record.")
        yield file
