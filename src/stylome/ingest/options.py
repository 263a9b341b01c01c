"""What the user can say about how sources are read."""

from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

from stylome.errors import StylomeError
from stylome.ingest.formats import FORMATS

_CHOICES = {
    "authors_from": ("names", "folders", "contents"),
    "date_order": ("dmy", "mdy"),
    "input_format": tuple(FORMATS),
}


@dataclass(frozen=True)
class Options:
    """The keywords of `read` and `stream`. None leaves a thing to be worked out."""

    questioned: bool = False
    """Every text must get an answer: none is dropped, and an unreadable file is an error."""
    known: bool = False
    """Leave out the questioned part of a layout that has one, such as PAN's `unknown/`."""
    encoding: str | None = None
    input_format: str | None = None
    text_column: str | None = None
    author_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    metadata: str | PathLike[str] | None = None
    authors_from: str | None = None
    without_speech: bool = False
    keep_duplicates: bool = False
    confined: bool = False
    """For uploads: a table that lists files may not reach outside its own folder."""

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise StylomeError(
                    f"--{name.replace('_', '-')} cannot be {getattr(self, name)!r}. "
                    f"Choose one of: {', '.join(choices)}."
                )
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise StylomeError(
                f"There is no encoding {self.encoding!r}. Try utf-8, utf-16, cp1250, cp1252 or iso-8859-2."
            ) from error

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Options":
        names = [field.name for field in fields(cls)]
        if unknown := keywords.keys() - names:
            raise StylomeError(f"There is no option {min(unknown)!r}. Choose from: {', '.join(names)}.")
        return cls(**keywords)
