"""stylome verify"""

import hashlib
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stylome import progress
from stylome.cli.features import Features
from stylome.cli.groups import option, with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading
from stylome.corpus import Corpus
from stylome.errors import StylomeError

if TYPE_CHECKING:
    from stylome.ingest.pan import Problem
    from stylome.store.snapshot import Snapshot

_MOST_FILES_HASHED = 100

app = typer.Typer()


@app.command()
@with_groups
def verify(
    known: Annotated[Path, typer.Argument(help="The suspect's texts, a corpus, a library or PAN's folders.")],
    reading: Reading,
    features: Features,
    output: Output,
    questioned: Annotated[list[Path] | None, typer.Argument(help="The texts in question.")] = None,
    reference: Annotated[Path | None, option("CORPUS", "Texts of the same kind by other people.")] = None,
    author: Annotated[str | None, option("NAME", "The suspect in KNOWN; the rest is the reference.")] = None,
    one_author: Annotated[bool, typer.Option("--one-author", help="One person wrote all of KNOWN.")] = False,
    method: Annotated[
        str, option("NAME", "fused, single, double, impostors, whitened or lambdag.")
    ] = "fused",
    calibrate: Annotated[Path | None, option("FOLDER", "PAN problems with truth.txt to learn from.")] = None,
    answers: Annotated[Path | None, option("FILE", "Also write PAN's answer file.")] = None,
    seed: Annotated[int, option("N", "Decides the samples drawn from the reference.")] = 0,
) -> None:
    """Did this person write this? A likelihood ratio, with its evidence."""
    from stylome.saving import replacing
    from stylome.tasks.verify.claims import verify_claim, verify_problems

    if author and one_author:
        raise StylomeError("--author picks one of several authors, and --one-author denies them. Give one.")
    options = {"method": method, "seed": seed, **features.options()}
    population = _source(reference, reading) if reference else None
    labelled = _problems(calibrate, reading, "Give --calibrate a folder of them.") if calibrate else []
    if questioned:
        source = _source(known, reading)
        if one_author and isinstance(source, Corpus):
            source = replace(source, authors=[None] * len(source))
        verdicts = verify_claim(
            source, author, reading.questioned(*questioned), population, labelled, **options
        )
    else:
        problems = _problems(known, reading, "Name the questioned text after it.")
        verdicts = verify_problems(problems, population, labelled, **options)
    hashes = _hashes([known, *(questioned or []), *filter(None, [reference, calibrate])])
    for verdict in verdicts:
        verdict.settings["file_sha256"] = hashes
    if answers:
        with replacing(answers) as draft:
            draft.write_text(verdicts.to_pan(), encoding="utf-8", errors="replace")
        progress.note(f"Answers written to {answers}")
    output.emit(verdicts)


def _source(path: Path, reading: Reading) -> "Corpus | Snapshot":
    from stylome.store.folder import is_library

    if is_library(path):
        from stylome.library import Library

        return Library(path).snapshot()
    return reading.known(path)


def _problems(path: Path, reading: Reading, remedy: str) -> "list[Problem]":
    from stylome.ingest.pan import problems_in

    if problems := problems_in(reading.everything(path)):
        return problems
    raise StylomeError(f"{path} holds no PAN verification problems. {remedy}")


def _hashes(paths: list[Path]) -> dict[str, str]:
    """Of each file named, and of those in a small folder. A verdict holds the hashes of its texts anyway."""
    hashes = {}
    for path in paths[:_MOST_FILES_HASHED]:
        inside = [*islice(path.rglob("[!.]*"), _MOST_FILES_HASHED + 1)] if path.is_dir() else [path]
        for file in sorted(inside) if len(inside) <= _MOST_FILES_HASHED else ():
            with suppress(OSError):
                if file.is_file():
                    with file.open("rb") as content:
                        hashes[str(file)] = hashlib.file_digest(content, "sha256").hexdigest()
    return hashes
