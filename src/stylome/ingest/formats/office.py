"""What the readers of word processors' files share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from stylome.ingest.document import FORMATTING, Document
from stylome.ingest.prose import typed_text

_QUOTATION = re.compile(r"quot|block text|cit[aá]", re.IGNORECASE)
_FURNITURE = re.compile(r"toc\b|contents|author|signature|source code", re.IGNORECASE)
_HEADING = re.compile(r"heading|title", re.IGNORECASE)
_NOBODY = re.compile(
    r"python-docx|user|admin|administrator|owner|un-named|untitled|uživatel|usuário"
    r"|(?:unknown|anonymous|no) (?:author|title)|author(?: unknown)?|unknown|anonymous"
    r"|neznámý|desconhecido|unbekannt|inconnu\(?e?|desconocido"
)


@dataclass
class Paragraph:
    style: str
    is_listed: bool
    links: int
    runs: list[tuple[str, set[str]]] = field(default_factory=list)
    """Stretches of text, each with which of bold and italic it is."""


def office_document(paragraphs: Iterable[Paragraph]) -> Document:
    document = Document("", columns=dict.fromkeys(FORMATTING, 0))
    counts, texts, was_listed = document.columns, [], False
    for paragraph in paragraphs:
        text = "".join(run for run, _ in paragraph.runs)
        if _QUOTATION.search(paragraph.style):
            document.note_removal("block quotations", text)
        elif _FURNITURE.match(paragraph.style):
            document.note_removal("boilerplate", text)
        else:
            texts.append(text)
            counts["headings"] += bool(text and _HEADING.search(paragraph.style))
            counts["links"] += paragraph.links
            counts["lists"] += paragraph.is_listed and not was_listed
            was_listed = paragraph.is_listed
            # Editing splits one bold phrase into many runs.
            for face in ("bold", "italic"):
                counts[face] += sum(
                    on for on, _ in groupby(face in faces for run, faces in paragraph.runs if run)
                )
    document.text = typed_text(texts)
    return document


def meant(name: str | None) -> str | None:
    """A name or title in a file's properties, unless a program put it there."""
    return (
        None if not name or _NOBODY.fullmatch(name.lower().strip("() ")) or name.endswith(" User") else name
    )
