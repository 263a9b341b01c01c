"""Manners, bounds, discovery and resuming, against servers on loopback."""

import gzip
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest
from crawl import sites, themes

import stylome
from stylome import StylomeError, progress
from stylome.ingest.crawl import fetching
from stylome.ingest.crawl.addresses import Site

POSTS = sites.posts(6)
PATHS = [f"/{post.slug}" for post in POSTS]


@pytest.fixture
def server(serve):
    return serve(themes.wordpress(POSTS))


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the crawler takes, without the wait."""
    taken = []
    monkeypatch.setattr(fetching.time, "sleep", taken.append)
    return taken


def told(corpus):
    return " ".join(notice.message for notice in corpus.notices)


def redirect(location):
    return 302, {"Location": location}, ""


def sitemap(urls, root="urlset", item="url"):
    items = "".join(f"<{item}><loc> {url} </loc></{item}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'.encode()


def test_robots_binds_links_sitemaps_and_redirects(server):
    server.pages["/robots.txt"] = (
        f"\ufeffUser-agent: stylome\nDisallow: {PATHS[0]}\nUser-agent: *\nDisallow: /"
    )
    server.pages["/sitemap.xml"] = sitemap([server.url + PATHS[0]])
    server.pages["/about"] = redirect(PATHS[0])
    corpus = stylome.crawl(server.url)
    assert PATHS[0] not in server.requested
    assert len(corpus) == len(POSTS) - 1
    assert "robots.txt forbids" in told(corpus)


@pytest.mark.parametrize(
    ("robots", "cause"),
    [("User-agent: *\nDisallow: /", "forbids"), *(((code, {}, ""), str(code)) for code in (500, 501, 522))],
)
def test_nothing_is_fetched_without_leave(server, robots, cause):
    server.pages["/robots.txt"] = robots
    with pytest.raises(StylomeError, match=cause):
        stylome.crawl(server.url)
    assert set(server.requested) == {"/robots.txt"}


def test_crawl_delay_outweighs_the_option(server, waits):
    server.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 100"
    stylome.crawl(server.url, delay=0)
    assert sum(wait > 50 for wait in waits) == len(server.log) - 1


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("header", [lambda: "120", lambda: formatdate(time.time() + 120, usegmt=True)])
def test_retry_after(server, waits, status, header):
    answers = [server.pages[PATHS[0]], (status, {"Retry-After": header()}, "")]
    server.pages[PATHS[0]] = answers.pop
    assert len(stylome.crawl(server.url)) == len(POSTS)
    assert 60 < waits[server.requested.index(PATHS[0]) + 1] <= 120


def test_a_long_retry_after_ends_the_crawl_and_binds_the_next(server):
    server.pages[PATHS[3]] = (429, {"Retry-After": "3600"}, "")
    assert not stylome.crawl(server.url).complete
    with pytest.raises(StylomeError, match="wait of 60 minutes"):
        stylome.crawl(server.url, fresh=True)
    assert server.requested[-1] == PATHS[3]


def test_it_stays_on_the_site(server, serve):
    other = serve(themes.wordpress(POSTS))
    server.pages["/robots.txt"] = f"Sitemap: {other.url}/sitemap.xml"
    server.pages["/sitemap.xml"] = sitemap([other.url + PATHS[0]])
    server.pages["/about"] = redirect("/hop")
    server.pages["/hop"] = redirect(other.url.removeprefix("http:"))
    server.pages["/pick0"] = redirect("/pick0")
    server.pages["/"] += (
        f"<a href='{other.url}/'>.</a><a href='{server.url}@{other.url.removeprefix('http://')}/'>.</a>"
        f"<link type=application/rss+xml href='{other.url}/rss'><a href='http://['>.</a>"
    )
    corpus = stylome.crawl(server.url)
    assert other.log == []
    assert len(corpus) == len(POSTS)
    assert "off the site" in told(corpus) and "without end" in told(corpus)


def test_a_site_that_has_moved_says_where(serve):
    other = serve()
    moved = serve({path: redirect(other.url + path) for path in ("/", "/robots.txt")})
    with pytest.raises(StylomeError, match=other.url):
        stylome.crawl(moved.url)
    assert other.requested == ["/robots.txt"]


@pytest.mark.parametrize("status", [200, 203, 206])
def test_robots_is_followed_to_another_host_and_any_success_counts(server, serve, status):
    other = serve({"/rules": (status, {}, f"User-agent: *\nDisallow: {PATHS[0]}")})
    server.pages["/robots.txt"] = redirect(other.url + "/rules")
    assert len(stylome.crawl(server.url)) == len(POSTS) - 1
    assert PATHS[0] not in server.requested


def test_an_empty_success_for_robots_allows_everything(server):
    server.pages["/robots.txt"] = (204, {}, "")
    assert len(stylome.crawl(server.url)) == len(POSTS)


def test_a_public_sites_robots_may_not_lead_to_this_machine(server):
    site = Site("http://example.org/")
    assert site.for_robots(server.url + "/robots.txt", site.start) is None
    assert site.for_robots("/rules", site.start) == "http://example.org/rules"


def test_tls_is_verified(serve, tmp_path, program, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([program("openssl"), *request, "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    server = serve(themes.wordpress(POSTS), tls=tls)
    with pytest.raises(StylomeError, match="verified TLS"):
        stylome.crawl(server.url)
    assert server.log == []
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert len(stylome.crawl(server.url)) == len(POSTS)


def test_sitemap_indexes_gzipped_sitemaps_and_feeds(server):
    urls = [server.url + path for path in PATHS]
    server.pages = {path: server.pages[path] for path in PATHS} | {
        "/": "<link rel=alternate type=application/atom+xml href=atom>",
        "/robots.txt": f"Sitemap: {server.url}/index.xml",
        "/index.xml": sitemap(["/a.xml.gz", "/b.txt", "/index.xml", "/c.xml"], "sitemapindex", "sitemap"),
        "/a.xml.gz": (200, {"Content-Encoding": "gzip"}, gzip.compress(gzip.compress(sitemap(urls[:2])))),
        "/b.txt": "\n".join(urls[2:4]),
        "/c.xml": "not a sitemap",
        "/atom": f"<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='{urls[4]}'/></entry></feed>",
        "/sitemap.xml": sitemap(urls[5:]),
    }
    assert sorted(stylome.crawl(server.url).ids) == sorted(urls)


def test_external_entities_are_not_read(server, serve, tmp_path):
    other = serve({"/entity": "secret"})
    (tmp_path / "entity").write_text("secret")
    server.pages["/sitemap.xml"] = (
        f'<!DOCTYPE urlset SYSTEM "{other.url}/dtd" [<!ENTITY a SYSTEM "{(tmp_path / "entity").as_uri()}">'
        f'<!ENTITY b SYSTEM "{other.url}/entity">]>'
    ).encode() + sitemap(["/x&a;", "/y&b;", "/plain"])
    stylome.crawl(server.url)
    assert "/plain" in server.requested
    assert other.log == [] and "secret" not in " ".join(server.requested)


@pytest.mark.parametrize("packed", [False, True])
def test_an_oversized_page_is_skipped(server, packed):
    body = b" " * (fetching.PAGE_BYTES + 1)
    server.pages["/about"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(body, 1)) if packed else body
    corpus = stylome.crawl(server.url)
    assert len(corpus) == len(POSTS)
    assert "larger than 10 MB" in told(corpus)


def test_the_byte_limit_counts_unpacked_bytes(server):
    server.pages[PATHS[2]] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2_000_000))
    assert "limit on bytes" in told(stylome.crawl(server.url, max_megabytes=1))
    assert server.requested[-1] == PATHS[2]


@pytest.mark.parametrize(
    "body", [b"", b"\x1f\x8b broken", bytes(range(256)), "<div>" * 5000, "<!-- -->", "words"]
)
def test_a_broken_page_does_not_stop_the_rest(server, body):
    server.pages["/about"] = body
    assert len(stylome.crawl(server.url)) == len(POSTS)


def test_the_page_limit_and_going_on_from_it(server):
    first = stylome.crawl(server.url, max_pages=5)
    assert len(set(server.requested) - {"/robots.txt", "/sitemap.xml"}) == 5
    assert not first.complete
    assert len(stylome.crawl(server.url)) == len(POSTS)
    assert all(server.requested.count(path) == 1 for path in PATHS)


def test_it_resumes_after_an_interruption(server):
    class Impatient(progress.Watcher):
        def advance(self, handle, steps):
            if len(server.log) > 6:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watched_by(Impatient()):
        stylome.crawl(server.url)
    resumed = stylome.crawl(server.url)
    assert all(server.requested.count(path) == 1 for path in PATHS)
    anew = stylome.crawl(server.url)
    assert all(server.requested.count(path) == 2 for path in PATHS)
    assert vars(resumed) == vars(anew)


@pytest.mark.parametrize("failure", [(503, {}, ""), (200, {"Content-Length": "9999"}, "<p>Cut short")])
def test_failed_pages_are_fetched_on_the_next_run(server, failure):
    page, server.pages[PATHS[0]] = server.pages[PATHS[0]], failure
    assert not stylome.crawl(server.url).complete
    server.pages[PATHS[0]] = page
    assert len(stylome.crawl(server.url)) == len(POSTS)
    assert server.requested.count(PATHS[1]) == 1


def test_within(server):
    server.pages |= {f"/blog{path}": server.pages[path] for path in PATHS[:3]}
    server.pages["/sitemap.xml"] = sitemap(f"/blog{path}" for path in PATHS[:3])
    assert len(stylome.crawl(server.url, within="blog/")) == 3
    assert not set(PATHS) & set(server.requested)


@pytest.mark.parametrize("address", ["", "ftp://127.0.0.1/", "http://"])
def test_what_is_no_web_address(address):
    with pytest.raises(StylomeError, match="not a web address"):
        stylome.crawl(address)
