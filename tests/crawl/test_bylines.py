"""Small sites whose bylines, feeds or texts once misled the crawler."""

import pytest
from writers import text_by

import stylome

NAMES = ["Ann Lee", "Ben Ray", "Cat Fox"] * 2


def site(bylines, texts=None):
    pages = {"/": "".join(f"<a href=/note{at}>Note {at}</a>" for at in range(len(bylines)))}
    for at, byline in enumerate(bylines):
        text = (texts or {}).get(at) or text_by("Ann", at, words=150)
        body = "".join(f"<p>{part}</p>".replace("\n", "<br>") for part in text.split("\n\n"))
        pages[f"/note{at}"] = (
            f"<title>Note {at}</title><main><h1>Note {at}</h1>"
            f"<div class=meta-author>{at + 1} May 2021 · {byline}</div><div class=text>{body}</div></main>"
        )
    return pages


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("Ann Lee, Dan Orr", "Ann Lee & Dan Orr"),
        ("Cat Fox, Dan de Orr, and Ann Lee", "Cat Fox & Dan de Orr & Ann Lee"),
        ("Ann Lee, Senior Editor", "Ann Lee"),
        ("The rowing club", "The rowing club"),
    ],
)
def test_co_authors_and_groups_are_named_in_full(serve, byline, author):
    assert stylome.crawl(serve(site([*NAMES, byline])).url).authors == [*NAMES, author]


def test_a_place_after_every_name_is_no_co_author(serve):
    bylines = [f"{name}, {place}" for name, place in zip(NAMES, ["New York", "Cape Town"] * 3, strict=True)]
    assert stylome.crawl(serve(site(bylines)).url).authors == NAMES


def test_a_feed_served_as_a_page_is_read_as_a_feed(serve):
    pages = site(NAMES)
    item = f"<item><link>/note5</link><description><p>{text_by('Ben')}</p></description></item>"
    pages["/"] = pages["/"].replace("/note5", "/feed/index.html")
    pages["/feed/index.html"] = f"<?xml version='1.0'?>\n<rss><channel>{item}</channel></rss>"
    corpus = stylome.crawl(serve(pages).url)
    assert (corpus.authors, corpus.pages) == (NAMES, len(NAMES) + 1)


@pytest.mark.parametrize(("sender", "is_kept"), [("Ann Lee", True), ("Dan Orr", False)])
def test_a_reprinted_mail_stays_if_the_posts_author_sent_it(serve, sender, is_kept):
    opening, letter = text_by("Ann", 8, words=60), text_by("Ann", 9, words=90)
    text = f"{opening}\n\nFrom: {sender}\nTo: Ann Lee\nDate: 2 May 2021 10:15\nSubject: Oars\n\n{letter}"
    corpus = stylome.crawl(serve(site(NAMES, {0: text})).url)
    assert corpus.texts[0] == (f"{opening}\n\n{letter}" if is_kept else opening)
