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
_OFF = ("0", "false", "off")
# What AutoCorrect makes of ":)", ":|", ":(", "<--" and "-->", in Wingdings.
_SYMBOLS = {0x4A: "☺", 0x4B: "😐", 0x4C: "☹", 0xDF: "←", 0xE0: "→"}

Styles = dict[str | None, _Element]


def read_docx(file: IO[bytes], options: Options) -> Iterator[Document]:
    with Package(file) as package:
        parts = package.xml("_rels/.rels")
        main = next(part.get("Target") for part in parts if part.get("Type").endswith("/officeDocument"))
        body = package.xml(main.lstrip("/"))
        styles = package.optional_xml("word/styles.xml")
        properties = package.optional_xml("docProps/core.xml")
    _choose_alternatives(body)
    _take(body, "del", "moveFrom", "rt")
    boxes = dict.fromkeys(_take(body, "txbxContent"))
    document = office_document(_paragraphs(body, {attribute(style, "styleId"): style for style in styles}))
    document.note_removal("text boxes", " ".join(boxes))
    document.saved_by = meant(first_text(properties, "creator"))
    document.columns["title"] = first_text(properties, "title")
    document.columns["date"] = iso_date(first_text(properties, "created"))
    yield document


def _choose_alternatives(body: _Element) -> None:
    """Word saves an emoji or a text box twice, for new and old versions. The old form is the plainer."""
    for alternatives in list(body.iter("{*}AlternateContent")):
        forms = [form for form in alternatives if len(form)]
        for child in list(forms[-1]) if forms else ():
            alternatives.addprevious(child)
        alternatives.clear()


def _take(body: _Element, *tags: str) -> list[str]:
    """Empty these elements, and return their text."""
    taken = []
    for element in list(body.iter(*(f"{{*}}{tag}" for tag in tags))):
        taken.append(" ".join("".join(line.itertext("{*}t")) for line in element.iter("{*}p")))
        element.clear()
    return taken


def _paragraphs(body: _Element, styles: Styles) -> Iterator[Paragraph]:
    """A drop cap is a paragraph of its own, and one whose mark is deleted or hidden runs on too."""
    runs: list[tuple[str, set[str]]] = []
    links = 0
    for element in body.iter("{*}p"):
        runs += (run for child in element.iter("{*}r") if "hidden" not in (run := _run(child, styles))[1])
        links += sum(attribute(link, "id") is not None for link in element.iter("{*}hyperlink"))
        mark = element.find("{*}pPr/{*}rPr")
        is_gone = "hidden" in _faces(mark, styles) or any(
            local_name(change) in ("del", "moveFrom") for change in element.iterfind("{*}pPr/{*}rPr/*")
        )
        is_cap = attribute(element.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
        if (is_gone or is_cap) and next(element.itersiblings("{*}p"), None) is not None:
            continue
        # Ids of styles are translated; their names are always English.
        style = styles.get(attribute(element.find("{*}pPr/{*}pStyle"), "val") or "")
        name = "" if style is None else attribute(style.find("{*}name"), "val") or ""
        yield Paragraph(
            name, element.find("{*}pPr/{*}numPr") is not None or name.startswith("List "), links, runs
        )
        runs, links = [], 0


def _run(run: _Element, styles: Styles) -> tuple[str, set[str]]:
    return "".join(map(_characters, run)), _faces(run.find("{*}rPr"), styles)


def _characters(element: _Element) -> str:
    tag = local_name(element)
    if tag in ("sym", "symEx"):
        code = int(attribute(element, "char") or "FFFD", 16)
        return (
            _SYMBOLS.get(code & 0xFF, chr(code)) if attribute(element, "font") == "Wingdings" else chr(code)
        )
    return element.text or "" if tag == "t" else _CHARACTERS.get(tag, "")


def _faces(settings: _Element | None, styles: Styles) -> set[str]:
    faces: set[str] = set()
    for setting in settings if settings is not None else ():
        name, value = local_name(setting), attribute(setting, "val") or ""
        if name == "rStyle" and value in styles:
            faces |= _faces(styles[value].find("{*}rPr"), {}) & {"hidden"}
        if face := _FACES.get(value if name == "rStyle" else name):
            faces = faces - {face} if value in _OFF else faces | {face}
    return faces
