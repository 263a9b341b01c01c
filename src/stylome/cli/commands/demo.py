"""`stylome demo`: the main job, with nothing to prepare."""

import typer

from stylome import progress
from stylome.cli.groups import with_groups
from stylome.cli.output import Output

app = typer.Typer()


@app.command()
@with_groups
def demo(output: Output) -> None:
    """Attribute two State of the Union addresses: one by a candidate, one by an outsider."""
    from stylome import demo

    answers = demo.run()
    progress.note(demo.INTRODUCTION)
    output.emit(answers)
