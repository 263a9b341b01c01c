"""Markdown."""

import re
from collections.abc import Iterator
from typing import IO

from stylome.ingest.dates import iso_date
from stylome.ingest.decoding import decoded, whole
from stylome.ingest.document import Document
from stylome.ingest.html import html_document
from stylome.ingest.options import Options

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n((?:[\w-]+[ \t]*[:=].*\n)(?:.*\n){0,100}?)(?:\1|\.\.\.)\s*\n"
)
_FIELD = re.compile(r"^(author|title|date)[ \t]*[:=](.*)", re.IGNORECASE | re.MULTILINE)


def read_markdown(file: IO[bytes], options: Options) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    text, stated = re.sub(r"\r\n?", "\n", decoded(whole(file), options.encoding)), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        stated = {name.lower(): value.strip(" \t\"'[]") or None for name, value in _FIELD.findall(front[2])}
    # Line ends stay, as in plain text, so that verse keeps its lines; an indented paragraph is not code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    document = html_document(parser.render(text))
    document.author = stated.get("author")
    document.columns |= {
        "title": stated.get("title"),
        "date": iso_date(stated.get("date"), options.date_order),
    }
    yield document
