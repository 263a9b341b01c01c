"""Saved web pages, Markdown and EPUB books."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple
from urllib.parse import unquote

from lxml.html import HtmlElement

from stylome.ingest.dates import iso_date
from stylome.ingest.decoding import decoded, whole
from stylome.ingest.document import FORMATTING, Document
from stylome.ingest.formats.packages import Package, first_text
from stylome.ingest.html import html_document, parse_html
from stylome.ingest.options import Options

_COMMENTS = re.compile(
    r"(?<!\S)(comments?|comment-?list|comments-\w+|disqus_thread|respond|diskuse)(?!\S)", re.I
)
_FURNITURE = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|menu|sidebar|footer|masthead|banner|breadcrumbs?|cookies?|share|sharing"
    r"|social|related|newsletter|advert|ads|byline|author|dateline|meta|tags|pagination|toc|pagenum"
    r"|complementary|contentinfo)(?![a-z])",
    re.IGNORECASE,
)
_META = {
    "author": ("author", "dc.creator", "citation_author", "article:author"),
    "date": ("article:published_time", "date", "dc.date", "citation_date", "datepublished"),
    "title": ("og:title", "dc.title", "citation_title"),
}
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n((?:[\w-]+[ \t]*[:=].*\n)(?:.*\n){0,100}?)(?:\1|\.\.\.)\s*\n"
)
_FIELD = re.compile(r"^(author|title|date)[ \t]*[:=](.*)", re.IGNORECASE | re.MULTILINE)


class _Sizes(NamedTuple):
    text: int
    paragraphs: int


def read_html(file: IO[bytes], options: Options) -> Iterator[Document]:
    page = parse_html(decoded(whole(file), options.encoding))
    stated = _stated(page)
    furniture = _take_furniture(page)
    document = html_document(_article(page))
    document.note_removal("boilerplate", furniture)
    yield _described(document, stated, options)


def _stated(page: HtmlElement) -> dict[str, str | None]:
    tags = {
        (meta.get("name") or meta.get("property") or meta.get("itemprop") or "").lower(): meta.get("content")
        for meta in page.iter("meta")
        if "://" not in meta.get("content", "")
    }
    stated = {field: next(filter(None, map(tags.get, names)), None) for field, names in _META.items()}
    stated["title"] = stated["title"] or first_text(page, "title", "h1")
    stated["date"] = stated["date"] or next(iter(page.xpath("//time/@datetime")), None)
    return stated


def _described(document: Document, stated: dict[str, str | None], options: Options) -> Document:
    document.author = stated.get("author")
    document.columns |= {
        "title": stated.get("title"),
        "date": iso_date(stated.get("date"), options.date_order),
    }
    return document


def _take_furniture(page: HtmlElement) -> str:
    """Remove readers' comments, menus and the like, and return their text."""
    for unseen in list(page.iter("script", "style")):
        unseen.clear(keep_tail=True)
    taken = []
    for is_furniture in (_is_comments, _is_furniture):
        sizes = _Sizes(len(page.text_content()), _in_paragraphs(page))
        for element in page.xpath("//body//*"):
            if is_furniture(element, sizes):
                taken.append(" ".join(element.itertext()))
                element.clear(keep_tail=True)
    return " ".join(taken)


def _labels(element: HtmlElement) -> str:
    return " ".join(element.get(name, "") for name in ("id", "class", "role"))


def _in_paragraphs(element: HtmlElement) -> int:
    return sum(len(paragraph.text_content()) for paragraph in element.iterdescendants("p"))


def _is_comments(element: HtmlElement, page: _Sizes) -> bool:
    return bool(_COMMENTS.search(_labels(element))) and len(element.text_content()) < 0.98 * page.text


def _is_furniture(element: HtmlElement, page: _Sizes) -> bool:
    """A wrapper of the whole page may be classed `has-sidebar`, so what holds most of the text stays."""
    if element.tag == "header" or (element.tag != "article" and _FURNITURE.search(_labels(element))):
        return len(element.text_content()) < page.text / 2 and _in_paragraphs(element) <= page.paragraphs / 2
    if element.tag in ("ul", "ol", "div", "table") and len(links := element.findall(".//a")) > 2:
        linked = sum(len(link.text_content().strip()) for link in links)
        return linked > 0.8 * len(" ".join(element.text_content().split()))
    return False


def _article(page: HtmlElement) -> HtmlElement:
    """The element that the page marks as its text, if that holds a fair share of it."""
    for path in (
        "//*[@itemprop='articleBody']",
        "//article[not(ancestor::article)]",
        "//main|//*[@role='main']",
    ):
        found = page.xpath(path)
        sizes = [len(element.text_content().strip()) for element in found]
        if found and max(sizes) > max(0.7 * sum(sizes), 0.2 * len(page.text_content().strip())):
            return found[sizes.index(max(sizes))]
    return page


def read_markdown(file: IO[bytes], options: Options) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    text, stated = decoded(whole(file), options.encoding), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        stated = {name.lower(): value.strip(" \t\r\"'[]") or None for name, value in _FIELD.findall(front[2])}
    # Line ends stay, as in plain text, so that verse keeps its lines; an indented paragraph is not code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    yield _described(html_document(parser.render(text)), stated, options)


def read_epub(file: IO[bytes], options: Options) -> Iterator[Document]:
    with Package(file) as book:
        index = book.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        contents = book.xml(index)
        items = {item.get("id"): item for item in contents.iterfind(".//{*}item")}
        spine = [ref.get("idref") for ref in contents.iterfind(".//{*}itemref") if ref.get("linear") != "no"]
        names = [
            posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(items[id].get("href"))))
            for id in spine
            if "nav" not in items[id].get("properties", "").split()
            and "html" in items[id].get("media-type", "")
        ]
        chapters = [
            html_document(decoded(book.read(name), options.encoding)) for name in dict.fromkeys(names)
        ]
    document = Document(
        "\n\n".join(chapter.text for chapter in chapters if chapter.text),
        columns={name: sum(chapter.columns[name] for chapter in chapters) for name in FORMATTING},
        removed=dict(sum((Counter(chapter.removed) for chapter in chapters), Counter())),
    )
    tags = {"author": "creator", "title": "title", "date": "date"}
    yield _described(document, {field: first_text(contents, tag) for field, tag in tags.items()}, options)
