"""MIME messages, as mail and saved pages are packed: their headers and the text of their parts."""

import codecs
import re
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import Any

from stylome.ingest.decoding import decoded, guessed, markup_encoding, meant_by

_LONGEST_HEADER = 2_000
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?: (?==\?))?)+", re.IGNORECASE)
_NOT_A_QUOTE = "\ufeff"  # Keeps the writer's own ">" from reading as one, until the text is normalised.


class _Headers(Compat32):
    """Headers as plain strings. The modern policy takes quadratic time over a long one."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # A header's raw bytes arrive escaped.
        raw = value[:_LONGEST_HEADER].encode(errors="surrogateescape")
        return " ".join(raw.decode("ascii" if raw.isascii() else guessed(raw)[0], "replace").split())


_POLICY: Any = _Headers()


def parse_message(data: bytes) -> Message:
    return message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_POLICY)


def cut_doubt(message: Message, part: Message) -> str | None:
    """A multipart ends with a closing boundary (RFC 2046). Without one, its last part may not be whole."""
    is_open = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    return (
        "it is cut short, so the end of its text may be lost."
        if is_open and [*message.walk()][-1] is part
        else None
    )


def header_text(header: str) -> str:
    """With its encoded words (RFC 2047) decoded."""
    return _ENCODED_WORDS.sub(_words, header)


def _words(encoded: re.Match[str]) -> str:
    try:
        parts = decode_header(encoded[0])
    except HeaderParseError:
        return encoded[0]
    return "".join(data.decode(meant_by(label) or guessed(data)[0], "replace") for data, label in parts)


def part_text(part: Any, encoding: str | None) -> str:
    data = part.get_payload(decode=True)
    encoding = encoding or meant_by(part.get_content_charset()) or markup_encoding(data)
    text = decoded(data, encoding).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return _unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")


def _unflowed(text: str, deletes_space: bool) -> str:
    """RFC 3676: take off the quote marks and one stuffed space; a line that ends in a space runs on."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if depth != open_depth or line == "-- ":
            marks = ">" * depth + " " if depth else _NOT_A_QUOTE * line.startswith(">")
            pieces.append(f"\n{marks}")
        open_depth = depth if line.endswith(" ") and line != "-- " else None
        pieces.append(line[:-1] if deletes_space and open_depth is not None else line)
    return "".join(pieces)[1:]
