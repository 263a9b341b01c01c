"""The XML of SMS Backup & Restore."""

import re
import sys
from collections.abc import Iterator
from string import hexdigits
from typing import IO, Any

from stylome.ingest import limits
from stylome.ingest.chats.export import QUOTATIONS, Export, Message, unix_time
from stylome.ingest.decoding import markup_encoding

_RECEIVED = "1"  # The other boxes are the owner's: sent, drafts, outbox, failed and queued.
_FROM = "137"
_UNKNOWN = (None, "", "null", "(Unknown)")
# The app writes an emoji as two surrogates, and control characters as they came. XML forbids both.
_REFERENCES = re.compile(r"(?:&#(?:\d{1,7}|x[\da-fA-F]{1,6});)+")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REACTION = re.compile(
    r"(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted \S+ to) “.*”", re.DOTALL
)


def sms(export: Export) -> Iterator[Message]:
    contacts: dict[str, str] = {}
    export.file.seek(0)
    declared = None if export.options.encoding else markup_encoding(export.file.read(limits.PIECE))
    export.file.seek(0)
    for element in _elements(export.text(declared)):
        address, contact = element.get("address") or "", element.get("contact_name")
        is_group = "~" in address
        if contact not in _UNKNOWN and not is_group:
            contacts[address] = contact
        sender = (
            next(iter(element.xpath(f"addrs/addr[@type={_FROM}]/@address")), None) if is_group else address
        )
        text = element.get("body") or "\n".join(element.xpath("parts/part[@ct='text/plain']/@text"))
        is_sent = element.get("type", element.get("msg_box")) != _RECEIVED
        yield Message(
            None if text == "null" else text,
            None if is_sent or not sender else contacts.get(sender, str(sender)),
            unix_time(element.get("date")),
            address if contact in _UNKNOWN else contact,
            foreign=QUOTATIONS if _REACTION.fullmatch(text) else None,
            by_owner=is_sent,
        )


def _elements(stream: IO[str]) -> Iterator[Any]:
    from lxml import etree

    # A picture is one long attribute.
    parser = etree.XMLPullParser(tag=("sms", "mms"), huge_tree=True, resolve_entities=False, encoding="utf-8")
    rest = ""
    while piece := stream.read(limits.MB):
        text = rest + piece
        rest = text[len(text.rstrip("&#;x" + hexdigits)) :][-limits.MB :]
        allowed = _FORBIDDEN.sub("\ufffd", text[: len(text) - len(rest)])
        parser.feed(_REFERENCES.sub(_allowed, allowed).encode())
        for _, element in parser.read_events():
            yield element
            element.getparent().remove(element)
    parser.close()


def _allowed(references: re.Match[str]) -> str:
    """Surrogates are joined, and what is still forbidden becomes U+FFFD."""
    codes = (int(code[1:], 16) if code[0] == "x" else int(code) for code in re.findall(r"\w+", references[0]))
    text = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _FORBIDDEN.sub("\ufffd", text))
