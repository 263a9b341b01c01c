"""XML parsed safely, alone or inside the zip of a docx, odt or EPUB file."""

from typing import IO, Self

from lxml import etree

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.files import open_archive


def parse_xml(data: bytes, encoding: str | None = None) -> etree._Element:
    """No DTD or external entity is ever fetched; libxml2 bounds nesting and the growth of entities."""
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise StylomeError(
                f"its tags nest deeper than the limit of {limits.NESTING}. Flatten it."
            ) from error
        raise StylomeError(f"it is not well-formed XML ({error.msg[:150]}). Mend it there.") from error


def first_text(root: etree._Element | None, *tags: str) -> str | None:
    """The words of the first element that has any, trying each tag in turn, in any namespace."""
    for tag in tags if root is not None else ():
        for element in root.iter(f"{{*}}{tag}"):  # type: ignore[union-attr]
            if text := " ".join("".join(element.itertext()).split()):
                return text
    return None


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: etree._Element | None, name: str) -> str | None:
    """An attribute in any namespace."""
    items = element.items() if element is not None else ()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        self._archive = open_archive(file)
        self._spent = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def read(self, name: str) -> bytes:
        self._spent += self._archive.getinfo(name).file_size
        limits.check_size(self._spent, what="its unpacked text")
        return self._archive.read(name)

    def xml(self, name: str) -> etree._Element:
        return parse_xml(self.read(name))

    def optional_xml(self, name: str) -> etree._Element:
        return self.xml(name) if name in self._archive.NameToInfo else etree.Element("missing")
