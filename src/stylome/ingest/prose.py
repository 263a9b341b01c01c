"""Text gathered from markup: paragraphs, lines, and counts of the formatting that is lost on the way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from stylome.ingest.document import FORMATTING, Document

_SOURCE_BREAK = re.compile(r"(?<![ \t])[ \t]*[\r\n][ \t\r\n]*")
_BLANK_LINES = re.compile(r"\n[ \t\xa0\n]*\n")
_TYPED_LINE = 100


@dataclass
class Prose:
    """Spaces stay as the writer typed them; only the line ends and indents of the markup's source go."""

    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FORMATTING, 0))
    omitted: list[tuple[str, str]] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)
    _lines: list[str] = field(default_factory=list)
    _pieces: list[str] = field(default_factory=list)

    def write(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)

    def end_line(self, even_empty: bool = True) -> None:
        line = _SOURCE_BREAK.sub(" ", "".join(self._pieces)).strip(" \t")
        self._pieces.clear()
        if line or even_empty:
            self._lines.append(line)

    def end_paragraph(self) -> None:
        self.end_line()
        if (paragraph := "\n".join(self._lines).strip("\n")).strip():
            self.paragraphs.append(_BLANK_LINES.sub("\n\n", paragraph))
        self._lines.clear()

    def omit(self, what: str, text: str) -> None:
        self.omitted.append((what, text))
        if self._pieces and self._pieces[-1].endswith(" "):
            self.write("\n")  # The spaces on its two sides become one.

    def document(self, **columns: Any) -> Document:
        self.end_paragraph()
        document = Document("\n\n".join(self.paragraphs), columns=self.counts | columns)
        for what, text in self.omitted:
            document.note_removal(what, text)
        return document


def typed_text(paragraphs: Iterable[str]) -> str:
    """A word processor's paragraphs, empty ones too, as text.

    Verse and pasted plain text have a paragraph for each line, and empty ones between stanzas.
    """
    paragraphs = [paragraph.strip(" \t") for paragraph in paragraphs]
    filled = [paragraph for paragraph in paragraphs if paragraph.strip()]
    are_lines = len(filled) > 3 and sum(len(line) > _TYPED_LINE for line in filled) <= len(filled) // 20
    if are_lines and 2 * sum(line[-1].isalnum() or line[-1] in ",;" for line in filled) > len(filled):
        return _BLANK_LINES.sub("\n\n", "\n".join(paragraphs))
    return "\n\n".join(filled)
