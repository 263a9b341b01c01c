"""Going through a site by its sitemaps, feeds and links."""

from collections import deque
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from stylome.corpus import Notice
from stylome.errors import StylomeError
from stylome.ingest.crawl.addresses import identity, may_be_page
from stylome.ingest.crawl.fetching import Fetcher, Halt, Skip, Unreachable
from stylome.ingest.crawl.indexes import Entry, is_index, read_index
from stylome.ingest.crawl.page import Page
from stylome.progress import stage

MOST_INDEXES = 500
_MOST_FEEDS = 10
_FAILURES_IN_A_ROW = 5
_WAITING_PER_PAGE = 20


class Walk:
    """The same responses always give the same walk, so a crawl resumes by walking its journal again."""

    def __init__(self, fetcher: Fetcher, max_pages: int, within: str, encoding: str | None) -> None:
        self.pages: list[str] = []
        self.feed_entries: dict[str, Entry] = {}
        self.notices: list[Notice] = []
        self.unfinished = ""
        self._fetcher, self._site = fetcher, fetcher.site
        self._max_pages, self._within, self._encoding = max_pages, within, encoding
        self._waiting: deque[str] = deque()
        self._indexes: deque[str] = deque()
        self._seen: set[str] = set()
        self._kept: set[str] = set()
        self._seen_indexes: set[str] = set()
        self._guessed: set[str] = set()
        self._requests = self._feeds = self._failures = 0

    def run(self) -> None:
        with stage("Fetching pages") as advance:
            try:
                self._begin()
                while self._waiting or self._indexes:
                    self._step()
                    advance(1)
            except Halt as reason:
                self.unfinished = str(reason)

    def _begin(self) -> None:
        start = self._site.start
        self._seen.add(identity(start))
        try:
            sitemaps = list(self._fetcher.robots(start).sitemaps)
        except Skip as reason:
            raise StylomeError(
                f"Cannot crawl {start}: {reason}. Check the address, or try again later."
            ) from reason
        self._guessed = {urljoin(start, path) for path in ("sitemap.xml", "/sitemap.xml")} - set(sitemaps)
        self._add_indexes([*sitemaps, *sorted(self._guessed)], start)
        self._visit(start, as_index=False)

    def _step(self) -> None:
        room = self._max_pages - self._requests
        if self._indexes and (not self._waiting or len(self._waiting) < room):
            self._visit(self._indexes.popleft(), as_index=True)
        elif room > 0:
            self._visit(self._waiting.popleft(), as_index=False)
        else:
            raise Halt(f"the limit of {self._max_pages:,} pages was reached (raise --max-pages)")

    def _visit(self, url: str, as_index: bool) -> None:
        self._requests += not as_index
        try:
            response = self._fetcher.get(url, sitemap=as_index)
            self._failures = 0
            is_xml = "xml" in response.content_type and "html" not in response.content_type
            if as_index or is_xml or is_index(response.body):
                self._take_index(response.url, response.body)
            elif identity(response.url) not in self._kept:
                self._take_page(Page.of(response, self._encoding))
        except Skip as reason:
            if url not in self._guessed:
                self.notices.append(Notice("skipped", url, f"Skipped {url}: {reason}."))
                self._count_failure(reason)

    def _count_failure(self, reason: Skip) -> None:
        if isinstance(reason, Unreachable):
            self.unfinished = "some pages could not be fetched"
            self._failures += 1
            if self._failures == _FAILURES_IN_A_ROW:
                raise Halt(f"the site stopped answering ({reason})")

    def _take_page(self, page: Page) -> None:
        self._kept.add(identity(page.url))
        self._seen.add(identity(page.url))
        if self._is_within(page.url):
            self.pages.append(page.url)
        self._add_pages(page.links(), page.base)
        if self._feeds < _MOST_FEEDS:
            self._feeds += self._add_indexes(page.feeds(), page.base)

    def _take_index(self, url: str, body: bytes) -> None:
        index = read_index(body)
        self._add_indexes(index.indexes, url)
        self._add_pages((entry.link for entry in index.pages), url)
        for entry in index.pages:
            if (entry.author or entry.date) and (link := self._site.own(entry.link, url)):
                self.feed_entries.setdefault(identity(link), entry)

    def _add_pages(self, links: Iterable[str], base: str) -> None:
        for link in links:
            if len(self._waiting) > self._max_pages * _WAITING_PER_PAGE:
                return
            url = self._site.own(link, base)
            if url and identity(url) not in self._seen and may_be_page(url) and self._is_within(url):
                self._seen.add(identity(url))
                self._waiting.append(url)

    def _add_indexes(self, links: Iterable[str], base: str) -> int:
        before = len(self._indexes)
        for link in links:
            url = self._site.own(link, base)
            if url and url not in self._seen_indexes and len(self._seen_indexes) < MOST_INDEXES:
                self._seen_indexes.add(url)
                self._indexes.append(url)
        return len(self._indexes) - before

    def _is_within(self, url: str) -> bool:
        return urlsplit(url).path.startswith(self._within)
