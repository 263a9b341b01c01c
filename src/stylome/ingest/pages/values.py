"""A name, a topic or a profile field, cut out of a line such as "By Ann Lee | 3 May 2020 | Age: 34"."""

import re
from collections.abc import Sequence

from stylome.ingest.pages import cues
from stylome.ingest.pages.dates import dates_in, weekdays
from stylome.ingest.pages.lines import Piece, marks
from stylome.ingest.signatures import PARTICLES

EDGE = "\x1f"  # Between the texts of two elements.
NAME_OR_AFFILIATION = ", & "  # Before the second half of "Ann Lee, Ben Ray" or of "Ann Lee, New York".
_BREAK = "|"
_NAME_COMMA = "\x1a"  # As in "Lee, Ann": it separates nothing.
_SEPARATORS = re.compile(
    r"[|·•»«›()\[\];—\x1f]|(?:^| )[-–/~:]+(?= |$)|\b\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?"
    r"|,"
    r"|(?<!\w)[^\W\d]+:(?!/)|(?:^| )(?:on|at|in|under|dne|v|ve|em|às)(?= |$)"
)
_SURNAME_FIRST = re.compile(r"[^\W\d]+, [^\W\da-z][^\W\d]*( \w\.)?")
_FULL_NAME = rf"[^\W\da-z][\w.'’-]*(?: (?:(?:{'|'.join(PARTICLES)}) )?[^\W\da-z][\w.'’-]*){{1,3}}"
_AND = r"(?:and|&|a|e|und|et|y)"
_NAMES = re.compile(
    rf"(?<![\w.'’-]){_FULL_NAME}(?:, {_FULL_NAME})*(?P<last>,? {_AND} {_FULL_NAME})?(?![\w.'’:-])"
)
_GLUE = re.compile(r"[\s,&]*(?:and|a|e|und|et|y)?\s*")
_BYLINE_CHARACTERS = 300
_LONGEST = {"author": 12, "topic": 6}


def link_marks(piece: Piece) -> str:
    """What a link is called, and where it goes, less the name at its end."""
    if piece.link is None:
        return ""
    return (
        marks(piece.link) + " " + re.sub(r"^\w*:?//[^/]*|(?<=/)[^/?]+/?$", "", piece.link.get("href").lower())
    )


def joined(pieces: Sequence[Piece]) -> str:
    """The text with the edges of elements marked, and links to co-authors made one."""
    parts: list[str] = []
    author_at = None
    for at, piece in enumerate(pieces):
        text = " ".join(piece.text.split())
        if (
            piece.parent is not piece.line.block
            and len(piece.line.shown) > 1
            and _SURNAME_FIRST.fullmatch(text)
        ):
            text = text.replace(",", _NAME_COMMA)
        if text and cues.MARKS["author"].search(link_marks(piece)):
            between = "" if author_at is None else "".join(glue.text for glue in pieces[author_at + 1 : at])
            if author_at is not None and _follows(pieces[author_at], piece) and _GLUE.fullmatch(between):
                text = f"{parts[author_at]} & {text}"
                parts[author_at:] = [""] * (at - author_at)
            author_at = at
        parts.append(text)
    return EDGE.join(filter(None, parts))


def _follows(first: Piece, second: Piece) -> bool:
    return (
        first.line is second.line
        and first.link is not second.link
        and link_marks(first) == link_marks(second)
    )


def after_label(text: str, label: str) -> str | None:
    """What follows the label, in any of its genders and numbers: Napsal, Napsala; Autor, Autores."""
    for found in re.finditer(rf"(?<!\w){re.escape(label)}(?:a|ka|e?s)?(?!\w)[\s:]*", text):
        earlier = re.split(r"[|·•,.\x1f]", text[: found.start()])[-1] + label
        if not cues.NOT_WRITER.search(cues.plain(earlier[-30:])):
            return text[found.end() :]
    return None


def fragments(text: str) -> list[str]:
    """The stretches between separators, dates and labels."""
    text = text[:_BYLINE_CHARACTERS]
    for match, _ in reversed(list(dates_in(text))):
        before = text[: match.start()]
        if (word := re.search(r"([\w-]+),? $", before)) and cues.plain(word[1]) in weekdays():
            before = before[: word.start()]
        text = before + _BREAK + text[match.end() :]
    parts = (part.strip(" :") for part in _SEPARATORS.split(_NAMES.sub(_co_authors, text)))
    return [part for part in parts if re.search(r"\w", part) and not _is_filler(cues.plain(part))]


def _co_authors(names: re.Match[str]) -> str:
    """A list of full names, in which a comma no longer separates fields. A job title ends the list."""
    first, *others = re.split(rf",? {_AND} |, ", names[0])
    if not others or any(cues.ROLE.search(cues.plain(name)) for name in (first, *others)):
        return names[0]
    return (" & " if names["last"] else NAME_OR_AFFILIATION.replace(",", _NAME_COMMA)).join([first, *others])


def _is_filler(word: str) -> bool:
    return word in weekdays() or bool(cues.CONNECTIVES.fullmatch(word))


def labelled_value(rest: str) -> str | None:
    """The value just after a label. An empty one must not borrow the next field's."""
    rest = rest.lstrip(" :\x1f")
    found = fragments(rest)
    if not found or not rest.lstrip("(@-– ").startswith(
        re.split(f"{_NAME_COMMA}| & ", found[0])[0].lstrip("@")
    ):
        return None
    is_label = any(label.fullmatch(cues.plain(found[0])) for label in cues.LABELS.values())
    return None if is_label else found[0]


def tidied(name: str, value: str) -> str | None:
    """The value in its final form, or None if it cannot be one of this field."""
    value = value.replace(_NAME_COMMA, ",")
    if name == "age":
        found = re.match(r"\d{1,3}(?!\d)", value)
        return found[0] if found and 0 < int(found[0]) < 120 else None
    if name == "author":
        value = _name(value)
    if not re.search(r"\.\w\.$|\b[JS]r\.$| \w\.$", value):
        value = value.rstrip(".")
    return value if value and len(value.split()) <= _LONGEST.get(name, 30) else None


def _name(value: str) -> str:
    if (label := cues.BYLINE_LABEL.match(cues.plain(value))) and not value[label.end() :].islower():
        value = value[label.end() :]
    if cues.NOT_WRITER.match(cues.plain(value)) and cues.LABELS["author"].search(cues.plain(value)):
        return ""
    if wrote := cues.WROTE.search(cues.plain(value)):
        value = value[: wrote.start()]
    words = value.split()
    if len(words) > 1 and words[0].istitle():
        # What led on to the date, as "am" does. A longer word is part of "The harbour committee".
        while words[-1].islower() and (len(words[-1]) <= 3 or _is_filler(cues.plain(words[-1]))):
            words.pop()
    value = " ".join(words)
    if re.match(r"[\d\W]+ |https?:", value) or cues.NOBODY.fullmatch(cues.plain(value)):
        return ""
    return value
