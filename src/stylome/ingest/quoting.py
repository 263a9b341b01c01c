"""What introduces another person's message in mail, found by its shape and so in any language."""

import re
from typing import NamedTuple

_FIELD = re.compile(r"\s*\*?([^\W\d_][\w'’()/-]*(?: [\w()-]+){0,2})\s?[:：](?!//)\*?\s*(.*)")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_NAMED_ADDRESS = re.compile(r"(?:<\s?|\[mailto:)[^\s<>]+@")
_TIME = re.compile(r"\d(?::|\s?h\s?)\d\d\b|\s\d\d?\.\d\d(?![\d.])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?[-/.]\d\d?[-/.]\d\d\b")
_RULE = re.compile(r"\s*(?:[-_=*]{5,}|-{2,}\s?[^-].{3,60}?\s?-{2,})\s*")
_PREFIXES = re.compile(r"^(?:\w{1,5}\s?[:：]\s*)+")
_SENTENCE_END = re.compile(r"\w{3}[.!?]\s*$")
# Words help where the shape is incomplete: Outlook gives a colleague no address, and "Ann wrote:" no date.
_SENDER = frozenset("from od de von da van från fra lähettäjä feladó kimden от від από 发件人 差出人".split())
_WROTE = re.compile(r"\b(?:wrote|writes|napsala?|píše|escreveu|schrieb|a écrit|escribió)\b.*:\s*$")
_FORWARDED = re.compile(
    r"\s*(?:-{2,} ?(?:original message|forwarded (?:message|by .*)|původní (?:zpráva|e-?mail)"
    r"|přeposlan[áý] (?:zpráva|e-?mail)|mensagem (?:original|encaminhada|reencaminhada)) ?-{2,}.*"
    r"|-{2,} ?begin forwarded (?:text|message)[- ]*|begin forwarded message:|začátek přeposílané zprávy:"
    r"|início da mensagem (?:re)?encaminhada:)\s*",
    re.IGNORECASE,
)
_SAID = re.compile(r"\S+(?: \S+){0,5} said:|Quoting .{3,80}:")
_GROUPWISE = re.compile(r"\s*>>> ?(\S.*?) \d[\d/.-]{5,9} \d\d?[:.]\d\d.{0,12}>>>\s*")
_NOTES_STAMP = re.compile(
    r"\s*(?:(\S.*) on )?\d[\d/.-]{5,9} \d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{2,4})?\s*"
)
_LONGEST_BLOCK, _LONGEST_LINE, _WRAPPED_LINES, _MARGIN = 25, 300, 4, 50


class Headers(NamedTuple):
    size: int
    """In lines, with any rule above them."""
    sender: str


def headers_at(lines: list[str], at: int, subject: str = "") -> Headers | None:
    """The headers of an older message that start at this line. `subject` is that of the reply."""
    if groupwise := _GROUPWISE.fullmatch(lines[at][:_LONGEST_LINE]):
        return Headers(1, groupwise[1])
    return _notes_headers(lines, at) or _labelled_headers(lines, at, subject)


def _notes_headers(lines: list[str], at: int) -> Headers | None:
    """Lotus Notes gives the sender and the time no labels, and writes "cc:" even where there is none."""
    if ":" not in "".join(lines[at : at + 2]) or _SENTENCE_END.search(lines[at][-10:]):
        return None
    block = [line[:_LONGEST_LINE].strip() for line in lines[at : at + 3]]
    stamps = enumerate(map(_NOTES_STAMP.fullmatch, block))
    size, stamp = next(((row + 1, stamp) for row, stamp in stamps if stamp), (0, None))
    if not stamp or bool(stamp[1]) != (size == 1) or (size == 3 and not block[1].startswith("Sent by")):
        return None
    rest = [line[:_LONGEST_LINE].strip() for line in lines[at + size : at + _LONGEST_BLOCK]]
    gap = next((row for row, line in enumerate(rest) if line and not line.startswith("Please respond")), 0)
    fields, length = _fields(rest[gap:])
    if len(fields) < 3 or not any(label in ("cc", "kopie") for label, _ in fields):
        return None
    return Headers(size + gap + length, stamp[1] or block[0])


def _labelled_headers(lines: list[str], at: int, subject: str) -> Headers | None:
    first = lines[at][:_LONGEST_LINE].removeprefix(">")
    is_marked = bool(_FORWARDED.fullmatch(first))
    is_ruled = is_marked or bool(_RULE.fullmatch(first))
    if not (is_ruled or _FIELD.match(first)):
        return None
    block = [line[:_LONGEST_LINE].removeprefix(">") for line in lines[at : at + _LONGEST_BLOCK]]
    start = is_ruled + (is_ruled and not "".join(block[1:2]).strip())
    fields, size = _fields(block[start:])
    size += block[start + size : start + size + 1] == [""]
    if not (is_marked or _are_headers(fields, is_ruled, subject)):
        return None
    if not (is_ruled or _is_header(*fields[0]) or not _SENTENCE_END.search(fields[0][1])):
        return None  # The writer's own "PS: Bring the keys." stands just above them.
    senders = [value for label, value in fields if label in _SENDER]
    return Headers(start + size, "".join(senders[:1]))


def _fields(block: list[str]) -> tuple[list[tuple[str, str]], int]:
    """The labels and values at the start of a block, and how many lines they take."""
    fields: list[tuple[str, str]] = []
    for at, line in enumerate(block):
        following = "".join(block[at + 1 : at + 2])
        if field := _FIELD.match(line):
            fields.append((field[1].casefold(), field[2].strip()))
        elif fields and line.strip() and (line[0] in " \t" or "@" in line or _FIELD.match(following)):
            fields[-1] = fields[-1][0], f"{fields[-1][1]} {line.strip()}"
        else:
            return fields, at
    return fields, len(block)


def _is_header(label: str, value: str) -> bool:
    return label in _SENDER or bool(_ADDRESS.search(value))


def _are_headers(fields: list[tuple[str, str]], is_ruled: bool, subject: str) -> bool:
    """An invitation's "When:" and "Contact:" have a date and an address too, so those two are not enough."""
    values = [value for _, value in fields]
    addresses = sum(bool(_ADDRESS.search(value)) for value in values)
    is_dated = any(_TIME.search(value) and _YEAR.search(value) for value in values)
    topic = _PREFIXES.sub("", subject)
    is_answered = topic != subject and topic in (_PREFIXES.sub("", value) for value in values)
    if any(label in _SENDER for label, _ in fields):
        return (len(fields) > 2 and (is_dated or is_answered)) or (len(fields) > 1 and bool(addresses))
    is_named = any(map(_NAMED_ADDRESS.search, values))
    if len(fields) < 3 or not (is_dated or (is_named and any(map(_YEAR.search, values)))):
        return False
    return is_answered or is_named or addresses > 1 or (is_ruled and bool(addresses or len(fields) > 3))


class Attribution(NamedTuple):
    size: int
    is_certain: bool
    """Whether a program wrote it, beyond doubt. A person too may write "She wrote:"."""


def attribution_ending(lines: list[str]) -> Attribution | None:
    """The last lines, if they say "On 13 May 2024 at 18:20, Ann <ann@example.org> wrote:"."""
    last = lines[-1].rstrip()
    if not last.endswith((":", "：")) or len(last) > _LONGEST_LINE:
        return None
    text = ""
    for size, line in enumerate(reversed(lines[-_WRAPPED_LINES:]), 1):
        if size > 1 and (not line.strip() or len(line) > 120 or _SENTENCE_END.search(line)):
            break
        text = f"{line} {text}"
        has_address, has_verb = bool(_ADDRESS.search(text)), bool(_WROTE.search(text))
        is_dated = _YEAR.search(text) and (_TIME.search(text) or has_address or (has_verb and size == 1))
        if is_dated and (size == 1 or len(text) > _MARGIN):
            is_signed = has_verb or bool(_NAMED_ADDRESS.search(text))
            return Attribution(size, is_signed and bool(has_address or _TIME.search(text)))
    if _WROTE.search(last):
        return Attribution(1, bool(_ADDRESS.search(last) or re.search(r"\d:\d\d", last)))
    return Attribution(1, False) if _NAMED_ADDRESS.search(last) or _SAID.fullmatch(last) else None
