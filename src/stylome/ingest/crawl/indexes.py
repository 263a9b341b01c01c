"""Sitemaps and feeds: the addresses that they list."""

import re
from dataclasses import dataclass, field
from email.utils import parsedate

from lxml import etree

from stylome.ingest.pages.dates import find_date

_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]", re.IGNORECASE
)


@dataclass(frozen=True)
class Entry:
    link: str
    author: str | None = None
    date: str | None = None


@dataclass
class Index:
    pages: list[Entry] = field(default_factory=list)
    indexes: list[str] = field(default_factory=list)


def is_index(body: bytes) -> bool:
    """By its root element: a feed saved as index.html is served as a web page."""
    return bool(_ROOT.match(body))


def read_index(body: bytes) -> Index:
    """A sitemap (XML, index or plain list), or an RSS or Atom feed. Anything else lists nothing."""
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    if body.startswith(b"http"):
        return Index([Entry(link) for link in body.decode(errors="replace").split()])
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, recover=True)
    try:
        root = etree.fromstring(body, parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        return Index()
    pages = [Entry(location.text or "") for location in root.iterfind("{*}url/{*}loc")]
    pages += map(_feed_entry, root.iter("{*}item", "{*}entry"))
    indexes = [location.text or "" for location in root.iterfind("{*}sitemap/{*}loc")]
    indexes += [link.get("href", "") for link in root.iterfind(".//{*}link[@rel='next']")]
    return Index([entry for entry in pages if entry.link], indexes)


def _feed_entry(item: etree._Element) -> Entry:
    links = [link for link in item.iterfind("{*}link") if link.get("rel", "alternate") == "alternate"]
    link = (links[0].get("href") or links[0].text or "") if links else ""
    if "#" in link or "comment" in link.partition("?")[2].lower():
        return Entry(link)  # A comment's author and date are not the page's.
    names = [name.text or "" for path in ("{*}creator", "{*}author/{*}name") for name in item.iterfind(path)]
    if sent := parsedate(item.findtext("{*}pubDate") or ""):
        stamp = "{}-{}-{}".format(*sent)
    else:
        stamp = item.findtext("{*}published") or item.findtext("{*}date") or ""
    return Entry(link, " & ".join(filter(None, map(str.strip, names))) or None, find_date(stamp))
