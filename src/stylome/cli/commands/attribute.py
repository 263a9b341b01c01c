"""`stylome attribute`: which of these people wrote it, if any."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import stylome
from stylome import progress
from stylome.cli.commands.library import Scheduler
from stylome.cli.features import Features, saved_model
from stylome.cli.groups import with_groups
from stylome.cli.methods import METHOD_HELP, Classic, frequencies_in
from stylome.cli.output import Format, Output
from stylome.cli.sources import Reading, file_hashes
from stylome.cli.terminal import show
from stylome.corpus import Corpus, joined
from stylome.errors import StylomeError

if TYPE_CHECKING:
    from stylome.tasks.attribute.answer import Answers
    from stylome.tasks.attribute.batches import Ask

_FEW = 100

app = typer.Typer()


@dataclass
class Deciding:
    closed: Annotated[bool, typer.Option("--closed", help="Assert that the author is a candidate.")] = False
    prior_other: Annotated[
        float, typer.Option(metavar="P", help="The chance beforehand of someone else.")
    ] = 0.5
    threshold: Annotated[float, typer.Option(metavar="P", help="The probability that a name needs.")] = 0.8


@app.command()
@with_groups
def attribute(
    known: Annotated[Path, typer.Argument(metavar="KNOWN", help="A corpus, a library or a saved model.")],
    questioned: Annotated[
        list[Path], typer.Argument(metavar="QUESTIONED...", help="Files, folders or - for stdin.")
    ],
    output: Output,
    deciding: Deciding,
    features: Features,
    reading: Reading,
    classic: Classic,
    reference: Annotated[
        Path | None, typer.Option(metavar="CORPUS", help="A population of outsiders.")
    ] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help=METHOD_HELP)] = "default",
    per: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Join the texts of each value, such as an account.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many candidates to list.")] = 10,
    evidence: Annotated[bool, typer.Option(help="Work out the evidence for each answer.")] = True,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the model, to use as KNOWN.")
    ] = None,
    events: Annotated[
        bool, typer.Option("--events", help="Ask a library of events about rows of them.")
    ] = False,
    scheduler: Scheduler = None,
) -> None:
    """Name the author of each questioned text, or say that it is none of the candidates."""
    from stylome.store.folder import is_library
    from stylome.tasks.attribute.batches import WHY_JOIN, answers_per, column_to_join
    from stylome.tasks.classic.methods import check_reads
    from stylome.tasks.classic.ranges import is_range
    from stylome.tasks.names import values_of

    method = method.strip().lower()
    if (events or scheduler) and not is_library(known):
        raise StylomeError(
            f"{known} is not a library, which --events and --scheduler need. See `stylome library add`."
        )
    if events and per:
        raise StylomeError("Events are already joined by actor. Leave out --per, or give --author-column.")
    if events:
        columns = {name: getattr(reading, name) for name in ("encoding", "author_column", "text_column")}
        output.emit(
            stylome.Library(known).attribute_events(
                *questioned, top=top, evidence=evidence, **vars(deciding), **columns
            )
        )
        return
    if method == "default" and (given := classic.options()):
        raise StylomeError(f"--{min(given)} belongs to a classic method. Choose one with --method.")
    if save and (method != "default" or is_library(known)):
        raise StylomeError("--save keeps the default method's model of a corpus. A library needs no saving.")

    # The first questioned texts are read before any fitting, so that a mistyped name fails at once.
    tabled = frequencies_in(*questioned)
    batches = iter([tabled] if tabled else reading.stream(*questioned, questioned=True))
    first = next(batches)
    options = (
        vars(deciding) | features.options() | {"reference": reading.known(reference) if reference else None}
    )
    if tabled and method == "default":
        check_reads(stylome.Attributor(), tabled)
    if per and (classic.sample or any(map(is_range, classic.options().values()))):
        raise StylomeError("--per gives one answer an account. Leave out --sample and ranges.")
    if tabled and per:
        raise StylomeError("A frequency table has no texts to join. Leave out --per, or give the texts.")
    if not per and (column := column_to_join(first)):
        progress.note(f"{WHY_JOIN} To join them, add --per {reading.author_column or column}.")
    if per and per.strip().casefold() == (reading.author_column or "").strip().casefold():
        per = "author"  # As reading has renamed it.
    # An account's posts may lie anywhere in the stream, and a report shows the whole.
    is_whole = per or output.is_kept
    head = [first, *islice(batches, None if is_whole else len(first) <= _FEW)]
    is_streamed = not is_whole and (len(head) > 1 or len(first) > _FEW)
    asked, batches = first if is_streamed else joined(head), chain(head, batches)
    if per:
        values_of(asked, per)
    ask = partial(_asker(known, method, reading, classic, options, save, scheduler), top=top)
    if is_streamed:
        _stream(partial(ask, evidence=evidence and output.format is Format.json), batches, output)
        return
    ask = partial(ask, evidence=evidence)
    answers = answers_per(ask, asked, per) if per else ask(asked)
    if output.is_kept and answers and (materials := answers[0].materials):
        materials.hashes = file_hashes([known, *questioned, reference])
    output.emit(answers)


def _stream(ask: "Ask", corpora: Iterable[Corpus], output: Output) -> None:
    """Each part is written and forgotten, so that a long stream does not fill the memory."""
    from stylome.tasks.attribute.batches import streamed

    if output.format is not Format.table:
        output.stream(streamed(ask, corpora))
        return
    named = asked = 0
    for answers in streamed(ask, corpora):
        show([answers.overview()])
        closing = [answers.headline(named, asked), *answers.assumption()]
        texts = [one for one in answers if not one.is_variant]
        named, asked = named + sum(one.author is not None for one in texts), asked + len(texts)
    show(closing)


def _asker(
    known: Path,
    method: str,
    reading: Reading,
    classic: Classic,
    options: dict[str, Any],
    save: Path | None,
    scheduler: str | None,
) -> Callable[..., "Answers"]:
    from stylome.saving import is_model
    from stylome.store.folder import is_library
    from stylome.tasks.classic.methods import check_reads

    if is_model(known):
        return _saved(known, method, options).attribute
    if is_library(known):
        library = stylome.Library(known, scheduler=scheduler)
        if method == "default":
            return partial(library.attribute, **options)
        corpus: Corpus = library.snapshot().documents(library.authors)
    else:
        corpus = frequencies_in(known) or reading.known(known)
    classic.save(corpus)
    if method != "default":
        from stylome.tasks.attribute.classics import ClassicAttributor

        return ClassicAttributor(method, classic.options(), **options).fit(corpus).attribute
    check_reads(model := stylome.Attributor(**options), corpus)
    model.fit(corpus)
    if save:
        model.save(save)
    return model.attribute


def _saved(path: Path, method: str, options: dict[str, Any]) -> Any:
    model = saved_model(path, options)
    if not isinstance(model, stylome.Attributor):
        raise StylomeError(
            f"{path} holds a {type(model).__name__}. Give a model saved by `attribute --save`."
        )
    terms = {name: options.pop(name) for name in vars(Deciding())}
    if method != "default" or any(options.values()):
        raise StylomeError(
            f"The method, features and reference of {path} were fixed when it was saved. Leave them out."
        )
    return model.set_params(**terms)
