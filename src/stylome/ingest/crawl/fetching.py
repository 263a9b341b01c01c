"""Polite, bounded HTTP requests to one site. Only its robots.txt may be kept on another."""

import gzip
import io
import time
import zlib
from dataclasses import dataclass
from urllib.parse import urljoin

import urllib3
from protego import Protego
from urllib3.exceptions import HTTPError, InvalidHeader, SSLError

from stylome.errors import StylomeError
from stylome.ingest.crawl.addresses import Site
from stylome.ingest.crawl.journal import Journal, Response
from stylome.progress import note
from stylome.version import VERSION

AGENT = "stylome"
MEGABYTE = 1_000_000
PAGE_BYTES = 10 * MEGABYTE
SITEMAP_BYTES = 53 * MEGABYTE  # The sitemap protocol allows 50 MiB.
RESPONSE_SECONDS = 60
LONGEST_WAIT = 300
_REDIRECTS = 8
_ATTEMPTS = 3
_GZIP = b"\x1f\x8b"


class Skip(Exception):
    """This address gives no page, for the reason in the message."""


class Unreachable(Skip):
    """The server failed, and may do better later."""


class Halt(Exception):
    """The crawl can go no further for now."""


@dataclass
class Fetcher:
    site: Site
    journal: Journal
    delay: float
    bytes_left: float

    def __post_init__(self) -> None:
        headers = {"User-Agent": f"{AGENT}/{VERSION}", "Accept-Encoding": "gzip"}
        self.pool = urllib3.PoolManager(headers=headers, retries=False, timeout=30, cert_reqs="CERT_REQUIRED")
        self._robots: dict[str, Protego] = {}
        self._last_request = float("-inf")

    def get(self, url: str, sitemap: bool = False) -> Response:
        """A web page, sitemap or feed. What the journal holds is not requested again."""
        for _ in range(_REDIRECTS):
            if not self.robots(url).can_fetch(url, AGENT):
                raise Skip("robots.txt forbids it")
            response = self.journal.find(url)
            if response:
                self._spend(len(response.body))
            else:
                response = self._request(url, SITEMAP_BYTES if sitemap else PAGE_BYTES, any_type=sitemap)
                self.journal.add(response)
            if response.problem:
                raise Skip(response.problem)
            if not response.location:
                return response
            url = self._destination(response)
        raise Skip("it redirects without end")

    def robots(self, url: str) -> Protego:
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            rules = self._robots[address] = Protego.parse(self._robots_text(address))
            rate = rules.request_rate(AGENT)
            spacing = rate.seconds / rate.requests if rate and rate.requests else 0
            asked = max(rules.crawl_delay(AGENT) or 0, spacing)
            if asked > self.delay:
                self.delay = asked
                note(f"robots.txt asks for {asked:g} s between requests.")
        return self._robots[address]

    def _robots_text(self, url: str) -> str:
        """As RFC 9309 has it: a missing file allows everything, and an unreachable one nothing."""
        for _ in range(_REDIRECTS):
            response = self._request(url, PAGE_BYTES, any_type=True)
            if response.problem and response.status < 400:
                raise Skip(f"robots.txt cannot be read: {response.problem}")
            if not response.location:
                return response.body.decode("utf-8-sig", errors="replace")
            url = self.site.for_robots(response.location, response.url) or self._destination(response)
        raise Skip("robots.txt redirects without end")

    def _destination(self, response: Response) -> str:
        url = self.site.own(response.location, response.url)
        if not url:
            raise Skip(f"it redirects off the site, to {response.location}")
        return url

    def _request(self, url: str, limit: int, any_type: bool) -> Response:
        for attempt in range(_ATTEMPTS):
            self._wait(self.delay * 2**attempt)
            try:
                return self._exchange(url, limit, any_type)
            except SSLError as error:
                raise StylomeError(
                    f"Cannot make a verified TLS connection to {url}: {error}. If the site has its own "
                    "certificate authority, name that authority's file in SSL_CERT_FILE."
                ) from error
            except (HTTPError, OSError, Unreachable) as error:
                failure = str(error.__cause__ or error)
            finally:
                self._last_request = time.monotonic()
        raise Unreachable(failure)

    def _wait(self, delay: float) -> None:
        seconds = max(self._last_request + delay - time.monotonic(), self.journal.not_before - time.time())
        if seconds > LONGEST_WAIT:
            raise Halt(f"the site asks for a wait of {seconds / 60:,.0f} minutes")
        time.sleep(max(seconds, 0))

    def _exchange(self, url: str, limit: int, any_type: bool) -> Response:
        with self.pool.request("GET", url, redirect=False, preload_content=False) as reply:
            status, content_type = reply.status, reply.headers.get("Content-Type", "").lower()
            if pause := _retry_after(reply):
                self.journal.not_before = time.time() + pause
            if status == 429 or status >= 500:
                raise Unreachable(f"the server answered {status}")
            if location := reply.get_redirect_location():
                return Response(url, status, location=location)
            if not 200 <= status < 300:
                return Response(url, status, problem=f"the server answered {status}")
            if content_type and not (any_type or "html" in content_type or "xml" in content_type):
                return Response(url, status, problem=f"it is {content_type}, not a web page")
            try:
                return Response(url, status, content_type, self._body(reply, limit))
            except Unreachable:
                raise
            except Skip as reason:
                return Response(url, status, problem=str(reason))

    def _body(self, reply: urllib3.BaseHTTPResponse, limit: int) -> bytes:
        deadline = time.monotonic() + RESPONSE_SECONDS
        received = bytearray()
        while len(received) <= limit and (chunk := reply.read1(1 << 16, decode_content=False)):
            received += chunk
            self._spend(len(chunk))
            if time.monotonic() > deadline:
                raise Unreachable(f"it took over {RESPONSE_SECONDS} s to arrive")
        body = bytes(received)
        for _ in range(2):  # A gzipped sitemap may be compressed again for the transfer.
            if body.startswith(_GZIP) and len(body) <= limit:
                packed, body = len(body), _gunzip(body, limit + 1)
                self._spend(len(body) - packed)
        if len(body) > limit:
            raise Skip(f"it is larger than {limit // MEGABYTE} MB")
        return body

    def _spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise Halt("the limit on bytes was reached (raise --max-megabytes)")


def _gunzip(packed: bytes, most: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(most)
    except (OSError, EOFError, zlib.error) as error:
        raise Skip("its compressed data is damaged") from error


def _retry_after(reply: urllib3.BaseHTTPResponse) -> float | None:
    try:
        return urllib3.Retry().get_retry_after(reply) if reply.status >= 300 else None
    except InvalidHeader:
        return None
