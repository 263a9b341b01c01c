"""The text of a page as the lines that a reader sees, and what each line looks like."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from lxml.html import HtmlElement

from stylome.ingest.pages import cues
from stylome.ingest.pages.dates import dates_in

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
PROSE_TAGS = HEADINGS | set("p ul ol li dl dt dd blockquote pre figure figcaption hr".split())
BLOCKS = PROSE_TAGS | set(
    "body div section article main aside nav header footer address center form fieldset details summary "
    "table caption thead tbody tfoot tr td th hgroup".split()
)
_UNSEEN = set("head script style noscript template svg select textarea button iframe".split())
_PROSE_WORDS, _BYLINE_WORDS = 8, 30
_STANZA_LINES = 3
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")
_SENTENCE_END = re.compile(r"[.!?…。][\"”“'’»)]?$")


@dataclass(eq=False)
class Piece:
    """The text at the start of `node`, or just after it."""

    node: HtmlElement
    is_tail: bool
    text: str
    link: HtmlElement | None
    line: "Line"

    @property
    def parent(self) -> HtmlElement:
        return self.node.getparent() if self.is_tail else self.node


@dataclass(eq=False)
class Line:
    number: int
    block: HtmlElement
    in_comments: bool
    pieces: list[Piece] = field(default_factory=list)
    is_verse: bool = False

    @cached_property
    def shown(self) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.text.isspace()]

    @cached_property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())

    @cached_property
    def words(self) -> int:
        """How many are outside links."""
        return word_count(" ".join(piece.text for piece in self.pieces if piece.link is None))

    @cached_property
    def is_dated(self) -> bool:
        return self.words < _BYLINE_WORDS and any(dates_in(self.text))

    @cached_property
    def is_sentence(self) -> bool:
        if not self.words or not _SENTENCE_END.search(self.text):
            return False
        may_name = self.is_dated or (self.words < _PROSE_WORDS and not self.text[1:].islower())
        return not (may_name and cues.BYLINE.match(cues.plain(self.text)))

    @cached_property
    def is_prose(self) -> bool:
        if self.is_verse:
            return True
        if self.words < _PROSE_WORDS or self.block.tag in HEADINGS:
            return False
        if self.words >= _BYLINE_WORDS or self.is_sentence:
            return True
        return not self.is_dated and len(re.findall("[:|·•]", self.text)) < 2

    @cached_property
    def is_signature(self) -> bool:
        """Whether it opens as a reader's comment does, with when it was written or that somebody wrote."""
        if self.is_dated and not self.is_prose:
            return not self.is_sentence
        lead, colon, rest = self.text[:70].rpartition(":")
        is_set_off = not rest or self.shown[0].parent is not self.block
        return bool(
            colon and is_set_off and (any(dates_in(lead)) or cues.WROTE.search(cues.plain(lead)[-12:]))
        )

    @cached_property
    def is_named(self) -> bool:
        """Whether it opens with a marked name and a colon. So do notes and interviews, not only comments."""
        first = self.shown[0]
        return first.parent is not self.block and self.text[
            len(first.text.strip(" :")) :
        ].lstrip().startswith(":")

    @cached_property
    def heads_comments(self) -> bool:
        return 0 < self.words < 20 and bool(cues.COMMENTS_HEADING.fullmatch(cues.plain(self.text)))


def word_count(text: str) -> int:
    """In scripts without spaces, two characters count as a word."""
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text)) // 2
    return sum(len(word) > 1 or word.isalnum() for word in text.split()) + unspaced


def marks(element: HtmlElement) -> str:
    """What the element's attributes call it."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "rel", "itemprop", "name", "property"))
    return cues.plain(re.sub("(?<=[a-z])(?=[A-Z])", "-", names))


class Outline:
    """One pass over the tree that cuts its text into pieces and lines."""

    def __init__(self, root: HtmlElement) -> None:
        self.lines: list[Line] = []
        self.pieces: list[Piece] = []
        self.spans: dict[HtmlElement, slice] = {}
        self._line: Line | None = None
        self._read(root, root, None, False)
        for block, run in groupby(self.lines, _verse_block):
            if block is not None and len(stanza := list(run)) >= _STANZA_LINES:
                for line in stanza:
                    line.is_verse = True

    def _read(self, element: HtmlElement, block: HtmlElement, link: Any, in_comments: bool) -> None:
        if element.tag in _UNSEEN:
            return
        start = len(self.pieces)
        breaks = element.tag in BLOCKS or element.tag == "br"
        if breaks:
            block, self._line = element, None
            in_comments = in_comments or _holds_comments(element)
        if element.tag == "a" and element.get("href") is not None:
            link = element
        self._add(element, False, block, link, in_comments)
        for child in element:
            self._read(child, block, link, in_comments)
            self._add(child, True, block, link, in_comments)
        if breaks:
            self._line = None
        self.spans[element] = slice(start, len(self.pieces))

    def _add(
        self, node: HtmlElement, is_tail: bool, block: HtmlElement, link: Any, in_comments: bool
    ) -> None:
        text = node.tail if is_tail else node.text
        if not text or (self._line is None and text.isspace()):
            return
        if self._line is None:
            self._line = Line(len(self.lines), block, in_comments)
            self.lines.append(self._line)
        self.pieces.append(Piece(node, is_tail, text, link, self._line))
        self._line.pieces.append(self.pieces[-1])


def _verse_block(line: Line) -> HtmlElement | None:
    is_plain = len(line.pieces) == 1 and line.pieces[0].parent is line.block
    return line.block if is_plain and line.words >= 3 and not re.search(r"\d|: ", line.text) else None


def _holds_comments(element: HtmlElement) -> bool:
    if not element.attrib or element.tag == "body" or element.tag in HEADINGS:
        return False
    return bool(cues.COMMENTS_MARK.search(marks(element))) and element.find(".//h1") is None
