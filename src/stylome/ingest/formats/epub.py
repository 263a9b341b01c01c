"""EPUB books."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote

from lxml.etree import _Element

from stylome.errors import StylomeError
from stylome.ingest.dates import iso_date
from stylome.ingest.decoding import decoded, markup_encoding
from stylome.ingest.document import FORMATTING, Document
from stylome.ingest.formats.office import meant
from stylome.ingest.formats.packages import Package, attribute, first_text
from stylome.ingest.html import html_document
from stylome.ingest.options import Options


def read_epub(file: IO[bytes], options: Options) -> Iterator[Document]:
    with Package(file) as book:
        index = book.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        contents = book.xml(index)
        names = _chapter_names(contents, posixpath.dirname(index))
        encrypted = book.optional_xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if {unquote(reference.get("URI", "")) for reference in encrypted} & set(names):
            raise StylomeError("its chapters are encrypted (DRM). Give a copy without DRM.")
        chapters = [
            html_document(decoded(data, options.encoding or markup_encoding(data)))
            for data in map(book.read, names)
        ]
    dates = (date.text for date in contents.iter("{*}date") if attribute(date, "event") != "modification")
    yield Document(
        "\n\n".join(chapter.text for chapter in chapters if chapter.text),
        " & ".join(_authors(contents)) or None,
        columns={name: sum(chapter.columns[name] for chapter in chapters) for name in FORMATTING}
        | {
            "title": meant(first_text(contents, "title")),
            "date": min(filter(None, map(iso_date, dates)), default=None),
        },
        removed=dict(sum((Counter(chapter.removed) for chapter in chapters), Counter())),
    )


def _chapter_names(contents: _Element, folder: str) -> list[str]:
    items = {item.get("id"): item for item in contents.iterfind(".//{*}item")}
    spine = [
        items[ref.get("idref")] for ref in contents.iterfind(".//{*}itemref") if ref.get("linear") != "no"
    ]
    names = (
        posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in spine
        if "nav" not in item.get("properties", "").split() and "html" in item.get("media-type", "")
    )
    return list(dict.fromkeys(names))


def _authors(contents: _Element) -> list[str]:
    """Creators with the MARC role `aut`, or else the first with none. EPUB 3 puts roles in `meta`."""
    refined = [meta for meta in contents.iter("{*}meta") if meta.get("property") == "role"]
    authors, others = [], []
    for creator in contents.iter("{*}creator"):
        roles = {
            (meta.text or "").strip() for meta in refined if meta.get("refines") == f"#{creator.get('id')}"
        }
        roles |= set((attribute(creator, "role") or "").lower().split())
        if name := meant(first_text(creator, "creator")):
            authors += [name] * ("aut" in roles)
            others += [name] * (not roles)
    return authors or others[:1]
