"""Mail: one message (eml, or Outlook's msg) or many (mbox)."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import getaddresses, parseaddr, parsedate_to_datetime
from functools import partial
from itertools import chain, pairwise
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import whole
from stylome.ingest.document import Document
from stylome.ingest.files import cause_of
from stylome.ingest.formats.mime import cut_doubt, header_text, parse_message, part_text
from stylome.ingest.options import Options
from stylome.ingest.replies import strip_mail

_ENVELOPE = re.compile(rb"From \S+.* \d\d?:\d\d.*\d{4}")
_HEADER = re.compile(rb"[!-9;-~]+:")
_KNOWN_HEADER = re.compile(
    rb"(?:From|To|Cc|Date|Subject|Sender|Received|References|Status|Path|Newsgroups"
    rb"|(?:X|Return|Delivered|Message|MIME|Content|Reply|In|List|DKIM|ARC|Envelope|Authentication)-[\w-]+):",
    re.IGNORECASE,
)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# How Mailman, Google Groups, Groups.io, Sympa and Yahoo Groups rewrite a sender's name for DMARC.
_REWRITTEN = re.compile(r"['\"]?(.+?)(?:---)?['\"]* (?:(?:\((?:\S+@\S+ )?)?via \S.*|\S+@\S+ \[\S+\])")
_ORIGINAL_SENDER = ("x-original-from", "reply-to", "cc")
_QUOTED_PARTS = (
    "//*[contains(@class,'gmail_quote') or contains(@class,'gmail_attr') or contains(@class,'yahoo_quoted')"
    " or contains(@class,'signature')]"
)
# Gmail's `div` holds a forwarded message whole; in a reply it holds the answers between the quotations too.
_HOLDS_ANSWERS = (
    "self::div[contains(@class,'gmail_quote')][not(starts-with(normalize-space(), '--'))]"
    "[blockquote or preceding-sibling::div[contains(@class,'gmail_quote')][position() < 4]/blockquote]"
)


def read_message(file: IO[bytes], options: Options) -> Iterator[Document]:
    yield _document(whole(file), options)


def read_outlook(file: IO[bytes], options: Options) -> Iterator[Document]:
    import oxmsg

    message = oxmsg.Message.load(whole(file))
    plain, rich = (
        text.rstrip("\0").replace("\r\n", "\n") for text in (message.body or "", message.html_body or "")
    )
    if not (plain or rich):
        raise StylomeError("it has no plain or HTML text: it may be encrypted, or rich text. Save it as txt.")
    document = _body(plain, [rich] if rich else [], message.subject.rstrip("\0"))
    _sign(document, (message.sender or "").replace("\0", ""))
    document.columns["date"] = message.sent_date and message.sent_date.isoformat()
    yield document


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
    lines = iter(partial(file.readline, limits.RECORD), b"")
    first = next(lines, b"").removeprefix(codecs.BOM_UTF8)
    for line, following in pairwise(chain([first], lines, [b""])):
        # Without a date on the line, "From here on" above a writer's "Note:" would pass for one.
        if line.startswith(b"From ") and (_HEADER if _ENVELOPE.match(line[:300]) else _KNOWN_HEADER).match(
            following
        ):
            if message.strip():
                yield message
            message = bytearray()
        elif len(message) < limits.RECORD:  # The text comes first; what is cut off is attachments.
            message += line
    if message.strip():
        yield message


def _document(data: bytes, options: Options) -> Document:
    message = parse_message(data)
    if not any(header in message for header in ("from", "subject", "date", "to")):
        raise StylomeError("it has no mail headers. If it is plain text, give it the suffix .txt.")
    parts = list(_parts(message))
    bodies = [_body_parts(parts, kind) for kind in ("text/plain", "text/html")]
    plain, rich = ([part_text(part, options.encoding) for part in body] for body in bodies)
    text = "\n".join(plain)
    if message.get_content_type() in _ENCRYPTED or text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise StylomeError(
            "it is encrypted or sealed with PGP or S/MIME. Save it from the mail program as txt."
        )
    document = _body(text, rich, header_text(message.get("subject", "")))
    _sign(document, message.get("from", ""), *(message.get(header, "") for header in _ORIGINAL_SENDER))
    if read := bodies[0] or bodies[1]:
        document.doubt = cut_doubt(message, read[-1])
    with suppress(ValueError, OverflowError):
        document.columns["date"] = parsedate_to_datetime(message.get("date", "")).isoformat()
    return document


def _sign(document: Document, sender: str, *others: str) -> None:
    """`parseaddr` gives up on the unquoted `Lee, Ann <ann@example.org>` that Outlook writes."""
    name, bracket, address = sender.rpartition("<")
    name, address = (name.strip("\"' "), address.partition(">")[0]) if bracket else parseaddr(sender)
    name, address = (name, address.lower()) if "@" in address else (name or sender, "")
    name = header_text(name)
    if rewritten := _REWRITTEN.fullmatch(
        name
    ):  # The address is the list's. One of `others` may have the sender's.
        name, people = rewritten[1], (person for other in others for person in getaddresses([other]))
        own = (box for who, box in people if name in (header_text(who), box.partition("@")[0]))
        address = next(own, "").lower()
        name = "" if address.startswith(f"{name}@") else name
    document.author = name or address or None
    document.columns["address"] = address or None


def _parts(part: Any) -> Iterator[Message]:
    """The parts that may be the body: no attachment, and nothing of a forwarded message."""
    if part.get_content_disposition() == "attachment":
        return
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            yield from _parts(child)
    else:
        yield part


def _body(plain: str, rich: list[str], subject: str) -> Document:
    """The plain part has the writer's spacing, and the HTML part the formatting."""
    document = _from_html(rich) if rich else Document("")
    quotes_are_gone = bool(document.removed) and not plain.strip()
    if plain.strip():
        document = Document(plain, columns=document.columns)
    document.columns["title"] = subject or None
    strip_mail(document, quotes_are_gone)
    return document


def _body_parts(parts: list[Message], kind: str) -> list[Message]:
    """A picture cuts the text in two. A list's footer, or a file, states a disposition or a name."""
    own = [part for part in parts if part.get_content_type() == kind]
    return own[:1] + [part for part in own[1:] if not (part.get_content_disposition() or part.get_filename())]


def _from_html(markups: list[str]) -> Document:
    from stylome.ingest.html import html_document, parse_html

    page, *later = map(parse_html, markups)
    page.extend(later)
    quoted = []
    for part in [part for part in page.xpath(_QUOTED_PARTS) if not part.xpath(_HOLDS_ANSWERS)]:
        quoted.append(" ".join(part.itertext()))
        part.clear(keep_tail=True)
    document = html_document(page)
    document.note_removal("quoted replies", " ".join(quoted))
    return document
