"""`stylome.crawl`: one web site into a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from stylome.corpus import Corpus, Notice
from stylome.errors import StylomeError
from stylome.ingest.batches import corpus_of
from stylome.ingest.crawl.addresses import Site, identity, named_as_listing
from stylome.ingest.crawl.articles import read_articles
from stylome.ingest.crawl.detection import detect
from stylome.ingest.crawl.fetching import MEGABYTE, Fetcher
from stylome.ingest.crawl.journal import Journal, journal_of
from stylome.ingest.crawl.page import Page
from stylome.ingest.crawl.template import Template
from stylome.ingest.crawl.walking import Walk
from stylome.ingest.document import Document
from stylome.ingest.options import Options
from stylome.progress import note, stage

DELAY = 1.0
_SAMPLE_PAGES = 150
_SAMPLE_BYTES = 30 * MEGABYTE


@dataclass(repr=False)
class CrawledCorpus(Corpus):
    template: Template = field(default_factory=lambda: Template([]))
    pages: int = 0
    complete: bool = True


def crawl(
    url: str,
    *,
    template: Template | str | PathLike[str] | None = None,
    max_pages: int = 1000,
    max_megabytes: float = 500,
    delay: float | None = None,
    within: str = "/",
    fresh: bool = False,
    **options: Any,
) -> CrawledCorpus:
    """The articles of one site, each with its author, date, title and whatever else its page gives.

    Args:
        url: Where to start.
        template: Replaces the one that would be worked out.
        max_pages, max_megabytes: Where to stop.
        delay: The least number of seconds between requests: 1 by default, or 0 for this machine.
        within: Keep to the paths that start so.
        fresh: Do not resume an unfinished crawl.
        options: Those of `read`, such as `without_speech`.

    Returns:
        A corpus, with the template that read it.

    Example:
        >>> articles = stylome.crawl("https://blog.example.org/", max_pages=200)
    """
    site = Site(url)
    encoding = Options.of(options).encoding
    if not (max_pages >= 1 and max_megabytes > 0 and (delay or 0) >= 0):
        raise StylomeError("--max-pages and --max-megabytes must be above 0, and --delay at least 0.")
    if template is not None and not isinstance(template, Template):
        template = Template.load(template)
    if delay is None:
        delay = 0 if site.is_local else DELAY
    with journal_of(site.start) as journal:
        journal.begin(fresh, reread=template is not None)
        if kept := len(journal):
            note(f"Using {kept:,} responses kept from the last crawl; --fresh fetches them again.")
        fetcher = Fetcher(site, journal, delay, max_megabytes * MEGABYTE)
        walk = Walk(fetcher, max_pages, site.path(within), encoding)
        with fetcher.pool:
            walk.run()
        if not walk.pages:
            journal.finish()
            raise _no_pages(site, walk)
        template = template or detect(
            _pages(journal, _sample(journal, walk.pages), encoding, "Working out the template")
        )
        documents, left_out = read_articles(
            _pages(journal, walk.pages, encoding, "Reading articles"), template
        )
        _fill_from_feeds(documents, walk)
        corpus = corpus_of(documents, **options)
        if not walk.unfinished:
            journal.finish()
    corpus.notices[:0] = [*_warnings(site, walk, corpus), *walk.notices, *left_out]
    return CrawledCorpus(
        **vars(corpus), template=template, pages=len(walk.pages), complete=not walk.unfinished
    )


def _pages(journal: Journal, urls: Sequence[str], encoding: str | None, title: str) -> Iterator[Page]:
    with stage(title, len(urls)) as advance:
        for url in urls:
            if response := journal.find(url):
                yield Page.of(response, encoding)
            advance(1)


def _sample(journal: Journal, urls: list[str]) -> list[str]:
    urls = sorted(url for url in urls if not named_as_listing(url))
    count = min(len(urls), _SAMPLE_PAGES)
    spread = [urls[number * len(urls) // count] for number in range(count)]
    size = sum(len(response.body) for url in spread if (response := journal.find(url)))
    return spread[:: size // _SAMPLE_BYTES + 1]


def _fill_from_feeds(documents: list[Document], walk: Walk) -> None:
    """A feed may name the site's owner for every entry, so it speaks only where no page has a byline."""
    has_bylines = any(document.author for document in documents)
    for document in documents:
        if entry := walk.feed_entries.get(identity(document.id)):
            document.columns["date"] = document.columns.get("date") or entry.date
            if not has_bylines:
                document.author = entry.author


def _no_pages(site: Site, walk: Walk) -> StylomeError:
    cause = walk.notices[0].message if walk.notices else f"{walk.unfinished or 'None is within --within'}."
    return StylomeError(f"Found no pages at {site.start}. {cause} Check the address and the limits.")


def _warnings(site: Site, walk: Walk, corpus: Corpus) -> Iterator[Notice]:
    if walk.unfinished:
        message = f"The crawl is unfinished: {walk.unfinished}. Run it again to go on from here."
        yield Notice("unfinished", site.start, message)
    if not len(corpus):
        message = (
            f"None of the {len(walk.pages):,} pages is an article. Give a template that says where the text "
            "is, or fetch more pages. Text that only JavaScript puts on a page cannot be read."
        )
        yield Notice("no articles", site.start, message)
    elif unsigned := corpus.authors.count(None):
        message = (
            f"{unsigned:,} of {len(corpus):,} articles name no author. Correct the template; "
            'if one person wrote them all, give it author = { value = "Their Name" }.'
        )
        yield Notice("unclear", site.start, message)
