"""stylome verify"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stylome import progress
from stylome.cli.features import Features
from stylome.cli.groups import option, with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading, file_hashes
from stylome.corpus import Corpus
from stylome.errors import StylomeError

if TYPE_CHECKING:
    from stylome.ingest.pan import Problem
    from stylome.store.snapshot import Snapshot
    from stylome.tasks.verify.verdict import Verdicts

_MOST_FILES_HASHED = 100

app = typer.Typer()


@app.command()
@with_groups
def verify(
    known: Annotated[Path, typer.Argument(help="The suspects' texts, a library or PAN's folders.")],
    reading: Reading,
    features: Features,
    output: Output,
    questioned: Annotated[list[Path] | None, typer.Argument(help="The texts in question.")] = None,
    reference: Annotated[Path | None, option("CORPUS", "Texts of the same kind by other people.")] = None,
    author: Annotated[str | None, option("NAME", "The suspect in KNOWN; the rest is the reference.")] = None,
    one_author: Annotated[bool, typer.Option("--one-author", help="One person wrote all of KNOWN.")] = False,
    claimed: Annotated[
        str | None,
        option("COLUMN", "Check each text against the author named there, or by folders or names."),
    ] = None,
    method: Annotated[
        str, option("NAME", "fused, single, double, impostors, whitened or lambdag.")
    ] = "fused",
    calibrate: Annotated[Path | None, option("FOLDER", "PAN problems with truth.txt to learn from.")] = None,
    answers: Annotated[Path | None, option("FILE", "Also write PAN's answer file.")] = None,
    seed: Annotated[int, option("N", "Decides the samples drawn from the reference.")] = 0,
) -> None:
    """Did this person write this? A likelihood ratio, with its evidence."""
    from stylome.saving import replacing
    from stylome.tasks.verify.claims import verify_claim, verify_claimed, verify_problems

    if author and one_author:
        raise StylomeError("--author picks one of several authors, and --one-author denies them. Give one.")
    if claimed and (author or one_author or not questioned):
        raise StylomeError(
            "--claimed takes each questioned text's suspect from that text. Name the questioned texts, and "
            "leave out --author and --one-author."
        )
    options = {"method": method, "seed": seed, **features.options()}
    population = _source(reference, reading) if reference else None
    labelled = _problems(calibrate, reading, "Give --calibrate a folder of them.") if calibrate else []
    if questioned and claimed:
        source, asked = _source(known, reading), reading.questioned(*questioned)
        verdicts: Verdicts = verify_claimed(source, asked, claimed, population, labelled, **options)
    elif questioned:
        source = _source(known, reading)
        if one_author and isinstance(source, Corpus):
            source = replace(source, authors=[None] * len(source))
        verdicts = verify_claim(
            source, author, reading.questioned(*questioned), population, labelled, **options
        )
    else:
        problems = _problems(known, reading, "Name the questioned text after it.")
        verdicts = verify_problems(problems, population, labelled, **options)
    paths = [known, *(questioned or []), reference, calibrate]
    hashes = file_hashes(paths, _MOST_FILES_HASHED)
    for verdict in verdicts:
        verdict.settings["file_sha256"] = hashes
    if output.is_kept and (materials := next((one.materials for one in verdicts if one.materials), None)):
        materials.hashes = file_hashes(paths)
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
