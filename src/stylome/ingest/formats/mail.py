"""Mail: one message (eml) or many (mbox)."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from email.policy import Compat32
from email.utils import parseaddr, parsedate_to_datetime
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import decoded, encoding_of, meant_by, whole
from stylome.ingest.document import Document
from stylome.ingest.files import cause_of
from stylome.ingest.options import Options
from stylome.ingest.replies import strip_mail

_LONGEST_HEADER = 2_000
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
        # A bare address takes the name that it last had. Names are never merged: a list has one address.
        if address := document.columns.get("address"):
            if document.author != address:
                names[address] = document.author
            document.author = names.get(address, address)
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


class _Headers(Compat32):
    """Headers as plain strings. The modern policy takes quadratic time over a long one."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # A header's raw bytes arrive escaped.
        raw = value[:_LONGEST_HEADER].encode(errors="surrogateescape")
        return " ".join(raw.decode("ascii" if raw.isascii() else encoding_of(raw, None), "replace").split())


_POLICY: Any = _Headers()


def _document(data: bytes, options: Options) -> Document:
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_POLICY)
    if not any(header in message for header in ("from", "subject", "date", "to")):
        raise StylomeError("it has no mail headers. If it is plain text, give it the suffix .txt.")
    document = _body(message, options)
    name, address = _sender(message.get("from", ""))
    document.author = _words(name) or address or None
    document.columns |= {"title": _words(message.get("subject", "")) or None, "address": address or None}
    with suppress(ValueError, OverflowError):
        document.columns["date"] = parsedate_to_datetime(message.get("date", "")).isoformat()
    return document


def _sender(header: str) -> tuple[str, str]:
    """`parseaddr` gives up on the unquoted `Lee, Ann <ann@example.org>` that Outlook writes."""
    name, bracket, address = header.rpartition("<")
    name, address = (name.strip("\"' "), address.partition(">")[0]) if bracket else parseaddr(header)
    return (name, address.lower()) if "@" in address else (name or header, "")


def _words(header: str) -> str:
    return str(policy.default.header_factory("subject", header)) if "=?" in header else header


def _parts(part: Any) -> Iterator[Message]:
    """The parts that may be the body: no attachment, and nothing of a forwarded message."""
    if part.get_content_disposition() == "attachment":
        return
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            yield from _parts(child)
    else:
        yield part


def _body(message: Message, options: Options) -> Document:
    parts = list(_parts(message))
    plain, rich = (_body_parts(parts, kind) for kind in ("text/plain", "text/html"))
    marked_up = _from_html([_content(part, options) for part in rich]) if rich else None
    text = "\n".join(_unflowed(part, _content(part, options)) for part in plain)
    if not text.strip():
        return marked_up or Document("")
    # The plain part has the writer's spacing, and the HTML part the formatting.
    document = Document(text, columns=marked_up.columns if marked_up else {})
    strip_mail(document)
    return document


def _body_parts(parts: list[Message], kind: str) -> list[Message]:
    """A picture cuts the text in two. A list's footer, or a file, states a disposition or a name."""
    own = [part for part in parts if part.get_content_type() == kind]
    return own[:1] + [part for part in own[1:] if not (part.get_content_disposition() or part.get_filename())]


def _unflowed(part: Message, text: str) -> str:
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return _FLOWED.sub(r"\1" if str(part.get_param("delsp")).lower() == "yes" else r"\1 ", text)


def _content(part: Any, options: Options) -> str:
    declared = meant_by(part.get_content_charset())
    return decoded(part.get_payload(decode=True), options.encoding or declared).replace("\r\n", "\n")


def _from_html(markups: list[str]) -> Document:
    from stylome.ingest.html import html_document, parse_html

    page, *later = map(parse_html, markups)
    page.extend(later)
    quoted = []
    for part in page.xpath(_QUOTED_PARTS):
        quoted.append(" ".join(part.itertext()))
        part.clear(keep_tail=True)
    document = html_document(page)
    document.note_removal("quoted replies", " ".join(quoted))
    strip_mail(document, quotes_are_gone=bool(document.removed))
    return document
