"""The check, before any work, that a command's files can be written and destroy none of its input."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stylome.errors import StylomeError

WRITTEN = {"report", "record", "save", "out", "answers", "newick", "edges", "save_template", "figures"}
_MAY_BE_FOLDERS = {"out", "figures"}
_NOT_READ = {"template", "save_stylo"}  # A template is corrected in place.
_STYLO_FILES = ("table_with_frequencies.txt", "wordlist.txt")


def check_destinations(values: Mapping[str, Any]) -> None:
    """`values` are a command's arguments by name."""
    paths = [
        (name, path)
        for name, value in values.items()
        for path in (value if isinstance(value, list) else [value])
        if isinstance(path, Path) and name not in _NOT_READ
    ]
    written = [(name, path) for name, path in paths if name in WRITTEN]
    if (folder := values.get("save_stylo")) and folder.is_dir():
        written += [("save_stylo", folder / name) for name in _STYLO_FILES]
    for name, path in written:
        target, remedy = path.resolve(), f"Give --{name.replace('_', '-')} another name."
        # A folder of figures is made, with any that lead to it.
        holder = next(filter(Path.exists, target.parents), target) if name == "figures" else target.parent
        if not holder.is_dir():
            raise StylomeError(f"Cannot write {path}: its folder does not exist. Make it, or choose another.")
        if target.is_dir() and name not in _MAY_BE_FOLDERS:
            raise StylomeError(f"Cannot write {path}: it is a folder. {remedy}")
        for other, place in paths:
            if other in WRITTEN:
                if other != name and place.resolve() == target:
                    raise StylomeError(f"Two files would both be written to {path}. {remedy}")
            elif target.exists() and place.exists() and any(map(place.samefile, (target, *target.parents))):
                raise StylomeError(f"{path} is being read, so it will not be overwritten. {remedy}")
