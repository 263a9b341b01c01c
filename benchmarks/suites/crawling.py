"""Crawling a site.

Sites of made-up articles are served on loopback and crawled with default options. Three have 100 articles
each: Pelican's default theme, a Hugo theme, and a Czech site with no metadata markup, whose comments share
a table cell with the text. The random layouts, of 16 articles each, mix title, byline, date, comment and
listing styles; the detector was developed on the same parts, in other combinations. A text is right if it
has exactly the article's words. The baseline is trafilatura's extraction from each article's page, told
which pages are articles and forgiven a title at the start of the text. Stylome's time includes every page
that is not an article; both include fetching.
"""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import trafilatura
import urllib3

import stylome
from benchmarks.harness import Corpora, Figure, speed, timed
from stylome import progress
from stylome.ingest.writing import rows

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from crawl import sites, themes
from crawl.mixtures import mixture
from crawl.serving import serving

FIELDS = ("author", "date", "title", "text")
LAYOUT_SEEDS = range(1000, 1100)


class Quiet(progress.Watcher):
    def note(self, message: str) -> None:
        pass


def measure(corpora: Corpora) -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, STYLOME_HOME=folder),
        progress.watched_by(Quiet()),
    ):
        posts = sites.posts(100, seed=100)
        for name, build in (("Pelican", sites.pelican), ("Hugo", sites.hugo)):
            with serving(folder=Path(folder, name, "public")) as server:
                build(Path(folder, name), server.url, posts)
                yield from _figures(name, _marks(server.url, posts))
        with serving(themes.czech(posts)) as server:
            yield from _figures("No markup", _marks(server.url, posts))

        total: Counter = Counter()
        for seed in LAYOUT_SEEDS:
            posts = sites.posts(16, seed)
            with serving(mixture(posts, seed)) as server:
                total.update(_marks(server.url, posts))
        yield from _figures(f"{len(LAYOUT_SEEDS)} random layouts", total)

        with serving(themes.wordpress(sites.posts(800))) as server:
            ours, corpus = timed(lambda: stylome.crawl(server.url))
            theirs, _ = timed(lambda: _trafilatura(corpus.ids))
        yield speed(f"Fetching and reading {len(corpus)} articles", ours, "trafilatura", theirs)


def _marks(url: str, posts: list) -> Counter:
    corpus = stylome.crawl(url)
    ours, strays = sites.marks(rows(corpus), posts)
    left_out = [notice.source for notice in corpus.notices if notice.kind == "not an article"]
    theirs, _ = sites.marks(
        _trafilatura([url for url in corpus.ids + left_out if _is_post(url, posts)]), posts
    )
    return Counter(
        ours, articles=len(posts), strays=len(strays), **{f"peer {name}": theirs[name] for name in FIELDS}
    )


def _is_post(url: str, posts: list) -> bool:
    return any(post.slug in url for post in posts)


def _trafilatura(urls: list[str]) -> list[dict]:
    found = []
    for url in urls:
        html = urllib3.request("GET", url).data
        if page := trafilatura.bare_extraction(html, with_metadata=True, include_comments=False):
            page.text = (page.text or "").removeprefix(page.title or "")
            found.append({"id": url, **{name: getattr(page, name) or "" for name in FIELDS}})
    return found


def _figures(site: str, marks: Counter) -> Iterator[Figure]:
    def shares(prefix: str) -> str:
        return ", ".join(f"{marks[prefix + name] / marks['articles']:.1%}" for name in FIELDS)

    yield Figure(
        f"{site}: author, date, title, text right",
        shares(""),
        f"trafilatura {shares('peer ')}",
    )
    yield Figure(f"{site}: other pages taken for articles", str(marks["strays"]))
