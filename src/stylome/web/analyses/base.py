"""What the requests share: their kinds of field, and the choice of features."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, ClassVar

from pydantic import Field

from stylome.corpus import Corpus, author_name
from stylome.errors import StylomeError
from stylome.results import Result, counted
from stylome.tasks.paragraphs import only_document
from stylome.web.forms import Control, Name, Strict, controls
from stylome.web.limits import Refusal, at_field
from stylome.web.sources import Holdings, Source
from stylome.web.uploads import Role

LAST = {"last": True}


def given(title: str, help: str, role: Role, slot: str, required: bool = True, **hints: bool) -> Any:
    """Forms share the texts of one `slot`, which `run` must read in this `role`.

    The box may ask for `authors`, need every text `named`, take a `library`, or offer the `demo`.
    """
    form: dict[str, Any] = {"x-form": {"role": role, "slot": slot, **hints}}
    return Field(... if required else None, title=title, description=help, json_schema_extra=form)


def corpus(title: str, help: str, role: Role = "all") -> Any:
    return given(title, help, role, "corpus", authors=True, named=role == "known", library=True, demo=True)


def reference(help: str) -> Any:
    return given("Reference", help, "known", "reference", required=False, authors=True, library=True)


def option(
    default: Any, title: str, help: str = "", hints: dict[str, Any] | None = None, **checks: Any
) -> Any:
    """By its `hints`, a form shows it `first`, above the texts; `last`; or not at all, if it is `hidden`."""
    form: dict[str, Any] = {"x-form": hints or {}}
    return Field(default, title=title, description=help, json_schema_extra=form, **checks)


@dataclass(frozen=True)
class Command:
    """The command that does the same, for a case record. Fields other than `operands` are its options.

    It takes a library for the fields in `libraries`, and nothing else if it `needs_library`.
    """

    name: str
    operands: tuple[str, ...]
    libraries: tuple[str, ...] = ()
    needs_library: bool = False


class Analysis(Strict):
    title: ClassVar[str]
    question: ClassVar[str]
    command: ClassVar[Command | None] = None

    @abstractmethod
    def run(self, held: Holdings) -> Result: ...

    @property
    def destination(self) -> str | None:
        """The library that it adds texts to."""
        return None

    @property
    def options(self) -> dict[str, Any]:
        """The fields that have a value, other than texts."""
        names = {control.name for control in controls(type(self)) if control.kind != "texts"}
        return self.model_dump(include=names, exclude_none=True)

    def command_options(self) -> dict[str, Any]:
        """Those that differ from the defaults, as the command takes them. A list goes in a file."""
        return self.model_dump(include=set(self.options), exclude_defaults=True)

    def sources(self) -> Iterator[tuple[Control, Source]]:
        for control in controls(type(self)):
            if control.kind == "texts" and (source := getattr(self, control.name)) is not None:
                yield control, source

    def check(self, held: Holdings) -> None:
        """Refuse, with the field at fault, what can be seen to be wrong without running."""
        for control, source in self.sources():
            with at_field(control.name):
                texts = held.unless_library(source, control.hints["role"])
            if texts and control.hints.get("named") and None in texts.authors:
                count, first = texts.authors.count(None), texts.ids[texts.authors.index(None)]
                which = first if count == 1 else f"{counted(count, 'text')}, such as {first}"
                raise Refusal(400, f"There is no author for {which}. Give each text one.", control.name)


def check_author(author: str | None, authors: Iterable[str | None], field: str = "author") -> None:
    names = sorted(filter(None, set(authors)))
    if author and author_name(author) not in names:
        near = get_close_matches(author, names, 1)
        remedy = f"Did you mean {near[0]}?" if near else "Give one of their authors, or none."
        raise Refusal(400, f"None of the texts is by {author!r}. {remedy}", field)


def check_one_document(held: Holdings, source: Source, field: str, role: Role = "questioned") -> None:
    with at_field(field):
        only_document(held.corpus(source, role))


def check_columns(texts: Corpus | None, **columns: str | None) -> None:
    """`columns` has the column that each field names."""
    for field, column in columns.items():
        if texts and column:
            with at_field(field):
                texts.column(column)


class Featured(Analysis):
    """There is no `tagger` here, since that names a file. A language brings its installed tagger."""

    language: Name | None = option(
        None, "Language", "A code such as cs, to use its dictionary and tagger.", LAST
    )
    style_only: bool = option(False, "Style only", "Leave out the features that follow the topic.", LAST)
    file_habits: bool = option(False, "File habits", "Also use formatting, quote marks and times.", LAST)

    @property
    def features(self) -> dict[str, Any]:
        return self.model_dump(include=set(Featured.model_fields))


class Describing(Featured):
    file_habits: bool = option(True, "File habits", "Also use formatting, quote marks and times.", LAST)

    def command_options(self) -> dict[str, Any]:
        if not self.file_habits:
            raise StylomeError("A record of this analysis needs “File habits”. Tick it, and run it again.")
        return super().command_options()
