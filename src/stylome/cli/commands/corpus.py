"""stylome corpus"""

from pathlib import Path
from typing import Annotated

import typer

from stylome import progress
from stylome.cli.groups import with_groups
from stylome.cli.output import Format, Output
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def corpus(
    sources: Annotated[list[Path], typer.Argument(help="Files, folders or archives; - is standard input.")],
    reading: Reading,
    output: Output,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save as .parquet, .jsonl, .csv or a stylo folder.")
    ] = None,
) -> None:
    """Read and clean sources; show what they hold and what would mislead."""
    from stylome.ingest.reading import stream
    from stylome.ingest.writing import save
    from stylome.tasks.survey import Surveyor

    is_data = output.format is not Format.table
    surveyor = Surveyor(keep_documents=is_data)
    batches = map(surveyor.add, stream(*sources, **reading.options()))
    if out:
        save(batches, out)
        progress.note(f"Corpus written to {out}")
    for _ in batches:
        pass
    survey = surveyor.survey()
    for message in [notice.message for notice in survey.notices] + survey.warnings if is_data else ():
        progress.note(message)
    output.emit(survey)
