"""Chats saved as text: WhatsApp's export on Android and iOS, and the Markdown of signal-export."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from stylome.ingest import limits
from stylome.ingest.chats.export import FORWARDS, MEDIA, SYSTEM, Export, Message
from stylome.ingest.chats.stamps import Stamp, iso_day, order_of, parse_stamp

_MARK = "\u200e"  # WhatsApp for iOS puts it before whatever the app wrote itself.
_DIRECTION = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_STYLES = [
    re.compile(rf"[\u200e\u200f]*{style}")
    for style in (r"\[([^\]]{9,50})\]:?\s", r"(.{9,50}?)\s[-–]\s", r"(\d.{8,30}?):\s")
]
# A colon within quotation marks is part of a system line's new subject.
_SENDER = re.compile(r'((?:[^:"“”„«»]|["“„«][^:"“”„«»]{0,30}["“”»]){1,80}):(?:\s|$)')
_TITLE_LINES, _MOST_PASTED = 4, 100
_CLOCK_CHANGE = timedelta(hours=1)
# Messages copied from another chat, as the app puts them on the clipboard.
_PASTED = re.compile(r"^\[\d\d?[/.:]\d\d?[^\]\n]{3,30}\] [^:\n]{1,60}: (?s:.*)", re.MULTILINE)
_EDITED = re.compile(
    r"\s?<(?![a-z]+>)[^<>]{0,40}?(?:\b(?:di)?edit|bearbeitet|modifi|upraven|bewerkt|edytowan|düzenlendi|rediger"
    r"|muokat|szerkeszt|изменен|редакт|змінен|редагов|επεξεργ|تعديل|נערכה|แก้ไข|chỉnh sửa|编辑|編輯|編集|수정)"
    r"[^<>]{0,30}>$",
    re.IGNORECASE,
)
_APP_SUFFIX = re.compile(rf" {_MARK}<[^<>]{{2,60}}>\s*$")
_ATTACHMENT = re.compile(
    r"<[^<>/=\d\s][^<>/=]*[ :][^<>/=]+>|<[\u0e00-\U0002ffff]+>|.{1,200}\.\w{2,5} \((?:[^\W\d]+ ?){2,3}\)"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|.{1,200}\.\w{2,5} • .*"
    r"|[^:]{2,30}: https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+|live location shared|null"
)
# On Android nothing but their wording tells these from a message.
_NOTICE = re.compile(
    r"(?:(?:this message was|you) deleted(?: this message| by (?:an )?admin.*)?|missed (?:voice|video) call"
    r"|waiting for this message.*|messages (?:and calls are|to this \w+ are now secured with) end-to-end.*"
    r"|tato zpráva byla (?:odstraněna|smazána)|tuto zprávu jste (?:odstranil|smazal)\S*"
    r"|zmeškaný (?:hlasový hovor|videohovor)|(?:es[ts]a )?mensagem (?:foi )?apagada"
    r"|(?:você )?apagou es[ts]a mensagem|chamada de (?:voz|vídeo) perdida"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster (?:sprach|video)anruf"
    r"|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje"
    r"|(?:video)?llamada (?:de voz )?perdida|ce message a été supprimé|vous avez supprimé ce message"
    r"|appel (?:vocal|vidéo) manqué|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    r"|dit bericht is verwijderd|(?:данное|это) сообщение удалено|вы удалили (?:данное|это) сообщение"
    r"|bu mesaj silindi|bu mesajı sildiniz|pesan ini telah dihapus|تم حذف هذه الرسالة)\.?",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r".*\S\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|zip|vcf)")
_POLL = re.compile(r"[A-ZÀ-Ý]{4,10}:\n.*\n[A-ZÀ-Ý]{4,10}: .*\(\d+ \w+\)")
_SIGNAL_EXTRAS = re.compile(r"\n\(- .* -\)|\n\(\( .* \)\)|!?\[[^\[\]\n]*\]\(\./media/[^)\n]*\) *")


def _stamped(line: str, style: re.Pattern[str]) -> tuple[Stamp, str] | None:
    found = style.match(line)
    stamp = found and parse_stamp(found[1])
    return (stamp, line[found.end() :]) if found and stamp else None


def style_of(start: str) -> re.Pattern[str] | None:
    """How the lines of a log open. None for other text, such as a diary that dates its entries."""
    lines = list(filter(str.strip, start.splitlines()[:200]))
    for style in _STYLES:
        if any(_stamped(line, style) for line in lines[:_TITLE_LINES]):
            rests = [found[1] for line in lines if (found := _stamped(line, style))]
            senders = [sender[1] for sender in map(_SENDER.match, rests) if sender]
            names = sum(len(sender.split()) <= 6 for sender in senders)
            is_alone = len(rests) == 1 and not _stamped(lines[0], style)
            # A busy group may open with pages of "Ann joined".
            if not is_alone and (3 * names > len(rests) or names >= 3 or "end-to-end" in rests[0]):
                return style
    return None


def log(export: Export) -> Iterator[Message]:
    """Lines pasted from another chat look like the log's own, but go back in time and bring a stranger."""
    latest, senders, earlier = "", set[str | None](), list[Message]()
    for message in _messages(export):
        if message.date and _is_before(message.date, latest):
            earlier.append(message)
            if len(earlier) <= _MOST_PASTED and message.foreign != SYSTEM:
                continue
            senders.update(one.author for one in earlier)  # Two exports joined, or a clock put right.
            yield from earlier
        else:
            if earlier:
                yield from _as_pasted(earlier, senders)
            senders.add(message.author)
            yield message
        latest = message.date or latest
        earlier.clear()
    yield from _as_pasted(earlier, senders)


def _is_before(date: str, latest: str) -> bool:
    return date < latest and datetime.fromisoformat(latest) - datetime.fromisoformat(date) > _CLOCK_CHANGE


def _as_pasted(messages: list[Message], senders: set[str | None]) -> list[Message]:
    dates = [message.date or "" for message in messages]
    if dates == sorted(dates) and not senders.issuperset(message.author for message in messages):
        for message in messages:
            message.foreign = FORWARDS
    return messages


def _messages(export: Export) -> Iterator[Message]:
    style = style_of(export.start)
    assert style
    days = (found[0].day for line in export.lines() if (found := _stamped(line, style)))
    order = export.options.date_order or order_of(days)
    for stamp, text, is_marked in _entries(export, style):
        sender = _SENDER.match(text.partition("\n")[0])
        if not (stamp and sender):
            day = stamp and iso_day(stamp.day, order)
            yield Message(text, date=day + stamp.time if stamp and day else None, foreign=SYSTEM)
            continue
        # A tilde marks the name that a sender outside the contacts chose.
        name = _DIRECTION.sub("", sender[1]).removeprefix("~").strip()
        day = iso_day(stamp.day, order)
        for part, foreign in _parts(text[sender.end() :], style is _STYLES[0], is_marked):
            message = Message(part, name, day and day + stamp.time, foreign=foreign)
            message.date_as_written = None if day else f"{stamp.day} {stamp.time[1:]}".strip()
            yield message


def _entries(export: Export, style: re.Pattern[str]) -> Iterator[tuple[Stamp | None, str, bool]]:
    """Each stamp, the text up to the next, and whether the app marked its line."""
    stamp, lines, size, is_marked = None, [""], 0, False
    for line in export.lines():
        if found := _stamped(line, style):
            yield stamp, "\n".join(lines), is_marked
            stamp, lines, size, is_marked = found[0], [found[1]], 0, line[0] == _MARK
        else:
            lines.append(line)
            limits.check_size(size := size + len(line) + 1, limits.RECORD, "one of its messages")
    yield stamp, "\n".join(lines), is_marked


def _parts(text: str, is_ios: bool, is_marked: bool) -> Iterator[tuple[str, str | None]]:
    """The stretches of a message, each with what it is if it is not the sender's."""
    if is_ios and text.startswith(_MARK):
        yield text, MEDIA if is_marked else SYSTEM
        return
    if is_ios and is_marked and _MARK in text:
        text, _, placeholder = text.rpartition(_MARK)  # It follows the caption.
        yield placeholder, MEDIA
    if is_ios:
        text = _APP_SUFFIX.sub("", text)
    text = _EDITED.sub("", _SIGNAL_EXTRAS.sub("", _DIRECTION.sub("", text)).rstrip())
    first, _, caption = text.partition("\n")
    if _NOTICE.fullmatch(text) or _POLL.match(text):
        yield text, SYSTEM
        return
    if _ATTACHMENT.fullmatch(first) or (is_marked and _FILE_NAME.fullmatch(first)):
        yield first, MEDIA
        text = "" if first.startswith(caption.strip()) else caption
    if pasted := _PASTED.search(text):
        yield pasted[0], FORWARDS
        text = text[: pasted.start()]
    yield text, None
