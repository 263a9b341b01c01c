"""A page seen through a layout: which lines are the article's, and what its fields say."""

from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote

from lxml.html import HtmlElement

from stylome.ingest.crawl.page import Page
from stylome.ingest.crawl.selectors import shape
from stylome.ingest.crawl.template import Layout, Place
from stylome.ingest.pages import cues
from stylome.ingest.pages.dates import find_date
from stylome.ingest.pages.lines import HEADINGS, Line, Piece
from stylome.ingest.pages.values import (
    EDGE,
    after_label,
    fragments,
    joined,
    labelled_value,
    link_marks,
    tidied,
)

_MOST_MATCHES = 200
ADDRESS = "url"
"""In place of an attribute's name: the page's own address."""


def body_of(page: Page, selector: str) -> HtmlElement | None:
    """The first match that has text and is not among the comments."""
    for element in page.select(selector):
        if any(not piece.line.in_comments for piece in page.pieces_in(element)):
            return element
    return None


def names_an_entry(page: Page, line: Line) -> bool:
    """Whether the line is a heading that leads to the page on which an entry has its home."""
    if not page.leads_elsewhere(line) or page.is_titled(line.text):
        return False
    called = link_marks(line.shown[0])
    return not (cues.MARKS["author"].search(called) or cues.MARKS["topic"].search(called))


def _source(name: str, place: Place, value: str, lines: list[Line]) -> list[Line]:
    """Those of an element's lines that gave the value."""
    if len(lines) < 2 or name == "title":
        return lines
    if name == "date":
        return [line for line in lines if line.is_dated][:1]
    start = next((at for at, line in enumerate(lines) if place.after in line.text), 0)
    return [line for line in lines[start:] if value.partition(" & ")[0] in line.text][:1]


class Frame:
    def __init__(self, page: Page, body: HtmlElement, layout: Layout) -> None:
        self.page, self.body, self.layout = page, body, layout
        self.inside = [line for line in page.lines_in(body) if not line.in_comments]

    @cached_property
    def title_line(self) -> Line | None:
        place = self.layout.places.get("title")
        if not place:
            return None
        title, lines = self.read("title", place)
        shown = (line for line in self.page.lines[: self.inside[-1].number] if line.text == title)
        return lines[0] if lines else next(shown, None)

    @cached_property
    def opening(self) -> Line:
        """The first line of prose, or the nearest thing to it."""
        lines = self.inside
        if self.title_line in lines:
            lines = lines[lines.index(self.title_line) + 1 :] or lines
        return next((line for line in lines if line.is_prose), lines[0])

    @cached_property
    def later_entries(self) -> list[HtmlElement]:
        """The replies of a thread, or the other entries of a listing."""
        own, last = shape(self.body), self.inside[-1].number
        alike = [(twin, self.page.lines_in(twin)) for twin in self.page.select(own)] if own else []
        return [
            twin
            for twin, lines in alike
            if lines
            and lines[0].number > last
            and shape(twin) == own
            and any(line.is_prose for line in lines)
        ]

    @cached_property
    def foreign(self) -> set[Line]:
        """The lines of comments and replies."""
        lines = self.page.lines
        found = {line for line in lines if line.in_comments}
        if self.later_entries:
            reply = self.later_entries[0]
            if self.is_dated_above:  # So are the replies, perhaps in a row of their own.
                found.update(lines[self._entry_lines(self.body, reply)[-1].number + 1 :])
            else:
                found.update(lines[self._entry_lines(reply, self.body)[0].number :])
        if self.layout.comments_inside and (start := self.first_comment):
            found.update(lines[start.number : self.inside[-1].number + 1])
        for line in lines[self.inside[-1].number + 1 :]:
            if line.heads_comments and line not in found:
                found.update(self._section(line))
        return found

    def _entry_lines(self, text: HtmlElement, other: HtmlElement) -> list[Line]:
        """Those of the largest element that holds one text and not the other."""
        shared = set(other.iterancestors())
        return self.page.lines_in(
            next(node for node in (text, *text.iterancestors()) if node.getparent() in shared)
        )

    @cached_property
    def is_dated_above(self) -> bool:
        return self.page.is_dated_above(self.opening)

    @cached_property
    def first_comment(self) -> Line | None:
        """Where comments would begin, if they shared the text's element."""
        later = [line for line in self.inside if line.number > self.opening.number]
        if heading := next((line for line in later if line.heads_comments), None):
            return heading
        if self.layout.byline_below and (byline := self.closing_byline):
            later = later[later.index(byline) + 1 :]
            start = next((line for line in later if line.is_signature or line.is_prose), None)
        else:
            last = max((line.number for line in later if line.is_prose or line.is_sentence), default=-1)
            start = next((line for line in later if self.opens_comment(line) and line.number <= last), None)
        if not start:
            return None
        outermost = [
            node for node in (start.block, *start.block.iterancestors()) if node.getparent() is self.body
        ]
        first = self.page.lines_in(outermost[0])[0] if outermost else start
        return first if first in later else start

    def opens_comment(self, line: Line) -> bool:
        after_rule = line.block.xpath("preceding-sibling::*[1][self::hr]")
        is_apart = line.block.tag != "li" and line.block.getparent() is not self.opening.block.getparent()
        return line.is_signature or (line.is_named and (is_apart or bool(after_rule)))

    @cached_property
    def closing_byline(self) -> Line | None:
        """The first dated line after the opening, in an article that has none above it."""
        later = [] if self.is_dated_above else self.inside[self.inside.index(self.opening) + 1 :]
        return next((line for line in later if line.is_dated and not line.is_prose), None)

    def _section(self, heading: Line) -> list[Line]:
        for node in (heading.block, *heading.block.iterancestors()):
            if (last := self.page.lines_in(node)[-1].number) > heading.number:
                return self.page.lines[heading.number : last + 1]
        return []

    @cached_property
    def core(self) -> range:
        """The numbers of the lines from the first of prose to the last."""
        prose = [line.number for line in self.inside if line.is_prose and line not in self.foreign]
        if not prose:
            return range(0)
        rest = (line for line in self.inside if line.number > prose[-1])
        closing = takewhile(lambda line: line.is_sentence and line not in self.foreign, rest)
        return range(self.opening.number, prose[-1] + 1 + len(list(closing)))

    def distance(self, line: Line) -> int:
        """How many lines it stands above the title or below the text."""
        first = min(self.opening.number, (self.title_line or self.opening).number)
        last = self.core[-1] if self.core else self.opening.number
        return max(first - line.number, line.number - last, 0)

    def is_furniture(self, line: Line) -> bool:
        """Whether a field may be read from the line."""
        return line.number not in self.core and line not in self.foreign

    @property
    def is_teaser(self) -> bool:
        """Whether the text stands under a link to the page that it comes from."""
        before = self.page.lines[: self.inside[0].number]
        heading = next((line for line in reversed(before) if line.block.tag in HEADINGS), None)
        if heading and not (self.title_line and heading.number <= self.title_line.number):
            return names_an_entry(self.page, heading)
        return bool(self.title_line and names_an_entry(self.page, self.title_line))

    def read(self, name: str, place: Place) -> tuple[str | None, list[Line]]:
        """A field's value, and the lines that it was read from."""
        if place.value:
            return place.value, []
        if place.attribute == ADDRESS:
            return self._value(name, place, unquote(self.page.url)), []
        elements = self.page.select(place.select)[:_MOST_MATCHES]
        for element in elements:
            shown = self.page.pieces_in(element)
            pieces = [piece for piece in shown if self._may_hold(name, element, piece)]
            if shown and not pieces:
                continue
            if name == "title" and element.tag not in HEADINGS:
                pieces = [piece for piece in pieces if piece.line is pieces[0].line]
            text = self._text(name, place, elements, element, pieces)
            if value := self._value(name, place, text):
                return value, _source(name, place, value, list(dict.fromkeys(piece.line for piece in pieces)))
            if text and not place.after and name != "date":
                break
        return None, []

    def _may_hold(self, name: str, element: HtmlElement, piece: Piece) -> bool:
        if name == "title":
            return not piece.line.in_comments
        return self.is_furniture(piece.line) and piece.line is not self.title_line

    def _text(
        self, name: str, place: Place, matches: list[HtmlElement], element: HtmlElement, pieces: list[Piece]
    ) -> str:
        if place.attribute:
            return element.get(place.attribute, "")
        if element.tag == "meta":
            contents = [
                meta.get("content", "").strip() for meta in (matches if name == "author" else [element])
            ]
            return " & ".join(dict.fromkeys(filter(None, contents)))
        if element.tag == "title":
            return self.page.head_title
        if name in ("title", "date"):
            lines = dict.fromkeys(piece.line for piece in pieces)
            glue = "" if name == "title" else " "
            return " ".join(glue.join(piece.text for piece in pieces if piece.line is line) for line in lines)
        if name == "author" and pieces:  # Co-authors are further matches on the same line.
            line = pieces[0].line
            others = [
                piece for match in matches for piece in self.page.pieces_in(match) if piece.line is line
            ]
            if others[-1] not in pieces:
                return joined(line.pieces[line.pieces.index(pieces[0]) : line.pieces.index(others[-1]) + 1])
        return joined(pieces)

    def _value(self, name: str, place: Place, text: str) -> str | None:
        text = EDGE.join(" ".join(part.split()) for part in text.split(EDGE))
        if place.before and place.before in text:
            text = text.rpartition(place.before)[0]
        if name == "title":
            return text.split(place.after, 1)[-1].strip() if place.after else text.strip(" ¶#") or None
        if place.after:
            text = after_label(text, place.after) or ""
        if name == "date":
            return find_date(text, day_first=not self.layout.month_first)
        if place.after:
            value = labelled_value(text)
        elif name in cues.BARE and (found := cues.BARE[name].search(cues.plain(text))):
            value = text[found.start() : found.end()]
        elif place.select.startswith("meta") and not text.startswith("http"):
            value = text
        else:
            value = next(iter(fragments(text)[place.part - 1 :]), None)
        return tidied(name, value) if value else None
