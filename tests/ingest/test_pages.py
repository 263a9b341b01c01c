import json

import pytest
from writers import text_by

PARAGRAPHS = [text_by("Ann", seed, words=60).replace("\n\n", " ").replace(". ", ".  ") for seed in range(3)]
TEXT = "\n\n".join(PARAGRAPHS)
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
MENU = "<ul>" + "".join(f"<li><a href=/{at}>Section number {at}</a>" for at in range(60)) + "</ul>"
SITE = '<meta property=og:site_name content="River Post">'


def page(head="", before="", after=""):
    return (
        f"<html><head>{SITE}{head}</head><body><div id=wrapper>{MENU}{before}<div>{BODY}</div>{after}</div>"
    )


def linked(author):
    return f"<script type=application/ld+json>{json.dumps({'@type': 'Article', 'author': author})}</script>"


@pytest.mark.parametrize(
    "after",
    [
        "",
        f"<div id=commentaires><p>{text_by('Ben')}</p></div>",
        f"<div><h3>2 Kommentare</h3><p>{text_by('Ben')}</p></div>",
        f"<blockquote><p>{text_by('Ben', words=40)}</p></blockquote>",
        "<p class=newsletter>Sign up to our letter and hear from us every single week.</p>",
    ],
    ids=["menu", "marked comments", "headed comments", "quotation", "newsletter"],
)
def test_the_article_alone_with_its_own_spacing(read, after):
    assert read("a.html", page(after=after)).texts == [TEXT]


@pytest.mark.parametrize(
    ("head", "before", "author"),
    [
        (linked([{"name": "Ann Lee"}, {"name": "Ben Ray"}]), "", "Ann Lee & Ben Ray"),
        ('<meta name=author content="River Post">', "<div>Posted by <a href=/a>annlee</a></div>", "annlee"),
        ("", "<div>23. Mai 2021 | Von Ann Lee</div>", "Ann Lee"),
        ('<meta name=author content="River Post">', "", None),
        (linked({"@type": "Organization", "name": "The River Post"}), "", None),
        ("<meta name=author content=null>", "", None),
        ("", "<div>Photo by Ben Ray</div>", None),
    ],
)
def test_the_author_is_a_person(read, head, before, author):
    corpus = read("a.html", page(head, before))
    assert corpus.authors == [author] and not (author and author in corpus.texts[0])


def test_an_article_that_waits_for_a_script_is_read(read):
    assert read("a.html", page().replace("id=wrapper", "style='visibility: hidden'")).texts == [TEXT]
    data = json.dumps({"@type": "NewsArticle", "articleBody": TEXT})
    corpus = read("a.html", f"<script type=application/ld+json>{data}</script><body><nav>{MENU}</nav>")
    assert corpus.texts[0].split() == TEXT.split() and "script" in corpus.notices[0].message


def test_an_article_without_spaces_is_not_thought_lost(read):
    prose = "<p>今日は天気がとても良かったので、友達と一緒に公園まで歩いて行きました。</p>"
    corpus = read("a.html", prose * 5)
    assert corpus.texts[0].count("公園") == 5 and not corpus.notices
