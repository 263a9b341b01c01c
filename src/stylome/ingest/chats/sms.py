"""The XML of SMS Backup & Restore."""

import re
from collections.abc import Iterator
from typing import IO, Any

from stylome.ingest import limits
from stylome.ingest.chats.export import QUOTATIONS, Export, Message, unix_time

_RECEIVED = "1"  # The other boxes are the owner's: sent, drafts, outbox, failed and queued.
_FROM = "137"
_UNKNOWN = (None, "", "null", "(Unknown)")
# The app writes an emoji as two surrogates, which XML forbids.
_SURROGATES = re.compile(r"&#(5[56]\d{3});&#(5[67]\d{3});")
_REACTION = re.compile(
    r"(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted \S+ to) “.*”", re.DOTALL
)


def sms(export: Export) -> Iterator[Message]:
    contacts: dict[str, str] = {}
    for element in _elements(export.text()):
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
        rest = text[len(text.rstrip("&#;0123456789")) :][-limits.MB :]
        parser.feed(_SURROGATES.sub(_joined, text[: len(text) - len(rest)]).encode())
        for _, element in parser.read_events():
            yield element
            element.getparent().remove(element)
    parser.close()


def _joined(pair: re.Match[str]) -> str:
    return (
        (chr(int(pair[1])) + chr(int(pair[2]))).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
