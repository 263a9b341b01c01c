"""What platforms add to a post's text, and the posts that arrive as rows of a table."""

import html
import re
from collections.abc import Iterable

from stylome.ingest.chats.export import CODE, MEDIA, QUOTATIONS, RETWEETS, SYSTEM
from stylome.ingest.document import Document

_ENTITY = re.compile(r"&#?\w{2,8};")
_CODE = re.compile(r"```.+?```\n?", re.DOTALL)
_QUOTATION = re.compile(r"^(?:>>> (?s:.*)|> .*\n?|>$\n?)", re.MULTILINE)
# As in Markdown, a quotation runs to the next empty line. `>!` opens a spoiler, and `>_<` is a face.
_REDDIT_QUOTATION = re.compile(r"^ {0,3}>(?!!|.?<)(?:.+\n?|\n)(?:.*\S.*\n?)*\n*", re.MULTILINE)
_REDDIT_MEDIA = re.compile(r" ?!\[(?:gif|img|video)\]\([^()\n]{1,300}\)")
_RETWEET = re.compile(r"RT @\w{1,20}:.*", re.DOTALL)
_QUOTED_RETWEET = re.compile(r"\bRT @\w{1,20}:? .*", re.DOTALL)
_DELETED = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]")
# DiscordChatExporter's CSV has no column for a message's type, and puts these in place of its content.
_DISCORD_NOTICE = re.compile(
    r"\A(?:(?:Pinned a message|Joined the server|Left the group|Started a thread"
    r"|(?:Added|Removed) a recipient"
    r"|(?:Added \S+ to|Removed \S+ from) the group|Started a call(?: that lasted [\d,.]+ minutes)?"
    r"|Changed the channel (?:name|icon))\.|Changed the channel name: .*)\Z"
)
_PLATFORM_COLUMNS = {
    "reddit": re.compile(r"\bsubreddit|\blink_id\b"),
    "x": re.compile(r"tweet|screen_?name"),
    "discord": re.compile(r"^(?=.*\bauthorid\b)(?=.*\breactions\b)"),
}


def unescaped(text: str) -> str:
    """Unlike `html.unescape`, leaves the `&copy=1` of an address alone."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def strip_quotations(document: Document) -> None:
    """The `> ` quotations and fenced code of WhatsApp, Slack, Discord and Signal."""
    if "```" in document.text:
        _cut(document, _CODE, CODE)
    if ">" in document.text:
        _cut(document, _QUOTATION, QUOTATIONS)


def strip_retweet(document: Document) -> None:
    _cut(document, _QUOTED_RETWEET, RETWEETS)


def _cut(document: Document, pattern: re.Pattern[str], what: str) -> None:
    if found := pattern.findall(document.text):
        document.note_removal(what, " ".join(found))
        document.text = pattern.sub("", document.text)


def platform_of(headers: Iterable[str], texts: Iterable[str]) -> str | None:
    """Whose export a table is, by its columns or its retweets."""
    names = " ".join(headers).lower()
    found = (platform for platform, pattern in _PLATFORM_COLUMNS.items() if pattern.search(names))
    return next(found, "x" if any(map(_RETWEET.match, texts)) else None)


def clean_post(document: Document, platform: str | None) -> None:
    """Leave in a table's row what its author wrote."""
    if document.author in _DELETED:
        document.author, document.is_author_final = None, True
    if document.text in _DELETED:
        document.note_removal("deletion notices", document.text)
        document.text = ""
    elif platform == "x":
        document.text = unescaped(document.text)
        strip_retweet(document)
    elif platform == "reddit":
        # Reddit's editor writes an entity for an empty paragraph, which the export escapes again.
        document.text = re.sub("&#x200B;|&nbsp;", "", unescaped(document.text).replace("\r\n", "\n"))
        _cut(document, _CODE, CODE)
        _cut(document, _REDDIT_QUOTATION, QUOTATIONS)
        _cut(document, _REDDIT_MEDIA, MEDIA)
    elif platform == "discord":
        _cut(document, _DISCORD_NOTICE, SYSTEM)
        strip_quotations(document)
