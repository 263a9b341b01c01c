"""Web addresses: one spelling for each, which belong to the site, and what their form gives away."""

import ipaddress
import re
import socket
from urllib.parse import urljoin, urlsplit

from urllib3.util import parse_url

from stylome.errors import StylomeError

_PORTS = {"http": 80, "https": 443}
_LONGEST = 2000
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|phpsessid|jsessionid|sid)=", re.I)
_INDEX_FILE = re.compile(r"/(index\.(html?|php))?$")
_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|json|pdf|docx?|xlsx?|pptx?|epub|zip|gz|rar|7z|exe|dmg|iso"
    r"|mp[34]|m4a|ogg|wav|avi|mov|webm|woff2?|ttf)$|/wp-(admin/|login)|[?&](replytocom|share)=",
    re.I,
)
_GROUPS = (
    "tags?|categor(y|ies|ias?)|authors?|autor(es|i)?|labels?|stit(ek|ky)|rubrik[ay]|kategorie|etiquetas?"
)
_LISTING = re.compile(rf"/({_GROUPS})(/[^/?]+)?(/page/\d+)?$|\?(tag|cat|author)=[^&]*$", re.I)
_PAGE_NUMBER = re.compile(
    r"(?:[?&](?:page|paged|pg|start|offset|strana|stranka|pagina)="
    r"|[/_-](?:page|strana|pagina)[/_-]?|[/_-](?=\d\d?\b))(\d+)(\.html?)?$"
)


def absolute(link: str, base: str = "") -> str | None:
    """The link as it is requested, or None if it leads to no web page."""
    try:
        url = parse_url(urljoin(base, link.strip()))
    except ValueError:
        return None
    if url.scheme not in _PORTS or not url.host or len(url.url) > _LONGEST:
        return None
    query = "&".join(part for part in (url.query or "").split("&") if not _TRACKING.match(part))
    port = None if url.port == _PORTS[url.scheme] else url.port
    return url._replace(auth=None, port=port, path=url.path or "/", query=query or None, fragment=None).url


def site_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def identity(url: str) -> str:
    """What the usual spellings of one page's address have in common."""
    parts = urlsplit(url)
    return site_of(url) + _INDEX_FILE.sub("", parts.path) + (f"?{parts.query}" if parts.query else "")


def may_be_page(url: str) -> bool:
    return not _NOT_A_PAGE.search(url)


def named_as_listing(url: str) -> bool:
    return bool(_LISTING.search(identity(url)))


def first_page(url: str) -> tuple[str, int] | None:
    """For an address that ends in a page number: the identity of its first page, and that number."""
    found = _PAGE_NUMBER.search(identity(url))
    if not found:
        return None
    return found.string[: found.start()].rstrip("/") + (found[2] or ""), int(found[1])


def _is_public(url: str) -> bool:
    try:
        found = socket.getaddrinfo(urlsplit(url).hostname, None)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[4][0]).is_global for address in found)


class Site:
    """One host and port, with or without `www.`, and never less secure than the starting address."""

    def __init__(self, address: str) -> None:
        address = address.strip()
        start = absolute(address if "://" in address else f"https://{address}")
        if not start:
            raise StylomeError(f"{address!r} is not a web address. Give one such as https://example.org/.")
        self.start = start

    def own(self, link: str, base: str) -> str | None:
        """The link's address if it is on this site."""
        url = absolute(link, base)
        if not url or site_of(url) != site_of(self.start):
            return None
        return self._secured(url)

    def for_robots(self, link: str, base: str) -> str | None:
        """RFC 9309 follows robots.txt to any host. A public site may not send us into a private network."""
        url = absolute(link, base)
        if not url or not (site_of(url) == site_of(self.start) or self.is_local or _is_public(url)):
            return None
        return self._secured(url)

    def _secured(self, url: str) -> str:
        return re.sub("^http:", "https:", url) if self.start.startswith("https:") else url

    def path(self, link: str) -> str:
        """The path of a page or folder of this site, spelled as in its addresses."""
        url = self.own(link, urljoin(self.start, "/"))
        if not url:
            raise StylomeError(f"{link!r} is not on {site_of(self.start)}. Give a path such as /blog/.")
        return urlsplit(url).path

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.start).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"
