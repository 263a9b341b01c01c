"""A fetched page as a tree, with its links and its lines of text."""

import re
from email.message import Message
from functools import lru_cache
from itertools import takewhile

from lxml import etree
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from stylome.errors import StylomeError
from stylome.ingest.crawl.addresses import absolute, identity, site_of
from stylome.ingest.crawl.fetching import Skip
from stylome.ingest.crawl.journal import Response
from stylome.ingest.decoding import AmbiguousEncoding, encoding_of, markup_encoding, meant_by
from stylome.ingest.pages import cues
from stylome.ingest.pages.lines import Line
from stylome.ingest.pages.tree import Tree

_HEADER_LINES = 10


@lru_cache(maxsize=4096)
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


class Page(Tree):
    def __init__(self, url: str, html: str) -> None:
        super().__init__(html)
        self.url = url
        self._selected: dict[str, list[HtmlElement]] = {}
        self.base = absolute(self.root.xpath("string(//base/@href)"), url) or url
        self.head_title = " ".join((self.root.findtext(".//title") or "").split())

    @classmethod
    def of(cls, response: Response, encoding: str | None) -> "Page":
        header = Message()
        header["Content-Type"] = response.content_type
        try:
            declared = meant_by(header.get_content_charset()) or markup_encoding(response.body)
            encoding = encoding_of(response.body, encoding or declared)
            return cls(response.url, response.body.decode(encoding, errors="replace").removeprefix("\ufeff"))
        except AmbiguousEncoding as error:
            raise Skip(str(error).rstrip(".")) from error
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
