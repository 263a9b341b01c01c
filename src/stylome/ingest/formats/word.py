"""Word's docx, as it reads with all tracked changes accepted."""

from collections.abc import Iterator
from typing import IO

from lxml.etree import _Element

from stylome.ingest.dates import iso_date
from stylome.ingest.document import Document
from stylome.ingest.formats.office import Paragraph, meant, office_document
from stylome.ingest.formats.packages import Package, attribute, first_text, local_name
from stylome.ingest.options import Options

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FACES = {"b": "bold", "i": "italic", "Strong": "bold", "Emphasis": "italic", "vanish": "hidden"}


def read_docx(file: IO[bytes], options: Options) -> Iterator[Document]:
    with Package(file) as package:
        parts = package.xml("_rels/.rels")
        main = next(part.get("Target") for part in parts if part.get("Type").endswith("/officeDocument"))
        body = package.xml(main.lstrip("/"))
        styles = package.optional_xml("word/styles.xml")
        properties = package.optional_xml("docProps/core.xml")
    # Ids of styles are translated; their names are always English.
    names = {attribute(style, "styleId"): attribute(style.find("{*}name"), "val") for style in styles}
    _take(body, "del", "moveFrom", "rt")
    boxes = dict.fromkeys(_take(body, "txbxContent"))  # Word saves each twice, for old and new versions.
    document = office_document(_paragraph(element, names) for element in body.iter("{*}p"))
    document.note_removal("text boxes", " ".join(boxes))
    document.saved_by = meant(first_text(properties, "creator"))
    document.columns["title"] = first_text(properties, "title")
    document.columns["date"] = iso_date(first_text(properties, "created"))
    yield document


def _take(body: _Element, *tags: str) -> list[str]:
    """Empty these elements, and return their text."""
    taken = []
    for element in list(body.iter(*(f"{{*}}{tag}" for tag in tags))):
        taken.append(" ".join("".join(line.itertext("{*}t")) for line in element.iter("{*}p")))
        element.clear()
    return taken


def _paragraph(element: _Element, styles: dict[str | None, str | None]) -> Paragraph:
    style = styles.get(attribute(element.find("{*}pPr/{*}pStyle"), "val") or "") or ""
    return Paragraph(
        style,
        is_listed=element.find("{*}pPr/{*}numPr") is not None or style.startswith("List "),
        links=sum(attribute(link, "id") is not None for link in element.iter("{*}hyperlink")),
        runs=[(text, faces) for text, faces in map(_run, element.iter("{*}r")) if "hidden" not in faces],
    )


def _run(run: _Element) -> tuple[str, set[str]]:
    text, faces = "", set()
    for child in run:
        tag = local_name(child)
        text += child.text or "" if tag == "t" else _CHARACTERS.get(tag, "")
        for setting in child if tag == "rPr" else ():
            name, value = local_name(setting), attribute(setting, "val") or ""
            face = _FACES.get(value if name == "rStyle" else name)
            if face and value not in ("0", "false"):
                faces.add(face)
    return text, faces
