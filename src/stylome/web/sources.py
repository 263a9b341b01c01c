"""The ways in which a request gives texts: in itself, as an upload, or as a library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from stylome import progress
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.ingest.batches import corpus_of
from stylome.ingest.dates import iso_date
from stylome.ingest.document import Document
from stylome.library import Library
from stylome.store.snapshot import Snapshot
from stylome.web.forms import Name, Strict
from stylome.web.libraries import Libraries
from stylome.web.uploads import Role


class Text(Strict):
    text: str
    id: Name | None = Field(default=None, description="By default its number in the list, from 1.")
    author: Name | None = None
    date: Name | None = Field(default=None, description="As in 2024-03-01.")
    work: Name | None = Field(default=None, description="Texts from one work are held out together.")
    label: Name | None = Field(default=None, description="For a profile.")


class FromUpload(Strict):
    upload: str = Field(description="The id of an upload.")


class FromLibrary(Strict):
    library: str = Field(description="The name of a library.")


def _form_of(source: Any) -> str | None:
    if isinstance(source, dict):
        return next((f"<{key}>" for key in ("upload", "library") if key in source), None)
    return "<text>" if isinstance(source, str) else "<texts>" if isinstance(source, list) else None


Listed = Annotated[
    Annotated[str, Tag("<text>")] | Annotated[Text, Tag("<fields>")],
    Discriminator(lambda one: "<text>" if isinstance(one, str) else "<fields>"),
]
Source = Annotated[
    Annotated[str, Tag("<text>")]
    | Annotated[list[Listed], Tag("<texts>")]
    | Annotated[FromUpload, Tag("<upload>")]
    | Annotated[FromLibrary, Tag("<library>")],
    Discriminator(
        _form_of,
        custom_error_type="source",
        custom_error_message='Give a text, a list of texts, {"upload": ID} or {"library": NAME}',
    ),
]


def cleaned(texts: Sequence[str | Text], keep_all: bool) -> Corpus:
    """As the same texts would be read from files. Without `keep_all`, empty texts and duplicates go."""
    documents = []
    for number, given in enumerate(texts, 1):
        one = Text(text=given) if isinstance(given, str) else given
        columns = one.model_dump(include={"work", "label"}, exclude_none=True)
        if one.date:
            columns["date"] = iso_date(one.date)
            if not columns["date"]:
                raise StylomeError(
                    f"Text {one.id or number} has the date {one.date!r}. Write it as 2024-03-01."
                )
        documents.append(Document(one.text, one.author, one.id or str(number), columns))
    return corpus_of(documents, questioned=keep_all)


@dataclass(frozen=True)
class Holdings:
    """What an analysis reads from. `uploaded` is by an upload's id and the role that it was read in.

    `folder` is a job's own, with any files that came with it.
    """

    uploaded: Mapping[tuple[str, Role], Corpus]
    libraries: Libraries
    folder: Path = Path()

    def library(self, source: Source | None) -> Library | None:
        return self.libraries.get(source.library) if isinstance(source, FromLibrary) else None

    def corpus(self, source: Source, role: Role, keep_all: bool = False) -> Corpus:
        if isinstance(source, FromLibrary):
            store = self.libraries.get(source.library).snapshot()
            corpus = store.documents(store.authors)
        elif isinstance(source, FromUpload):
            corpus = self.uploaded[source.upload, role]
        else:
            corpus = cleaned(
                [source] if isinstance(source, str) else source,
                keep_all or role in ("questioned", "labelled"),
            )
        skipped = [notice.message for notice in corpus.notices if notice.kind != "removed"]
        if not len(corpus):
            which = "" if role == "all" else f"{role} "
            raise StylomeError(" ".join([f"There are no {which}texts. Give at least one.", *skipped[:3]]))
        for message in skipped:
            progress.note(message)
        return corpus

    def population(self, source: Source) -> Corpus | Snapshot:
        """A library is left on disk, for the task to read no more than it needs."""
        library = self.library(source)
        return self.corpus(source, "known") if library is None else library.snapshot()

    def unless_library(self, source: Source | None, role: Role) -> Corpus | None:
        """For a check, which must be quick: a library is opened but not read."""
        return self.optional(source, role) if self.library(source) is None else None

    def authors(self, source: Source, role: Role) -> Sequence[str | None]:
        library = self.library(source)
        return self.corpus(source, role).authors if library is None else library.authors

    def optional(self, source: Source | None, role: Role) -> Corpus | None:
        return None if source is None else self.corpus(source, role)
