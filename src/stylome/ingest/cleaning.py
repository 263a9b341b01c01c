"""What is not the writer's own, taken out of a text."""

import re
from itertools import chain

from stylome.ingest.document import Document
from stylome.ingest.options import Options
from stylome.ingest.replies import strip_replies
from stylome.ingest.signatures import is_byline
from stylome.text.normal import normalized
from stylome.text.speech import quoted_spans

_GUTENBERG_START = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*? ?THE SMALL PRINT.*"
)
_GUTENBERG_END = re.compile(
    r"^(?:\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)", re.MULTILINE
)
_GUTENBERG_CREDIT = re.compile(
    r"\s*(?:Produced|E-?text prepared|Transcribed) (?:by|from) (?:.+\n){1,8}?\s*\n"
)
_GUTENBERG_FIELD = re.compile(r"^(Author|Title): (.+)", re.MULTILINE)
_WRAPPERS = "Project Gutenberg wrappers"
_MARKUP = re.compile(r"\s*<(?:p|div|html|h[1-6]|blockquote|!doctype html)[\s>]", re.IGNORECASE)
_GAPS = re.compile(r"\n{3,}")


def clean(document: Document, options: Options) -> None:
    if document.columns.get("conllu"):  # Its tags must keep lining up with its text.
        return
    if document.text.rstrip().endswith(">") and _MARKUP.match(document.text):
        _strip_markup(document)
    if lost := document.text.count("\ufffd") + (document.author or "").count("\ufffd"):
        document.doubt = document.doubt or (
            f"{lost:,} of its characters could not be decoded. If it is not just damaged, give --encoding."
        )
    if "\r" in document.text:
        document.text = document.text.replace("\r\n", "\n").replace("\r", "\n")
    if "Gutenberg" in document.text or "GUTENBERG" in document.text:
        _strip_gutenberg(document)
    if "\n" in document.text.strip():
        strip_replies(document)
        _strip_bylines(document)
    document.text = normalized(document.text)
    if options.without_speech:
        _strip_speech(document)


def _strip_markup(document: Document) -> None:
    """Exports of blogs and forums keep HTML in their cells."""
    from stylome.ingest.html import html_document

    extracted = html_document(document.text)
    document.text, document.columns = extracted.text, extracted.columns | document.columns
    document.removed |= extracted.removed


def _strip_gutenberg(document: Document) -> None:
    """One file may hold several books, each in its wrapper."""
    header, *books = _GUTENBERG_START.split(document.text)
    if books:
        stated = dict(_GUTENBERG_FIELD.findall(header))
        document.author = document.author or stated.get("Author", "").strip() or None
        document.columns["title"] = stated.get("Title", "").strip() or document.columns.get("title")
        document.note_removal(_WRAPPERS, header)
    own = []
    for book in books or [header]:
        credit, closing = books and _GUTENBERG_CREDIT.match(book), _GUTENBERG_END.search(book)
        start, end = credit.end() if credit else 0, closing.start() if closing else len(book)
        document.note_removal(_WRAPPERS, f"{book[:start]} {book[end:]}")
        own.append(book[start:end].strip("\n"))
    document.text = "\n\n".join(own)


def _strip_bylines(document: Document) -> None:
    """A line near the top, or the last, that only says who wrote the text."""
    lines = document.text.strip().split("\n")
    filled = [at for at, line in enumerate(lines[:12]) if line.strip()][:3]
    found = [at for at in {*filled, len(lines) - 1} if is_byline(lines, at, document.author)]
    if found and len(found) < sum(map(bool, lines)):
        document.note_removal("bylines", " ".join(lines[at] for at in found))
        document.text = _GAPS.sub("\n\n", "\n".join(line for at, line in enumerate(lines) if at not in found))


def _strip_speech(document: Document) -> None:
    cuts = [0, *chain.from_iterable(quoted_spans(document.text)), len(document.text)]
    narration = (
        document.text[start:end].strip(" ") for start, end in zip(cuts[::2], cuts[1::2], strict=True)
    )
    text = "".join(" " * (part[0] not in ",.;:!?") + part for part in narration if part)
    text = _GAPS.sub("\n\n", "\n".join(map(str.strip, text.split("\n")))).strip()
    document.count_removal("quoted speech", len(document.text.split()) - len(text.split()))
    document.text = text
