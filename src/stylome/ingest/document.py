"""One text on its way from a file into a corpus."""

from dataclasses import dataclass, field
from typing import Any

FORMATTING = ("bold", "italic", "links", "lists", "headings")
COLUMNS = ("title", "date", "language", "source", *FORMATTING)


@dataclass(slots=True)
class Document:
    text: str
    author: str | None = None
    id: str = ""
    columns: dict[str, Any] = field(default_factory=dict)
    """Any of COLUMNS, `work`, `group`, and the user's own."""
    removed: dict[str, int] = field(default_factory=dict)
    """Words taken out of the text, by what they were."""
    place: int | None = None
    """Its row, message or piece, in a file of many."""
    table: str | None = None
    """The file of many texts that gave it its id."""
    saved_by: str | None = None
    """The name in a file's properties: often a typist's or a computer's, so any other author wins."""
    is_author_final: bool = False
    """A chat names each sender, or says that nobody is known, so the file's path has no say."""
    questioned: bool = False
    fault: str | None = None
    """Why this row or message could not be read; the others in its file still can."""
    doubt: str | None = None
    """Something unclear that the user should hear of."""

    @property
    def label(self) -> str:
        """What a message calls it. A table's own id says nothing of the file."""
        return f"{self.id} in {self.table}" if self.table else self.id

    def note_removal(self, what: str, text: str) -> None:
        self.count_removal(what, len(text.split()))

    def count_removal(self, what: str, words: int) -> None:
        if words > 0:
            self.removed[what] = self.removed.get(what, 0) + words
