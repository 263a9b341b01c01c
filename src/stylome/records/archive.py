"""The record's file. One may come from anybody, so nothing in it is trusted."""

import hashlib
import json
import os
import platform
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.version import VERSION

FORMAT = 1
MANIFEST, RESULT, REPORT, INPUTS, STDIN = "record.json", "result.json", "report.html", "inputs", "stdin"
# The commands that only read, and so may be recorded and run again.
ANALYSES = frozenset(
    "attribute changes cluster compare contrast corpus demo describe evaluate features impostors pca rolling "
    "unmask verify".split()
) | {"library links", "library list", "profile list", "profile predict", "profile train"}
_LIBRARIES = ("numpy", "numba", "scipy", "polars", "scikit-learn")
# A record may unpack to this many bytes, and to this many more for each of its own.
_FREE_BYTES, _MOST_EXPANSION, _LARGEST_MANIFEST = 256 << 20, 50, 128 << 20
_BAD_PART = re.compile(r"\.{0,2}|.*\0.*" + (r"|.*[\\:].*|.*[. ]" if os.name == "nt" else ""), re.DOTALL)


@dataclass
class Manifest:
    """`arguments` are the command's, by name. An input among them is `{"input": its name in the record}`.

    `paths` has for each input the ways that the result may spell it, and `sha256` every member's hash.
    """

    command: str
    arguments: dict[str, Any]
    paths: dict[str, list[str]] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    made: str = ""
    sha256: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT


def versions() -> dict[str, str]:
    from stylome.encoder.model import load_encoder

    installed = {name: one.version for name in _LIBRARIES for one in metadata.distributions(name=name)}
    return {
        "stylome": VERSION,
        "encoder": load_encoder().digest,
        "calibrations": sha256_of(Path(__file__).parents[1] / "engine" / "calibrations.json")[:16],
        "python": platform.python_version(),
        **installed,
    }


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(path: Path, manifest: Manifest, members: Mapping[str, Path | bytes]) -> None:
    from stylome.saving import replacing

    with replacing(path) as draft:
        # A record that packs too well for `unpack` to accept is written again, unpacked.
        for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            with zipfile.ZipFile(draft, "w", method, strict_timestamps=False) as archive:
                for name, content in members.items():
                    if isinstance(content, Path):
                        archive.write(content, name)
                    else:
                        archive.writestr(name, content)
                for name in members:
                    with archive.open(name) as member:
                        manifest.sha256[name] = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
                archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=2))
            if _fits(archive, draft):
                return


def unpack(path: Path, folder: Path) -> Manifest:
    """Write the members below `folder` as plain files, and check each against its hash."""
    try:
        with zipfile.ZipFile(path) as archive:
            if not _fits(archive, path) or archive.getinfo(MANIFEST).file_size > _LARGEST_MANIFEST:
                raise ValueError("it unpacks to far more than a record of its size does")
            if any(
                one.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED)
                for one in archive.filelist
            ):
                raise ValueError("it is compressed in an unknown way")
            with archive.open(MANIFEST) as member:
                manifest = manifest_from(member)
            names = {one.filename for one in archive.filelist if not one.is_dir()} - {MANIFEST}
            if odd := names ^ (manifest.sha256.keys() | {RESULT}):
                raise ValueError(f"{min(odd)!r} has been added or removed")
            for name in sorted(names):
                target = below(folder, name)
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as member, target.open("xb") as copy:
                    shutil.copyfileobj(member, copy)
                if sha256_of(target) != manifest.sha256[name]:
                    raise ValueError(f"{name!r} does not match its hash, so it has been changed")
    except FileNotFoundError:
        raise StylomeError(f"There is no record at {path}. Check the path.") from None
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = f"it has no {MANIFEST}" if isinstance(error, KeyError) else error
        raise StylomeError(f"{path} is not a sound case record: {cause}. Ask for another copy.") from error
    return manifest


def manifest_from(file: IO[bytes]) -> Manifest:
    fields = json.load(file)
    if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise StylomeError(
            f"The record has format {fields['format']}, from a newer Stylome. Upgrade Stylome."
        )
    blank = asdict(Manifest("", {}))
    if not isinstance(fields, dict) or any(type(fields.get(name)) is not type(blank[name]) for name in blank):
        raise ValueError(f"{MANIFEST} is damaged")
    manifest = Manifest(**{name: fields[name] for name in blank})
    spellings = manifest.paths.values()
    if not all(
        isinstance(own, list) and own and all(isinstance(one, str) for one in own) for own in spellings
    ):
        raise ValueError(f"{MANIFEST} is damaged")
    if manifest.command not in ANALYSES:
        raise ValueError(f"its command, {manifest.command!r:.60}, is not an analysis")
    return manifest


def below(folder: Path, name: str) -> Path:
    """Where a member belongs. No name leads out of the folder."""
    parts = name.split("/")
    is_own = name in (RESULT, REPORT, STDIN) or parts[0] == INPUTS
    if not is_own or any(map(_BAD_PART.fullmatch, parts)):
        raise ValueError(f"the name {name!r:.80} has no place in a record")
    return folder.joinpath(*parts)


def _fits(archive: zipfile.ZipFile, path: Path) -> bool:
    return (
        sum(one.file_size for one in archive.filelist) <= _FREE_BYTES + _MOST_EXPANSION * path.stat().st_size
    )
