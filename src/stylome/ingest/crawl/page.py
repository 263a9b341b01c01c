"""A fetched page as a tree, with its links and its lines of text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from lxml import etree
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from stylome.errors import StylomeError
from stylome.ingest.crawl import cues
from stylome.ingest.crawl.addresses import absolute, identity, site_of
from stylome.ingest.crawl.fetching import Skip
from stylome.ingest.crawl.journal import Response
from stylome.ingest.crawl.lines import Line, Outline, Piece
from stylome.ingest.decoding import encoding_of, meant_by
from stylome.ingest.html import parse_html

_HEADER_LINES = 10
_LINKED_DATA = ("headline", "author", "datePublished", "articleSection")


@lru_cache(maxsize=4096)
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


class Page:
    def __init__(self, url: str, html: str) -> None:
        self.url = url
        self._selected: dict[str, list[HtmlElement]] = {}
        self.root = parse_html(html)
        etree.strip_tags(self.root, etree.Comment)
        _open_body(self.root)
        self.base = absolute(self.root.xpath("string(//base/@href)"), url) or url
        self.head_title = " ".join((self.root.findtext(".//title") or "").split())
        self._add_linked_data()

    @classmethod
    def of(cls, response: Response, encoding: str | None = None) -> "Page":
        header = Message()
        header["Content-Type"] = response.content_type
        try:
            encoding = encoding_of(response.body, encoding or meant_by(header.get_content_charset()))
            return cls(response.url, response.body.decode(encoding, errors="replace").removeprefix("\ufeff"))
        except (StylomeError, LookupError, ValueError, etree.LxmlError) as error:
            raise Skip("it cannot be read as a web page") from error

    def select(self, selector: str) -> list[HtmlElement]:
        if selector not in self._selected:
            self._selected[selector] = compiled(selector)(self.root)
        return self._selected[selector]

    def links(self) -> list[str]:
        robots = self.root.xpath("string(//meta[@name='robots' or @name='ROBOTS']/@content)")
        if re.search("nofollow|none", robots, re.I):
            return []
        return self.root.xpath("//a/@href | //link[@rel='next']/@href | //frame/@src", smart_strings=False)

    def feeds(self) -> list[str]:
        return [
            link.get("href", "")
            for link in self.root.iter("link")
            if re.search("rss|atom", link.get("type", ""))
            and not cues.COMMENTS_MARK.search(cues.plain(f"{link.get('title')} {link.get('href')}"))
        ]

    def leads_elsewhere(self, line: Line) -> bool:
        """Whether the line starts as a link to another page of the site."""
        link = line.shown[0].link
        url = None if link is None else absolute(link.get("href"), self.base)
        return bool(url and site_of(url) == site_of(self.url) and identity(url) != identity(self.url))

    def lines_above(self, line: Line) -> list[Line]:
        """The few before it, back to any prose: where its title and byline would be."""
        earlier = reversed(self.lines[max(line.number - _HEADER_LINES, 0) : line.number])
        return list(takewhile(lambda other: not other.is_prose, earlier))

    def is_dated_above(self, line: Line) -> bool:
        return any(other.is_dated for other in self.lines_above(line))

    def is_titled(self, text: str) -> bool:
        """Whether the window's title holds this text. Themes shorten it and restyle its punctuation."""
        wanted = re.sub(r"\W", "", text.casefold())[:40]
        return bool(wanted) and wanted in re.sub(r"\W", "", self.head_title.casefold())

    @property
    def lines(self) -> list[Line]:
        return self._outline.lines

    def pieces_in(self, element: HtmlElement) -> list[Piece]:
        return self._outline.pieces[self._outline.spans.get(element, slice(0))]

    def lines_in(self, element: HtmlElement) -> list[Line]:
        return list(dict.fromkeys(piece.line for piece in self.pieces_in(element)))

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
