"""A page as a tree with lines of text, any choice of which can be made a document."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

from stylome.ingest.document import Document
from stylome.ingest.html import html_document, parse_html
from stylome.ingest.pages.lines import Line, Outline, Piece

_LINKED_DATA = ("headline", "author", "datePublished", "articleSection", "publisher")


class Tree:
    def __init__(self, html: str) -> None:
        self.root = parse_html(html)
        etree.strip_tags(self.root, etree.Comment)
        _open_body(self.root)
        self._add_linked_data()

    @property
    def lines(self) -> list[Line]:
        return self._outline.lines

    def pieces_in(self, element: HtmlElement) -> list[Piece]:
        return self._outline.pieces[self._outline.spans.get(element, slice(0))]

    def lines_in(self, element: HtmlElement) -> list[Line]:
        return list(dict.fromkeys(piece.line for piece in self.pieces_in(element)))

    def document(
        self, body: HtmlElement, kept: Collection[Line], skipped: Iterable[HtmlElement] = ()
    ) -> Document:
        """All else is taken out of the tree for good, so that it counts neither as text nor as formatting."""
        unwanted = list(skipped)
        for node in body.iterdescendants():
            pieces = self.pieces_in(node)
            if pieces and not any(piece.line in kept for piece in pieces):
                unwanted.append(node)
        for piece in self.pieces_in(body):
            if piece.line not in kept:
                setattr(piece.node, "tail" if piece.is_tail else "text", None)
        for node in unwanted:
            if node.getparent() is not None:
                node.drop_tree()
        return html_document(body)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.root)

    def _add_linked_data(self) -> None:
        """Show JSON-LD as meta tags, so that one kind of selector reaches everything."""
        for script in self.root.xpath("//script[@type='application/ld+json']"):
            with suppress(ValueError, RecursionError):
                for key, value in _linked_data(json.loads(script.text or "")):
                    etree.SubElement(self.root, "meta", name=f"ld:{key}", content=value)


def _open_body(root: HtmlElement) -> None:
    """Where <body> is left out, as HTML allows, the parser keeps HTML5's elements in the head."""
    if strays := root.xpath(
        "head/*[self::header or self::nav or self::main or self::article or self::section]"
    ):
        body = next(root.iter("body"), None)
        body = etree.SubElement(root, "body") if body is None else body
        body[:0] = [strays[0], *strays[0].itersiblings()]


def _linked_data(data: Any) -> Iterator[tuple[str, str]]:
    def listed(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value]

    tops = [top for top in listed(data) if isinstance(top, dict)]
    things = [thing for top in tops for thing in listed(top.get("@graph", top)) if isinstance(thing, dict)]
    names = {str(thing["@id"]): thing.get("name") for thing in things if "@id" in thing}
    for thing in things:
        if re.search("Article|Posting", str(thing.get("@type"))):
            for key in _LINKED_DATA:
                for value in listed(thing.get(key)):
                    if isinstance(value, dict):
                        value = value.get("name") or names.get(str(value.get("@id")))
                    if isinstance(value, str):
                        yield key, value
