"""stylome profile train, stylome profile predict, stylome profile list"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stylome import progress
from stylome.cli.features import Features
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading
from stylome.errors import StylomeError

if TYPE_CHECKING:
    from stylome.tasks.profile.profiler import Profiler

app = typer.Typer()
profile = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(profile, name="profile", help="Estimate a label, such as machine-written, or learn your own.")

Sources = Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Files, folders or tables.")]


@profile.command()
@with_groups
def train(
    sources: Sources,
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column to learn.")],
    features: Features,
    reading: Reading,
    output: Output,
    out: Annotated[Path | None, typer.Option(metavar="MODEL", help="Where to save the model.")] = None,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="What validation keeps whole; by default the author.")
    ] = None,
) -> None:
    """Learn a label, and measure how well on held-out authors."""
    from stylome.tasks.profile.profiler import Profiler

    model = Profiler(**features.options()).fit(_keeping_copies(reading).known(*sources), label, group)
    if out:
        model.save(out)
    output.emit(model.validation_)
    progress.note(
        f"Model written to {out}" if out else "The model was not saved: add --out MODEL to keep it."
    )


@profile.command()
@with_groups
def predict(
    model: Annotated[
        Path,
        typer.Argument(metavar="MODEL", help="A name from `profile list`, or what `profile train` saved."),
    ],
    sources: Sources,
    reading: Reading,
    output: Output,
    claimed: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="List texts that contradict this declared label.")
    ] = None,
    keep: Annotated[str | None, typer.Option(metavar="LABEL", help="Write its texts to --out.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv, .jsonl, .parquet or folder.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="The probability that a label needs: 0.8.")] = None,
    as_trained: Annotated[
        bool, typer.Option("--as-trained", help="Assume labels as common as in training, not equally.")
    ] = False,
    tagger: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A tagger: for gender, or the one that the model was trained with."
        ),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="FILE", help="The encoder file that the model was trained with.")
    ] = None,
) -> None:
    """Estimate the label of each text, check declared labels, or filter a corpus."""
    from stylome.ingest import writing

    if (keep is None) != (out is None):
        raise StylomeError("--keep and --out go together, as in --keep human --out human.csv.")
    if out:
        writing.writer_for(out)
    profiler = _profiler(model, tagger, encoder)
    profiler.as_trained |= as_trained
    profiler.threshold = profiler.threshold if threshold is None else threshold
    # Checking and filtering are about a corpus, whose file names may give its authors or labels.
    corpus = _keeping_copies(reading).everything(*sources) if claimed or out else reading.questioned(*sources)
    profiles = profiler.profile(corpus, claimed)
    if out:
        writing.save(kept := profiles.keep(corpus, keep), out)
        progress.note(f"{len(kept):,} of {len(corpus):,} documents written to {out}")
    output.emit(profiles)


@profile.command("list")
@with_groups
def list_built_in(output: Output) -> None:
    """Show the built-in profiles, with their languages and error rates."""
    from stylome.tasks.profile.built_in.listing import listing

    output.emit(listing())


def _profiler(model: Path, tagger: str | None, encoder: str | None) -> "Profiler":
    """A saved model goes before a built-in profile of the same name."""
    from stylome.saving import is_model, load
    from stylome.tasks.profile.built_in.listing import KINDS
    from stylome.tasks.profile.profiler import Profiler

    if str(model) in KINDS and not is_model(model):
        if encoder:
            raise StylomeError(f"The profile {model} uses the built-in encoder. Leave out --encoder.")
        return Profiler.built_in(str(model), tagger=tagger)
    if not os.path.exists(model):  # noqa: PTH110 - Path.exists raises for an overlong name.
        raise StylomeError(
            f"{model} is neither a file nor a built-in profile. "
            f"Give a saved model, or one of: {', '.join(KINDS)}."
        )
    if not isinstance(profiler := load(model, tagger=tagger, encoder=encoder), Profiler):
        raise StylomeError(f"{model} is not a profile model. Make one with `stylome profile train`.")
    return profiler


def _keeping_copies(reading: Reading) -> Reading:
    """Near duplicates can differ in their labels, as two translations of one text do."""
    return replace(reading, keep_duplicates=True)
