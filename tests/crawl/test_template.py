"""The command, and templates as people correct them."""

import pytest
from crawl import sites, themes
from hypothesis import given
from hypothesis import strategies as st

import stylome
from stylome.ingest.crawl.template import Layout, Place, Template

POSTS = sites.posts(8)


def test_print_correct_and_reuse(serve, cli, tmp_path):
    server, template, out = serve(themes.czech(POSTS)), tmp_path / "site.toml", tmp_path / "site.jsonl"
    run = cli("crawl", server.url, "--save-template", template, "--out", out, "--explain")
    assert run.code == 0
    assert template.read_text() in run.out and f"Left out {server.url}/about" in run.out
    assert sorted(stylome.read(out).authors) == sorted(post.author for post in POSTS)

    requests = len(server.log)
    lines = [line for line in template.read_text().splitlines() if not line.startswith("author")]
    lines += ['author = { value = "Eva" }', '"oddíl" = { select = "p", after = "Rubrika" }']
    template.write_text("\r\n".join(lines), encoding="utf-8-sig")
    documents = cli("crawl", server.url, "--template", template, "--format", "json").json
    assert [(row["author"], row["oddíl"]) for row in documents] == [
        ("Eva", row["topic"]) for row in documents
    ]
    assert len(documents) == len(POSTS)
    assert server.requested[requests:] == ["/robots.txt"]


def test_no_articles_leave_an_earlier_corpus_alone(serve, cli, tmp_path):
    out = tmp_path / "site.csv"
    out.write_text("earlier")
    run = cli("crawl", serve({"/": "<p>Loading</p>"}).url, "--out", out)
    assert "is an article" in run.out
    assert out.read_text() == "earlier"


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("text = 'p'", "[[layout]]"),
        ("[[layout]]\ntext = p", "line 2"),
        ("[[layout]]\ntitle = 'h1'", "needs text"),
        ("[[layout]]\ntext = 'p >'", "not a CSS selector"),
        ("[[layout]]\ntext = 'p'\nskip = 'div'", "skip must be a list"),
        ("[[layout]]\ntext = 'p'\nauthor = { selector = 'b' }", "no key 'selector'"),
        ("[[layout]]\ntext = 'p'\nneeds = ['date']", "needs names 'date'"),
        ("[[layout]]\ntext = 'p'\naddress = '('", "regular expression"),
    ],
)
def test_a_faulty_template_is_refused_before_any_request(serve, cli, tmp_path, toml, cause):
    server, template = serve(), tmp_path / "site.toml"
    template.write_text(toml)
    run = cli("crawl", server.url, "--template", template)
    assert (run.code, server.log) == (2, [])
    assert cause in run.err and "site.toml" in run.err


@given(text=st.text(st.characters(codec="utf-8")))
def test_a_saved_template_loads_as_it_was(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "saved.toml"
    template = Template([Layout("div", skip_lines=[text], places={"author": Place("p", after=text, part=2)})])
    template.save(path)
    assert Template.load(path) == template
