"""Saved web pages: HTML, and MHTML with the page's pictures in the same file."""

from collections.abc import Iterator
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest.decoding import decoded, markup_encoding, whole
from stylome.ingest.document import Document
from stylome.ingest.formats.mime import cut_doubt, parse_message, part_text
from stylome.ingest.formats.refusals import chat_in_another_form
from stylome.ingest.options import Options
from stylome.ingest.pages.tree import Tree

_CHATS = {
    "Telegram": "//div[@class='history']/div[starts-with(@class, 'message ')]",
    "Discord": "//div[@class='chatlog']/div[starts-with(@class, 'chatlog__')]",
    "Signal": "//div[@class='page']/div[starts-with(@class, 'msg')]/span[@class='sender']",
    "Meta": "//*[@role='main']/*[contains(@class, '_a6-g') or starts-with(@class, 'pam _3-95')]",
}


def read_html(file: IO[bytes], options: Options) -> Iterator[Document]:
    data = whole(file)
    yield _document(decoded(data, options.encoding or markup_encoding(data)))


def read_mhtml(file: IO[bytes], options: Options) -> Iterator[Document]:
    archive = parse_message(whole(file))
    pages = [part for part in archive.walk() if part.get_content_type() == "text/html"]
    if not pages:
        raise StylomeError("it holds no web page. Save the page again, as HTML.")
    # The others are frames. RFC 2387 names the root, or puts it first.
    named = [page for page in pages if page.get("content-id", "") == archive.get_param("start")]
    root = (named or pages)[0]
    document = _document(part_text(root, options.encoding))
    document.doubt = cut_doubt(archive, root) or document.doubt
    yield document


def _document(html: str) -> Document:
    from stylome.ingest.pages.article import article

    page = Tree(html)
    for platform, path in _CHATS.items():
        if page.root.xpath(path):
            raise chat_in_another_form(platform)
    return article(page)
