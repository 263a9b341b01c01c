"""Which pages are articles, and what their fields say."""

import re
from dataclasses import replace

import pytest
from crawl import sites, themes
from crawl.mixtures import mixture
from writers import text_by

import stylome
from stylome.ingest.writing import rows

POSTS = sites.posts(14)


def assert_right(corpus, posts=POSTS):
    assert sites.marks(rows(corpus), posts) == (
        dict.fromkeys(("author", "date", "title", "text"), len(posts)),
        [],
    )


def by_slug(corpus):
    return {row["id"].rpartition("/")[2]: row for row in rows(corpus)}


def simple(posts, byline=lambda post: f"By {post.author}, {post.day}", html=lambda post: post.html):
    def page(post):
        return f"<article><h1>{post.title}</h1><p class=by>{byline(post)}</p>{html(post)}</article>"

    return sites.site(posts, page, lambda post, link: f"<p><a href='{link}'>{post.title}</a></p>")


@pytest.mark.parametrize("theme", ["notmyidea", "simple"])
def test_pelican(serve, tmp_path, theme):
    server = serve(folder=tmp_path / "public")
    sites.pelican(tmp_path, server.url, POSTS, theme)
    corpus = stylome.crawl(server.url)
    assert_right(corpus)
    assert corpus.column("topic") == [post.topic for post in sorted(POSTS, key=lambda post: post.slug)]


def test_hugo(serve, tmp_path, program):
    program("hugo")
    server = serve(folder=tmp_path / "public")
    sites.hugo(tmp_path, server.url, POSTS)
    assert_right(stylome.crawl(server.url))


@pytest.mark.parametrize("theme", themes.THEMES)
def test_themes_without_metadata(serve, theme):
    assert_right(stylome.crawl(serve(theme(POSTS)).url))


@pytest.mark.parametrize("seed", range(25))
def test_random_layouts(serve, seed):
    posts = sites.posts(16, seed)
    assert_right(stylome.crawl(serve(mixture(posts, seed)).url), posts)


@pytest.mark.parametrize("theme", [themes.czech, themes.unlabelled, themes.forum, themes.wordpress])
@pytest.mark.parametrize(
    "writers", [sites.WRITERS[:1], [(name, "male", "30") for name in ("k_77", "Ben", "zuz.k")]]
)
def test_one_author_and_nicknames(serve, theme, writers):
    posts = sites.posts(10, writers=writers)
    assert_right(stylome.crawl(serve(theme(posts)).url), posts)


@pytest.mark.parametrize(
    ("theme", "female", "male"),
    [
        (themes.czech, "žena", "muž"),
        (themes.portuguese, "feminino", "masculino"),
        (themes.forum, "female", "male"),
    ],
)
def test_profile_fields(serve, theme, female, male):
    found = by_slug(stylome.crawl(serve(theme(POSTS)).url))
    for post in POSTS:
        assert found[post.slug]["gender"] == (female if post.gender == "female" else male)
        assert found[post.slug]["age"] == post.age


def test_a_missing_field_is_not_taken_from_a_reply(serve):
    post = next(post for post in POSTS if post.comments)
    pages = themes.forum(POSTS)
    pages[f"/{post.slug}"] = pages[f"/{post.slug}"].replace(f"Age: {post.age}", "")
    assert by_slug(stylome.crawl(serve(pages).url))[post.slug]["age"] is None


@pytest.mark.parametrize("heading", ["", "<h3>Comments</h3>"])
def test_readers_are_not_named_where_articles_have_no_byline(serve, heading):
    def html(post):
        remarks = (
            f"<div><p>Posted by {name} on {day}</p><p>{text}</p></div>" for name, day, text in post.comments
        )
        return f"<div>{post.html}</div>{heading}{''.join(remarks)}"

    corpus = stylome.crawl(serve(simple(POSTS, lambda post: post.day, html)).url)
    assert corpus.authors == [None] * len(POSTS)
    assert not any("Remark" in text for text in corpus.texts)
    assert any("name no author" in notice.message for notice in corpus.notices)


def test_a_topic_or_a_photographer_is_not_an_author(serve):
    pages = simple(POSTS, lambda post: f"{post.topic} · {post.day} · Photo by Pat Lens")
    assert stylome.crawl(serve(pages).url).authors == [None] * len(POSTS)


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("By <a href='/author/a'>Ann Lee</a>, <a href='/author/b'>Ben Ray</a>", "Ann Lee & Ben Ray"),
        ("By Ann Lee, Ben Ray and Cat Fox", "Ann Lee & Ben Ray & Cat Fox"),
        ("By Ann Lee, staff writer", "Ann Lee"),
        ("By <b>Lee, Ann</b>", "Lee, Ann"),
        ("By 007", "007"),
        ("By Anonymous", None),
        ("By", None),
    ],
)
def test_unusual_bylines(serve, byline, author):
    pages = simple(POSTS, lambda post: f"{byline if post is POSTS[0] else 'By ' + post.author} | {post.day}")
    assert by_slug(stylome.crawl(serve(pages).url))[POSTS[0].slug]["author"] == author


def test_the_whole_text_stays_with_its_habits_and_formatting(serve):
    def html(post):
        return (
            f"<p>Hello {post.slug}!</p>{post.html}<h2>Part {post.slug}</h2><ul><li>{post.title}</ul>"
            f"<p><b>Note:</b> two  spaces ,and <i>{post.slug}</i>.</p>"
            "<blockquote>Another's words.</blockquote>"
            f"<p>On {post.day} we left {post.slug}.</p><p>By {post.slug} we slept.</p>"
        )

    found = by_slug(stylome.crawl(serve(simple(POSTS, html=html)).url))
    for post in POSTS:
        assert found[post.slug]["text"] == (
            f"Hello {post.slug}!\n\n{post.text}\n\nPart {post.slug}\n\n{post.title}\n\n"
            f"Note: two  spaces ,and {post.slug}.\n\n"
            f"On {post.day} we left {post.slug}.\n\nBy {post.slug} we slept."
        )
        counts = [
            value for name, value in found[post.slug].items() if re.search("bold|italic|headings", name)
        ]
        assert counts == [1, 1, 1]


def test_an_archive_of_names_and_dates_beside_the_text(serve):
    items = (
        f"<li><span class=date>3 May {1900 + n}</span> by <b class=author>Old Hand</b>" for n in range(100)
    )
    archive = f"<div class=sidebar><ul>{''.join(items)}</ul></div>"
    assert_right(
        stylome.crawl(serve({path: page + archive for path, page in themes.unlabelled(POSTS).items()}).url)
    )


def test_verse(serve):
    def html(post):
        words = post.text.split()
        return "<p>" + "<br>".join(" ".join(words[at : at + 5]) for at in range(0, len(words), 5)) + "</p>"

    assert_right(stylome.crawl(serve(simple(POSTS, html=html)).url))


def test_the_pages_of_an_article_are_joined(serve):
    post, pages = POSTS[0], simple(POSTS)
    rest = replace(post, text=text_by(post.author, 100, 80))
    pages[f"/{post.slug}?page=2"] = simple([rest])[f"/{post.slug}"]
    pages[f"/{post.slug}?print=1"] = pages[f"/{post.slug}"]
    pages[f"/{post.slug}"] += "<nav><a href='?page=2'>Next</a> <a href='?print=1'>Print</a></nav>"
    assert_right(
        stylome.crawl(serve(pages).url), [replace(post, text=f"{post.text} {rest.text}"), *POSTS[1:]]
    )


def test_the_later_pages_of_a_thread_are_not_articles(serve):
    post, pages = next(post for post in POSTS if post.comments), themes.forum(POSTS)
    reply = replace(post, author="Rita Reader", text=text_by("Rita Reader"))
    pages[f"/{post.slug}?start=20"] = themes.forum([reply])[f"/{post.slug}"]
    pages[f"/{post.slug}"] += "<a href='?start=20'>2</a>"
    assert_right(stylome.crawl(serve(pages).url))


def test_sections_with_different_layouts(serve):
    others = sites.posts(6, seed=1)
    second = {path: page for path, page in themes.wordpress(others).items() if path.count("-")}
    pages = themes.portuguese(POSTS) | second
    pages["/"] += "".join(f"<a href='{path}'>.</a>" for path in second)
    assert_right(stylome.crawl(serve(pages).url), POSTS + others)


@pytest.mark.parametrize("declared", ["header", "meta", "option"])
def test_legacy_encodings(serve, declared):
    posts = sites.posts(8, writers=sites.WRITERS[:2])
    meta = "<meta charset=windows-1250>" * (declared == "meta")
    headers = {"Content-Type": "text/html; charset=windows-1250"} if declared == "header" else {}
    pages = {
        path: (200, headers, (meta + page).encode("cp1250")) for path, page in themes.czech(posts).items()
    }
    encoding = "cp1250" if declared == "option" else None
    assert_right(stylome.crawl(serve(pages).url, encoding=encoding), posts)


def test_a_bad_byte_in_an_undeclared_page_is_named(serve):
    posts = sites.posts(8, writers=sites.WRITERS[:2])
    pages = {path: (200, {}, page.encode()) for path, page in themes.czech(posts).items()}
    path = next(path for path in pages if posts[0].slug in path)
    pages[path] = (200, {}, b"<!-- \x92 -->" + pages[path][2])
    url = serve(pages).url
    corpus = stylome.crawl(url)
    assert len(corpus) == 7 and any("0x92 on line 1" in notice.message for notice in corpus.notices)
    assert_right(stylome.crawl(url, encoding="utf-8"), posts)


def test_a_feed_names_the_authors_that_pages_do_not(serve):
    pages = simple(POSTS, lambda post: post.day)
    items = [
        f"<item><link>/{post.slug}</link><dc:creator>{post.author}</dc:creator></item>" for post in POSTS
    ]
    items.insert(0, f"<item><link>/{POSTS[0].slug}#c1</link><dc:creator>Rita Reader</dc:creator></item>")
    pages["/rss"] = (
        f"<rss xmlns:dc='http://purl.org/dc/elements/1.1/'><channel>{''.join(items)}</channel></rss>"
    )
    pages["/"] = "<link rel=alternate type=application/rss+xml href=/rss>"
    assert_right(stylome.crawl(serve(pages).url))
