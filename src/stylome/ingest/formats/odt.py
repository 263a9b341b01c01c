"""OpenDocument text."""

import re
from collections.abc import Iterator
from typing import IO

from lxml.etree import _Element

from stylome.ingest.dates import iso_date
from stylome.ingest.document import Document
from stylome.ingest.formats.office import Paragraph, meant, office_document
from stylome.ingest.formats.packages import Package, attribute, first_text, local_name
from stylome.ingest.options import Options

_UNSEEN = (
    "note",
    "annotation",
    "tracked-changes",
    "table-of-content",
    "frame",
    "ruby-text",
    "number",
    "hidden-text",
)
_SOURCE_SPACE = re.compile(r"[ \t\r\n]+")
_GAP = "\0"  # White space of the XML, which counts once and not at a paragraph's edge.
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_FACES = {"bold": ("font-weight", "Strong_20_Emphasis"), "italic": ("font-style", "Emphasis")}
_MOST_SPACES = 200

Styles = dict[str | None, _Element]


def read_odt(file: IO[bytes], options: Options) -> Iterator[Document]:
    with Package(file) as package:
        content, properties = package.xml("content.xml"), package.optional_xml("meta.xml")
    yield _document(content, properties)


def flat_document(root: _Element) -> Document | None:
    """The same in one XML file, a .fodt. None for other XML."""
    if not (attribute(root, "mimetype") or "").startswith("application/vnd.oasis.opendocument.text"):
        return None
    for shared in root.findall("{*}styles") + root.findall("{*}master-styles"):  # A package's styles.xml.
        root.remove(shared)
    return _document(root, root.find("{*}meta"))


def _document(content: _Element, properties: _Element | None) -> Document:
    styles = {attribute(style, "name"): style for style in content.iter("{*}style")}
    for unseen in list(content.iter(*(f"{{*}}{tag}" for tag in _UNSEEN))):
        unseen.clear(keep_tail=True)
    document = office_document(_paragraph(element, styles) for element in content.iter("{*}p", "{*}h"))
    document.saved_by = meant(first_text(properties, "initial-creator", "creator"))
    document.columns["title"] = first_text(properties, "title")
    document.columns["date"] = iso_date(first_text(properties, "creation-date"))
    return document


def _paragraph(element: _Element, styles: Styles) -> Paragraph:
    name = attribute(element, "style-name")
    style = attribute(styles.get(name), "parent-style-name") or name or ""
    return Paragraph(
        "heading" if local_name(element) == "h" else style.replace("_20_", " "),
        is_listed=local_name(element.getparent()) == "list-item",
        links=len(element.findall(".//{*}a")),
        runs=_collapsed(_runs(element, styles, set())),
    )


def _collapsed(runs: Iterator[tuple[str, set[str]]]) -> list[tuple[str, set[str]]]:
    """As ODF has it (part 3, 6.1.2): the spaces that a writer repeats are saved as `text:s`."""
    collapsed, follows_gap = [], True
    for text, faces in runs:
        if text := text.removeprefix(_GAP) if follows_gap else text:
            collapsed.append((text.replace(_GAP, " "), faces))
            follows_gap = text.endswith((_GAP, "\n"))
    return collapsed


def _runs(element: _Element, styles: Styles, faces: set[str]) -> Iterator[tuple[str, set[str]]]:
    name = attribute(element, "style-name")
    looks = styles[name].find("{*}text-properties") if name in styles else None
    faces = faces | {
        face for face, (key, style) in _FACES.items() if name == style or attribute(looks, key) == face
    }
    if attribute(looks, "display") == "none":
        return
    gap = "" if local_name(element) == "ruby" else _GAP
    yield _SOURCE_SPACE.sub(gap, element.text or ""), faces
    for child in element:
        tag = local_name(child)
        if tag == "s":
            yield " " * min(int(attribute(child, "c") or 1), _MOST_SPACES), faces
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag], faces
        elif tag not in ("p", "h"):
            yield from _runs(child, styles, faces)
        yield _SOURCE_SPACE.sub(gap, child.tail or ""), faces
