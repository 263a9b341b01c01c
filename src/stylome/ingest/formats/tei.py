"""TEI, and other XML."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from typing import IO

from lxml.etree import _Element

from stylome.ingest.dates import iso_date
from stylome.ingest.decoding import decoded, markup_encoding, whole
from stylome.ingest.document import Document
from stylome.ingest.formats.odt import flat_document
from stylome.ingest.formats.packages import first_text, local_name, parse_xml
from stylome.ingest.formats.pages import read_html
from stylome.ingest.options import Options
from stylome.ingest.prose import Prose

_BLOCKS = frozenset(
    "p ab lg div div1 div2 div3 div4 div5 div6 div7 head sp u list table opener closer dateline salute "
    "postscript argument trailer body para".split()
)
_LINES = frozenset({"l", "item", "row"})
_UNSEEN = frozenset({"teiHeader", "rdg", "del", "gap"})
_EDITORS = frozenset({"corr", "reg", "expan"})
_OMITTED = {
    **dict.fromkeys(("quote", "cit", "epigraph", "blockquote"), "block quotations"),
    **dict.fromkeys(("byline", "docAuthor", "signed"), "bylines"),
    **dict.fromkeys(("front", "back", "note", "figure", "speaker", "castList"), "notes and front matter"),
    "stage": "stage directions",
    "fw": "running heads",
}
_SPEECH = dict.fromkeys(("q", "said"), "quoted speech")
_COUNTED = {"head": "headings", "list": "lists", "ref": "links", "emph": "italic"}
_FIELDS = ("author", "title", "date")
_DATES = (
    "{*}teiHeader//{*}creation//{*}date",
    "{*}teiHeader//{*}origDate",
    "{*}teiHeader//{*}correspAction[@type='sent']/{*}date",
    *(
        f"{{*}}{part}//{{*}}{tag}[@type='{kind}']"
        for kind in ("written", "creation", "premiere", "print")
        for part, tag in (("standOff", "event"), ("teiHeader", "date"))
    ),
    "{*}teiHeader//{*}sourceDesc//{*}date",
    "{*}text/{*}front//{*}docDate",
    "{*}teiHeader/{*}fileDesc/{*}publicationStmt//{*}date",
)
_WHEN = ("when", "when-iso", "notBefore", "from", "notAfter", "to")
_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;)(\w+);")
_WORD_CUT = re.compile(r"(?:(?<!\s)\s+)?(<(?:lb|pb|cb)\b[^<>]*\bbreak=[\"']no[\"'][^<>]*>)\s*")


def read_xml(file: IO[bytes], options: Options) -> Iterator[Document]:
    data = whole(file)
    markup = _WORD_CUT.sub(r"\1", decoded(data, options.encoding or markup_encoding(data)).lstrip())
    root = parse_xml(_without_named_characters(markup).encode(), "utf-8")
    if local_name(root) == "html":
        yield from read_html(file, options)
        return
    if flat := flat_document(root):
        yield flat
        return
    works = list(root.iter("{*}TEI", "{*}TEI.2"))
    documents = [_tei(work, options) for work in works] or [_other(part, options) for part in _records(root)]
    for number, document in enumerate(documents, 1):
        document.place = number if len(documents) > 1 else None
        yield document


def _without_named_characters(markup: str) -> str:
    """Older editions leave `&eacute;` to a DTD, which is never fetched."""
    known = name2codepoint.keys() - set(re.findall(r"<!ENTITY\s+(\w+)", markup))
    return _ENTITY.sub(lambda name: chr(name2codepoint[name[1]]) if name[1] in known else name[0], markup)


def _tei(work: _Element, options: Options) -> Document:
    prose = Prose()
    for text in work.iterfind("{*}text"):
        _write(text, prose, _OMITTED | _SPEECH if options.without_speech else _OMITTED)
    statement = work.find("{*}teiHeader//{*}titleStmt")
    document = prose.document(title=first_text(statement, "title"), date=_date_of_writing(work))
    if (author := work.find("{*}teiHeader//{*}author")) is not None:
        for identifier in author.iter("{*}idno"):
            identifier.clear(keep_tail=True)
        document.author = " ".join(" ".join(author.itertext()).split()).replace(" ,", ",")
    return document


def _date_of_writing(work: _Element) -> str | None:
    """Or the nearest thing to it. Of several dates of one kind, the earliest."""
    for path in _DATES:
        elements = (element for element in work.iterfind(path) if not _is_digital(element))
        written = (next(filter(None, map(element.get, _WHEN)), element.text) for element in elements)
        if dates := list(filter(None, map(iso_date, written))):
            return min(dates)
    return None


def _is_digital(date: _Element) -> bool:
    """The nearest source counts: DraCor puts the printed one inside the digital one."""
    source = next(date.iterancestors("{*}bibl", "{*}biblStruct", "{*}biblFull"), date)
    return "digital" in source.get("type", "").lower()


def _records(root: _Element) -> list[_Element]:
    """The sibling elements that each name an author, or else the whole file."""
    named = root.xpath("//*[@author or *[local-name()='author']]")
    return named if len(named) > 1 and len({element.getparent() for element in named}) == 1 else [root]


def _other(element: _Element, options: Options) -> Document:
    stated = {field: element.get(field) or first_text(element, field) for field in _FIELDS}
    for field in list(element.iterdescendants(*(f"{{*}}{name}" for name in _FIELDS))):
        if not _has_own_text(field.getparent()):
            field.clear(keep_tail=True)
    prose = Prose()
    _write(element, prose, _OMITTED, by_shape=True)
    document = prose.document(title=stated["title"], date=iso_date(stated["date"], options.date_order))
    document.author = stated["author"]
    return document


def _has_own_text(element: _Element) -> bool:
    return any((text or "").strip() for text in (element.text, *(child.tail for child in element)))


def _write(element: _Element, prose: Prose, omitted: dict[str, str], by_shape: bool = False) -> None:
    """`by_shape` is for unknown tags: the children of an element with no text of its own are paragraphs."""
    holds_blocks = by_shape and not _has_own_text(element)
    is_choice = local_name(element) == "choice"
    _write_text(None if is_choice else element.text, prose, keep_lines=by_shape and not len(element))
    for child in element:
        tag = local_name(child)
        if tag in omitted:
            prose.omit(omitted[tag], " ".join(child.itertext()))
        elif tag in ("lb", "cell") and child.get("break") != "no" and not len(child) and not child.text:
            prose.write("\n")
        elif tag not in _UNSEEN and not (is_choice and tag in _EDITORS):
            _count(child, tag, prose)
            _separate(tag, holds_blocks, prose)
            _write(child, prose, omitted, by_shape)
            _separate(tag, holds_blocks, prose)
        prose.write(None if is_choice else child.tail)


def _write_text(text: str | None, prose: Prose, keep_lines: bool) -> None:
    first, *others = (text or "").split("\n") if keep_lines else [text]
    prose.write(first)
    for line in others:
        prose.end_line()
        prose.write(line)


def _separate(tag: str, is_block: bool, prose: Prose) -> None:
    if tag in _LINES:
        prose.end_line(even_empty=False)
    elif is_block or tag in _BLOCKS:
        prose.end_paragraph()
    elif tag in ("cell", "s"):
        prose.write("\n")


def _count(element: _Element, tag: str, prose: Prose) -> None:
    if tag == "hi":
        prose.counts["bold" if "bold" in element.get("rend", "") else "italic"] += 1
    elif tag in _COUNTED:
        prose.counts[_COUNTED[tag]] += 1
