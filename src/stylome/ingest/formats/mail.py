"""Mail: one message (eml) or many (mbox)."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import decoded, whole
from stylome.ingest.document import Document
from stylome.ingest.files import cause_of
from stylome.ingest.options import Options
from stylome.ingest.replies import strip_mail

_SEPARATOR = re.compile(rb"From \S+.* \d\d?:\d\d.*\d{4}")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_FLOWED = re.compile(r"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)
_QUOTED_PARTS = (
    "//*[contains(@class,'gmail_quote') or contains(@class,'yahoo_quoted') or contains(@class,'signature')]"
)


def read_message(file: IO[bytes], options: Options) -> Iterator[Document]:
    yield _document(whole(file), options)


def read_mailbox(file: IO[bytes], options: Options) -> Iterator[Document]:
    names: dict[str, str | None] = {}
    for number, data in enumerate(_messages(file), 1):
        try:
            document = _document(_ESCAPED_FROM.sub(rb"\1", data), options)
        except Exception as error:  # One broken message must not cost the rest.
            document = Document("", fault=cause_of(error))
        if address := document.columns.get("address"):
            document.author = names.setdefault(address, document.author)
        document.place = number
        yield document


def _messages(file: IO[bytes]) -> Iterator[bytearray]:
    """`mailbox` needs a path, and takes any line of a body that starts with "From " for a new message."""
    message = bytearray()
    while line := file.readline(limits.RECORD):
        if _SEPARATOR.match(line[:300]):
            if message.strip():
                yield message
            message = bytearray()
        elif len(message) < limits.RECORD:  # The text comes first; what is cut off is attachments.
            message += line
    if message.strip():
        yield message


def _document(data: bytes, options: Options) -> Document:
    message: Any = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    if not any(header in message for header in ("from", "subject", "date", "to")):
        raise StylomeError("it has no mail headers. If it is plain text, give it the suffix .txt.")
    document = _body(message, options)
    if sender := next(iter(getattr(message["from"], "addresses", ())), None):
        address = _header(sender.addr_spec).lower()
        document.author = _header(sender.display_name) or address
        document.columns["address"] = address
    sent = getattr(message["date"], "datetime", None)
    document.columns |= {
        "title": _header(message["subject"] or "") or None,
        "date": sent and sent.isoformat(),
    }
    return document


def _header(value: str) -> str:
    """Headers may hold raw UTF-8, which the parser hands over as escaped bytes."""
    return str(value).encode(errors="surrogateescape").decode(errors="replace")


def _body(message: EmailMessage, options: Options) -> Document:
    plain, rich = (message.get_body((kind,)) for kind in ("plain", "html"))
    marked_up = None if rich is None else _from_html(_content(rich, options))
    text = "" if plain is None else _content(plain, options)
    if plain is None or not text.strip():
        return marked_up or Document("")
    if str(plain.get_param("format")).lower() == "flowed":
        text = _FLOWED.sub(r"\1" if str(plain.get_param("delsp")).lower() == "yes" else r"\1 ", text)
    # The plain part has the writer's spacing, and the HTML part the formatting.
    document = Document(text, columns=marked_up.columns if marked_up else {})
    strip_mail(document)
    return document


def _content(part: Any, options: Options) -> str:
    charset = part.get_content_charset()
    declared = None if charset in ("us-ascii", "unknown-8bit") else charset
    return decoded(part.get_payload(decode=True), options.encoding or declared).replace("\r\n", "\n")


def _from_html(markup: str) -> Document:
    from stylome.ingest.html import html_document, parse_html

    page, quoted = parse_html(markup), []
    for part in page.xpath(_QUOTED_PARTS):
        quoted.append(" ".join(part.itertext()))
        part.clear(keep_tail=True)
    document = html_document(page)
    document.note_removal("quoted replies", " ".join(quoted))
    strip_mail(document, quotes_are_gone=bool(document.removed))
    return document
