"""The process in which `rerun` runs an unpacked record: `python -m stylome.cli.replay FOLDER`.

The command line is built afresh from the command's own parameters, so a record cannot add an option that
writes, reaches another machine or names a file outside the folder.
"""

import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import typer

from stylome.cli.main import BAD_INPUT, app, main
from stylome.cli.output import KEEPER
from stylome.cli.recording import UNRECORDED, may_be_path
from stylome.records import archive
from stylome.records.running import AGAIN

# A language, a built-in profile or an account is no path, and must not lead out of the empty working folder.
_LEADS_OUT = re.compile(r"^[/\\~]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)|\0")


def command_line(manifest: archive.Manifest, folder: Path) -> list[str]:
    command: Any = typer.main.get_command(app)
    for word in manifest.command.split():
        if word not in command.commands:
            raise ValueError(f"this Stylome has no command {manifest.command!r}")
        command = command.commands[word]
    parameters = {one.name: one for one in command.params}
    if odd := (manifest.arguments.keys() - parameters.keys()) | (manifest.arguments.keys() & UNRECORDED):
        raise ValueError(f"it has the option {min(odd)!r:.60}, which a rerun does not take")
    options, arguments = ["--confined"] * ("confined" in parameters), []
    for name, parameter in parameters.items():
        given = manifest.arguments.get(name, [])
        for value in given if isinstance(given, list) else [given]:
            if parameter.param_type_name == "argument":
                arguments.append(_place(value, folder))
            elif parameter.is_flag:
                options += (parameter.opts if value else parameter.secondary_opts)[:1]
            else:
                options += [
                    parameter.opts[0],
                    _place(value, folder) if may_be_path(command, parameter) else str(value),
                ]
    return [*manifest.command.split(), *options, "--", *arguments]


def _place(value: Any, folder: Path) -> str:
    if isinstance(value, dict) and isinstance(value.get("input"), str):
        return str(archive.below(folder, value["input"]))
    if _LEADS_OUT.search(str(value)):
        raise ValueError(f"it names {value!r:.80}, which is not among its files")
    return str(value)


def replay(folder: Path) -> None:
    with ExitStack() as stack:
        try:
            manifest = archive.manifest_from(stack.enter_context((folder / archive.MANIFEST).open("rb")))
            words = command_line(manifest, folder)
        except ValueError as error:
            print(f"Error: The record cannot be run: {error}.", file=sys.stderr)
            sys.exit(BAD_INPUT)
        if (folder / archive.STDIN).is_file():
            sys.stdin = stack.enter_context((folder / archive.STDIN).open())
        KEEPER.set(lambda result: (folder / AGAIN).write_bytes(result.to_json().encode(errors="replace")))
        main(words)


if __name__ == "__main__":
    replay(Path(sys.argv[1]))
