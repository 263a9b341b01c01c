"""A chat export into documents, one a message."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stylome.corpus import Notice
from stylome.ingest.chats import logs, platforms
from stylome.ingest.chats.export import Export, Message
from stylome.ingest.chats.markup import strip_quotations, strip_retweet
from stylome.ingest.chats.sms import sms
from stylome.ingest.dates import date_doubt
from stylome.ingest.document import Document
from stylome.ingest.formats.refusals import chat_in_another_form
from stylome.ingest.notices import Removal


class Platform(NamedTuple):
    formats: tuple[str, ...]
    """What the file would be read as otherwise."""
    fits: Callable[[str], object]
    """Whether a file that starts so is this platform's."""
    messages: Callable[[Export], Iterator[Message]]
    strip: Callable[[Document], None] | None = None
    """Takes other people's words out of a message."""


def _has(*patterns: str) -> Callable[[str], bool]:
    return lambda start: all(re.search(pattern, start) for pattern in patterns)


def _keys(*keys: str) -> Callable[[str], bool]:
    return _has(*(rf'"(?:{key})"\s*:' for key in keys))


_JSON = ("json", "jsonl")
_PLATFORMS = (
    Platform(
        ("md",),
        _has(r"\A\[\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?\] [^:\n]{1,80}: "),
        platforms.signal_export,
        strip_quotations,
    ),
    Platform(
        _JSON,
        _has(r'\A\{"date": "[^"]*", "sender": ', '"quote": .*"sticker": '),
        platforms.signal_export,
        strip_quotations,
    ),
    Platform(("txt", "md"), logs.style_of, logs.log, strip_quotations),
    Platform(("xml",), _has(r"<smses\b"), sms),
    Platform(
        ("js", "json"),
        _has(r"\Awindow\.YTD\.(?:(?:deleted_|community_|note_)?tweets?|direct_messages?(?:_group)?)\.part"),
        platforms.x_archive,
        strip_retweet,
    ),
    Platform(_JSON, _keys("from_id|actor_id", "from|actor", "type", "date", "text"), platforms.telegram),
    Platform(_JSON, _has(r'\A\{\s*"about"\s*:[^\n]*Telegram'), platforms.telegram),
    Platform(_JSON, _keys("sender_name", "timestamp_ms"), platforms.messenger),
    Platform(_JSON, _keys("threadName", "senderName"), platforms.messenger),
    Platform(
        _JSON,
        _has(r'"type"\s*:\s*"message"|"user"\s*:\s*"U[0-9A-Z]+"', r'"ts"\s*:\s*"\d+\.\d+"'),
        platforms.slack,
        strip_quotations,
    ),
    Platform(
        _JSON, _keys("guild|mention_everyone", "author", "content"), platforms.discord, strip_quotations
    ),
    Platform(
        ("json", "csv"),
        _has(r'\A(?:\[\s*\{\s*"ID"\s*:[^{}]*"Contents"\s*:|ID,Timestamp,Contents,Attachments\s)'),
        platforms.discord_package,
        strip_quotations,
    ),
    Platform(_JSON, _keys("backupTimeMs|chatItem", "recipient"), platforms.signal_backup),
    Platform(
        _JSON,
        _has('"conversationId"', '"sent_at"', r'"type"\s*:\s*"(?:incoming|outgoing)"'),
        platforms.signal_database,
    ),
)
_OTHER_FORMS = re.compile(r"(?P<Discord>={20,}\s+Guild: )|(?P<Signal>Conversation: .*\s+From: .*\s+Type: )")
CHAT_FORMATS = frozenset(format for platform in _PLATFORMS for format in platform.formats)


def platform_for(format: str, start: str) -> Platform | None:
    if format == "txt" and (found := _OTHER_FORMS.match(start)):
        raise chat_in_another_form(str(found.lastgroup))
    return next((one for one in _PLATFORMS if format in one.formats and one.fits(start)), None)


def read_chat(export: Export, platform: Platform) -> Iterator[Document | Notice]:
    """What was left out is told once for the file: a notice for each message would outgrow the texts."""
    removed: Counter[str] = Counter()
    accounts: dict[str, str] = {}
    number, has_doubted = 0, False
    for message in platform.messages(export):
        if not message.text:
            continue
        if message.foreign:
            removed[message.foreign] += len(message.text.split())
            continue
        document = Document(message.text, columns={"date": message.date}, is_author_final=True)
        if platform.strip:
            platform.strip(document)
            removed.update(document.removed)
            document.removed = {}
        if not document.text.strip():
            continue
        document.place = number = number + 1
        document.author = _author(message, export, accounts)
        for column in ("chat", "account", "date_as_written"):
            if value := getattr(message, column):
                document.columns[column] = sys.intern(str(value))
        if message.date_as_written and not has_doubted:
            document.doubt, has_doubted = date_doubt(message.date_as_written), True
        yield document
    name = export.entry.name
    yield from (Removal.of(name, what, words) for what, words in removed.items() if words)
    if not number:
        yield Notice("empty", name, f"Left out {name}: it has no message that a person wrote.")


def _author(message: Message, export: Export, accounts: dict[str, str]) -> str | None:
    """A folder is named for the chat or the other party, so only the user can name the export's owner."""
    entry, name = export.entry, message.author
    if message.by_owner and (entry.certain or not name):
        return entry.author if entry.certain else f"Owner of {entry.name}"
    if name and message.account and accounts.setdefault(name, message.account) != message.account:
        return f"{name} ({message.account})"
    return name
