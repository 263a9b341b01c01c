"""Chats saved as JSON. Each function says where one platform keeps a message's parts."""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from stylome.ingest.chats.export import (
    BOTS,
    CODE,
    FORWARDS,
    MEDIA,
    QUOTATIONS,
    SYSTEM,
    Export,
    Message,
    unix_time,
)
from stylome.ingest.chats.logs import log
from stylome.ingest.chats.markup import unescaped
from stylome.ingest.dates import iso_date

_TELEGRAM_BLOCKS = {"blockquote": QUOTATIONS, "pre": CODE}
_META_NOBODY = ("Facebook user", "Facebook User", "Instagram user", "Instagram User")
# Meta writes these into `content` and marks them in no other way.
_META_NOTICE = re.compile(
    r"(?:Liked a message|Reacted \S{1,12} to your message|The (?:video |audio )?(?:call|chat) ended\."
    r"|(?:Audio|Video) (?:call|chat) (?:started|ended)|Missed (?:audio|video) (?:call|chat)"
    r"|This (?:poll|message|content|story|post) is(?: no longer |n't | un)available\."
    r"|You (?:are now connected on Messenger|can now (?:message and call|call) each other.*)\.?) ?"
)
_META_ACTION = re.compile(
    r" (?:sent (?:an attachment|an? (?:photo|video|link|sticker|GIF|voice message|live location)|\d+ photos)"
    r"|shared a story|unsent a message|(?:liked|pinned) a message|reacted \S{1,12} to your message"
    r"|(?:named|left|created) the group.*|(?:added|removed) .* (?:to|from) the group"
    r"|changed the (?:group photo|(?:chat )?theme.*)|set (?:the (?:emoji|quick reaction) to|.*nickname) .*"
    r"|created a poll: .*|(?:voted for|(?:removed|changed) (?:\w+ )?vote (?:for|to)) \".*\" in the poll.*"
    r"|(?:started|joined|missed) (?:an?|the|your) (?:audio |video )?(?:call|chat)(?: (?:from|with) .*)?)\.? ?"
)
_SLACK_TYPED = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_SLACK_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_ADDRESSEES = re.compile(r"\A(?:@\w+ )+")
_DISCORD_TYPED = ("Default", "Reply", 0, 19, "19")
_DISCORD_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def telegram(export: Export) -> Iterator[Message]:
    """Telegram Desktop's export of one chat or of a whole account."""
    is_account = re.search(
        r'"(?:chats|left_chats|personal_information|contacts)"\s*:\s*\{|\A\{\s*"about"', export.start
    )
    paths = [f"{chats}.list.item.messages.item" for chats in ("chats", "left_chats") if is_account]
    for item, chat in export.objects(*paths, chat="name"):
        text = item.get("text") or ""
        own = []
        for part in text if isinstance(text, list) else [text]:
            if isinstance(part, dict) and part.get("type") in _TELEGRAM_BLOCKS:
                yield Message(part.get("text"), foreign=_TELEGRAM_BLOCKS[part["type"]])
            else:
                own.append(part.get("text", "") if isinstance(part, dict) else part)
        account = _string(item.get("from_id"))
        foreign = _kind(
            {
                SYSTEM: item.get("type") == "service",
                FORWARDS: "forwarded_from" in item,
                BOTS: "via_bot" in item,
            }
        )
        # A channel's post may be signed. A deleted account has an id and no name.
        signed = item.get("author")
        name = signed or item.get("from") or account
        date = iso_date(item.get("date"))
        yield Message("".join(own), name, date, chat, None if signed else account, foreign)


def messenger(export: Export) -> Iterator[Message]:
    """Messenger and Instagram, and Messenger's end-to-end encrypted chats, whose keys differ."""
    for item, _ in export.objects():
        name = _repaired(item.get("sender_name") or item.get("senderName") or "")
        text = _repaired(item.get("content") or item.get("text") or "").removesuffix(" (edited)")
        subject = next(filter(text.startswith, (name, name.partition(" ")[0], "You")), "")
        is_notice = _META_NOTICE.fullmatch(text) or (subject and _META_ACTION.fullmatch(text, len(subject)))
        is_event = item.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
        share = item.get("share")
        foreign = _kind(
            {
                SYSTEM: is_notice or is_event or "call_duration" in item or item.get("is_unsent"),
                # "Ann sent an attachment.", in any language.
                MEDIA: share
                and (text == share.get("link") or (subject not in ("", "You") and text[-1] == ".")),
            }
        )
        date = unix_time(item.get("timestamp_ms") or item.get("timestamp"))
        yield Message(text, None if name in _META_NOBODY else name, date, foreign=foreign)


def _repaired(text: str) -> str:
    """Meta escapes each byte of UTF-8 as if it were a character."""
    with suppress(UnicodeError):
        return unicodedata.normalize("NFC", text).encode("latin-1").decode()
    return text


def slack(export: Export) -> Iterator[Message]:
    """A day of a channel. Names come from the export's users.json, or else from the day's own messages."""
    from emoji import emojize

    users = {item.get("user"): item["user_profile"] for item, _ in export.objects() if "user_profile" in item}
    users |= {user["id"]: user.get("profile", {}) | user for user in export.beside("../users.json") or ()}
    names = {id: user.get("real_name") or user.get("name") or id for id, user in users.items()}
    namesakes = Counter(names.values())

    def shown(markup: re.Match[str]) -> str:
        sigil, target, label = markup.groups()
        label = label or (names.get(target) if sigil == "@" else None) or target
        return sigil.replace("!", "@") + (label.lstrip("@") if sigil else label)

    for item, _ in export.objects():
        text = unescaped(_SLACK_MARKUP.sub(shown, item.get("text") or ""))
        text = re.sub("^>(>>)? ?", r">\1 ", emojize(text, language="alias"), flags=re.MULTILINE)
        account, subtype = item.get("user"), item.get("subtype")
        name = names.get(account, account)
        foreign = _kind(
            {BOTS: "bot_id" in item or account == "USLACKBOT", SYSTEM: subtype not in _SLACK_TYPED}
        )
        name = f"{name} ({account})" if namesakes[name] > 1 else name
        yield Message(text, name, unix_time(item.get("ts")), export.entry.folder, account, foreign)


def discord(export: Export) -> Iterator[Message]:
    """DiscordChatExporter's JSON, and messages as Discord's API gives them."""
    for item, chat in export.objects(chat="channel.name"):
        user = item.get("author") or {}
        is_bot = user.get("isBot") or user.get("bot")
        foreign = _kind({SYSTEM: item.get("type") not in _DISCORD_TYPED, BOTS: is_bot})
        text, name = (
            _DISCORD_EMOJI.sub(r"\1", item.get("content") or ""),
            user.get("username") or user.get("name"),
        )
        if name == "Deleted User":  # Every deleted account has this name and one id.
            name = None
        yield Message(text, name, iso_date(item.get("timestamp")), chat, _string(user.get("id")), foreign)


def discord_package(export: Export) -> Iterator[Message]:
    """A channel in Discord's data package, which holds the owner's messages alone."""
    name = (export.beside("../../account/user.json") or export.beside("../../Account/user.json") or {}).get(
        "username"
    )
    is_json = export.start.startswith("[")
    for item in (item for item, _ in export.objects()) if is_json else csv.DictReader(export.text()):
        text = _DISCORD_EMOJI.sub(r"\1", item.get("Contents") or "")
        yield Message(text, name, iso_date(item.get("Timestamp")), export.entry.folder, by_owner=True)


def signal_backup(export: Export) -> Iterator[Message]:
    """Signal Desktop's main.jsonl: the frames of Signal's backup format, people before their messages."""
    owner, names, chats = None, {}, {}
    for frame, _ in export.objects():
        if account := frame.get("account"):
            owner = _full_name(account, "givenName", "familyName")
        elif recipient := frame.get("recipient"):
            names[recipient.get("id")] = owner if "self" in recipient else _recipient_name(recipient)
        elif chat := frame.get("chat"):
            chats[chat.get("id")] = names.get(chat.get("recipientId"))
        elif item := frame.get("chatItem"):
            text, id = item.get("standardMessage", {}).get("text", {}).get("body"), item.get("authorId")
            date, chat = unix_time(item.get("dateSent")), chats.get(item.get("chatId"))
            yield Message(text, names.get(id), date, chat, _string(id), by_owner="outgoing" in item)


def _recipient_name(recipient: dict[str, Any]) -> str | None:
    contact = recipient.get("contact", {})
    return (
        _full_name(contact, "systemGivenName", "systemFamilyName")
        or _full_name(contact, "profileGivenName", "profileFamilyName")
        or _string(contact.get("e164") or contact.get("username") or contact.get("aci"))
        or recipient.get("group", {}).get("snapshot", {}).get("title", {}).get("title")
    )


def signal_database(export: Export) -> Iterator[Message]:
    """The records of Signal Desktop's database, as sigtop exports them. Only some have a phone number."""
    numbers = {_service_id(item): item["source"] for item, _ in export.objects() if item.get("source")}
    for item, _ in export.objects():
        is_sent, id = item.get("type") == "outgoing", _service_id(item)
        name = numbers.get(id, id) if id else item.get("source")
        yield Message(
            item.get("body"),
            None if is_sent else name,
            unix_time(item.get("sent_at") or item.get("timestamp")),
            item.get("conversationId"),
            foreign=None if is_sent or item.get("type") == "incoming" else SYSTEM,
            by_owner=is_sent,
        )


def _service_id(item: dict[str, Any]) -> str | None:
    return item.get("sourceServiceId") or item.get("sourceUuid")


def signal_export(export: Export) -> Iterator[Message]:
    """signal-export's chat.md or data.json, which write a call as a message and give nobody a name."""
    records = (
        (
            Message(item.get("body"), item.get("sender"), iso_date(item.get("date")))
            for item, _ in export.objects()
        )
        if export.start.startswith("{")
        else log(export)
    )
    for message in records:
        if (message.text or "").strip() in ("Incoming call", "Outgoing call"):
            message.foreign = SYSTEM
        if message.author in ("No-Sender", "None"):
            message.author = None
        yield message


def x_archive(export: Export) -> Iterator[Message]:
    """The tweets or direct messages of an X archive. Its account.js names the owner."""
    owner = (export.beside("account.js") or [{}])[0].get("account", {})
    notes = defaultdict(list)
    for item in export.beside("note-tweet.js") or ():
        note = item.get("noteTweet", {})
        notes[_second(note.get("createdAt"))].append(_note_text(note))
    for item, _ in export.objects():
        if note := item.get("noteTweet"):
            yield Message(
                _note_text(note), owner.get("username"), iso_date(note.get("createdAt")), by_owner=True
            )
        elif conversation := item.get("dmConversation"):
            for message in filter(None, (event.get("messageCreate") for event in conversation["messages"])):
                account, date = message.get("senderId"), iso_date(message.get("createdAt"))
                name = owner.get("username") if account == owner.get("accountId") else account
                text = _as_typed(message.get("text", ""), message)
                yield Message(text, name, date, conversation.get("conversationId"), account)
        else:
            tweet = item.get("tweet", item)
            text = _as_typed(tweet.get("full_text") or tweet.get("text", ""), tweet.get("entities", {}))
            if notes and "…" in text:
                second = _second(tweet.get("created_at"))
                text = _in_full(text, [note for near in (0, -1, 1) for note in notes.get(second + near, ())])
            yield Message(text, owner.get("username"), iso_date(tweet.get("created_at")), by_owner=True)


def _second(date: str | None) -> int:
    return int(datetime.fromisoformat(moment).timestamp()) if (moment := iso_date(date)) else 0


def _note_text(note: dict[str, Any]) -> str:
    core = note.get("core", {})
    links = [
        link | {"url": link.get("shortUrl"), "expanded": link.get("expandedUrl")}
        for link in core.get("urls", ())
    ]
    return _as_typed(core.get("text", ""), {"urls": links})


def _in_full(text: str, notes: list[str]) -> str:
    """A long post is cut short among the tweets. Only its time and its start tie it to its note."""
    start = re.split("…|https?://", _ADDRESSEES.sub("", text))[0].rstrip()
    return next((note for note in notes if _ADDRESSEES.sub("", note).startswith(start)), text)


def _as_typed(text: str, entities: dict[str, Any]) -> str:
    """X shortens each link, and appends one for a picture."""
    for medium in entities.get("media", ()):
        text = text.replace(medium.get("url", ""), "")
    for link in entities.get("urls", ()):
        if link.get("url") and (address := link.get("expanded_url") or link.get("expanded")):
            text = text.replace(link["url"], address)
    return unescaped(text)


def _kind(tests: dict[str, Any]) -> str | None:
    return next((kind for kind, holds in tests.items() if holds), None)


def _full_name(person: dict[str, Any], *keys: str) -> str | None:
    return " ".join(filter(None, map(person.get, keys))) or None


def _string(value: Any) -> str | None:
    return None if value is None else str(value)
