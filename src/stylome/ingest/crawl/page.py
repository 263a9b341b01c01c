"""A fetched page as a tree, and as the lines of text that a reader sees."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from stylome.errors import StylomeError
from stylome.ingest.crawl import cues
from stylome.ingest.crawl.addresses import absolute, identity, site_of
from stylome.ingest.crawl.dates import dates_in
from stylome.ingest.crawl.fetching import Skip
from stylome.ingest.crawl.journal import Response
from stylome.ingest.decoding import encoding_of
from stylome.ingest.html import parse_html

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
PROSE_TAGS = HEADINGS | set("p ul ol li dl dt dd blockquote pre figure figcaption hr".split())
BLOCKS = PROSE_TAGS | set(
    "body div section article main aside nav header footer address center form fieldset details summary "
    "table caption thead tbody tfoot tr td th hgroup".split()
)
_UNSEEN = set("head script style noscript template svg select textarea button iframe".split())
_PROSE_WORDS, _BYLINE_WORDS = 8, 30
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_SENTENCE_END = re.compile(r"[.!?…。][\"”“'’»)]?$")
_LINKED_DATA = ("headline", "author", "datePublished", "articleSection")


@dataclass(eq=False)
class Piece:
    """The text at the start of `node`, or just after it."""

    node: HtmlElement
    is_tail: bool
    text: str
    link: HtmlElement | None
    line: "Line"

    @property
    def parent(self) -> HtmlElement:
        return self.node.getparent() if self.is_tail else self.node


@dataclass(eq=False)
class Line:
    number: int
    block: HtmlElement
    in_comments: bool
    pieces: list[Piece] = field(default_factory=list)

    @cached_property
    def shown(self) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.text.isspace()]

    @cached_property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())

    @cached_property
    def words(self) -> int:
        """How many are outside links."""
        text = " ".join(piece.text for piece in self.pieces if piece.link is None)
        unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text)) // 2
        return sum(len(word) > 1 or word.isalnum() for word in text.split()) + unspaced

    @cached_property
    def is_dated(self) -> bool:
        return self.words < _BYLINE_WORDS and any(dates_in(self.text))

    @cached_property
    def is_sentence(self) -> bool:
        if not self.words or not _SENTENCE_END.search(self.text):
            return False
        return not ((self.is_dated or self.words < _PROSE_WORDS) and cues.BYLINE.match(cues.plain(self.text)))

    @cached_property
    def is_prose(self) -> bool:
        if self.words < _PROSE_WORDS or self.block.tag in HEADINGS:
            return False
        if self.words >= _BYLINE_WORDS or self.is_sentence:
            return True
        return not self.is_dated and len(re.findall("[:|·•]", self.text)) < 2

    @cached_property
    def is_signature(self) -> bool:
        """Whether it opens as a reader's comment does, with who wrote or when."""
        opening = self.text[:70]
        if not self.is_prose:
            return self.is_dated or bool(cues.WROTE.search(cues.plain(opening)) and opening.endswith(":"))
        lead, colon, _ = opening.rpartition(":")
        if self.shown[0].parent is not self.block and self.shown[0].text.strip().endswith(":"):
            return True
        named = self.shown[0].parent is not self.block and len(self.shown) > 1
        return (named and self.shown[1].text.lstrip().startswith(":")) or bool(
            colon and (any(dates_in(lead)) or cues.WROTE.search(cues.plain(lead)[-12:]))
        )

    @cached_property
    def heads_comments(self) -> bool:
        return 0 < self.words < 20 and bool(cues.COMMENTS_HEADING.fullmatch(cues.plain(self.text)))


@lru_cache(maxsize=4096)
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def marks(element: HtmlElement) -> str:
    """What the element's attributes call it."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "rel", "itemprop", "name", "property"))
    return cues.plain(re.sub("(?<=[a-z])(?=[A-Z])", "-", names))


class Page:
    def __init__(self, url: str, html: str) -> None:
        self.url = url
        self.root = parse_html(html)
        etree.strip_tags(self.root, etree.Comment)
        self.base = absolute(self.root.xpath("string(//base/@href)"), url) or url
        self.head_title = " ".join((self.root.findtext(".//title") or "").split())
        self._add_linked_data()

    @classmethod
    def of(cls, response: Response) -> "Page":
        header = Message()
        header["Content-Type"] = response.content_type
        try:
            encoding = encoding_of(response.body, header.get_content_charset())
            # Browsers read Latin-1 as its superset, so pages that claim it hold cp1252's quotes.
            encoding = "cp1252" if encoding == "iso-8859-1" else encoding
            return cls(response.url, response.body.decode(encoding, errors="replace").removeprefix("\ufeff"))
        except (StylomeError, LookupError, ValueError, etree.LxmlError) as error:
            raise Skip("it cannot be read as a web page") from error

    def select(self, selector: str) -> list[HtmlElement]:
        return compiled(selector)(self.root)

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

    def is_titled(self, text: str) -> bool:
        """Whether the window's title holds this text. Themes shorten it and restyle its punctuation."""
        wanted = re.sub(r"\W", "", text.casefold())[:40]
        return bool(wanted) and wanted in re.sub(r"\W", "", self.head_title.casefold())

    @property
    def lines(self) -> list[Line]:
        return self._reading.lines

    def pieces_in(self, element: HtmlElement) -> list[Piece]:
        return self._reading.pieces[self._reading.spans.get(element, slice(0))]

    def lines_in(self, element: HtmlElement) -> list[Line]:
        return list(dict.fromkeys(piece.line for piece in self.pieces_in(element)))

    @cached_property
    def _reading(self) -> "_Reading":
        return _Reading(self.root)

    def _add_linked_data(self) -> None:
        """Show JSON-LD as meta tags, so that one kind of selector reaches everything."""
        for script in self.root.xpath("//script[@type='application/ld+json']"):
            with suppress(ValueError, RecursionError):
                for key, value in _linked_data(json.loads(script.text or "")):
                    etree.SubElement(self.root, "meta", name=f"ld:{key}", content=value)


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


class _Reading:
    """One pass over the tree that cuts its text into pieces and lines."""

    def __init__(self, root: HtmlElement) -> None:
        self.lines: list[Line] = []
        self.pieces: list[Piece] = []
        self.spans: dict[HtmlElement, slice] = {}
        self._line: Line | None = None
        self._read(root, root, None, False)

    def _read(self, element: HtmlElement, block: HtmlElement, link: Any, in_comments: bool) -> None:
        if element.tag in _UNSEEN:
            return
        start = len(self.pieces)
        breaks = element.tag in BLOCKS or element.tag == "br"
        if breaks:
            block, self._line = element, None
            in_comments = in_comments or _holds_comments(element)
        if element.tag == "a" and element.get("href") is not None:
            link = element
        self._add(element, False, block, link, in_comments)
        for child in element:
            self._read(child, block, link, in_comments)
            self._add(child, True, block, link, in_comments)
        if breaks:
            self._line = None
        self.spans[element] = slice(start, len(self.pieces))

    def _add(
        self, node: HtmlElement, is_tail: bool, block: HtmlElement, link: Any, in_comments: bool
    ) -> None:
        text = node.tail if is_tail else node.text
        if not text or (self._line is None and text.isspace()):
            return
        if self._line is None:
            self._line = Line(len(self.lines), block, in_comments)
            self.lines.append(self._line)
        self.pieces.append(Piece(node, is_tail, text, link, self._line))
        self._line.pieces.append(self.pieces[-1])


def _holds_comments(element: HtmlElement) -> bool:
    if not element.attrib or element.tag == "body" or element.tag in HEADINGS:
        return False
    return bool(cues.COMMENTS_MARK.search(marks(element))) and element.find(".//h1") is None
