"""The places on one page that may hold a field."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml.html import HtmlElement

from stylome.ingest.crawl.frame import ADDRESS, Frame
from stylome.ingest.crawl.selectors import selectors, shape
from stylome.ingest.crawl.template import Place
from stylome.ingest.pages import cues
from stylome.ingest.pages.dates import find_date
from stylome.ingest.pages.lines import HEADINGS, Line, marks
from stylome.ingest.pages.values import fragments, joined, link_marks

# How surely the page itself says what a place holds.
UNMARKED, MARKED, LABELLED = 0.0, 2.0, 2.5
META = {
    "title": "og:title|twitter:title|dc.title|ld:headline|citation_title",
    "author": "author|article:author|dc.creator|ld:author|citation_author|parsely-author",
    "date": "date|pubdate|publish.?date|(article:|og:)published_time|(ld:)?datepublished"
    "|dc(terms)?.(date|issued)",
    "topic": "category|article:section|ld:articlesection",
}
NEAR = 6
_LONG_LIST = 20
_TOPIC_LINK = re.compile("tag|categor|rubri|kategor")
_Proposal = tuple[Place, float]


def proposals(name: str, frame: Frame) -> Iterator[_Proposal]:
    lines = list(_unlisted_lines(frame))
    for line in lines:
        if name == "title":
            yield from _title_proposals(frame, line)
        elif frame.is_furniture(line) and line is not frame.title_line and not line.is_prose:
            yield from _date_proposals(line) if name == "date" else _label_proposals(name, frame, line)
    for meta in frame.page.root.iter("meta"):
        for key in ("name", "property", "itemprop"):
            if name in META and re.fullmatch(META[name], meta.get(key, ""), re.I):
                yield Place(f"meta[{key}='{meta.get(key)}']"), MARKED
    if name == "title":
        yield Place("title"), UNMARKED
    if name == "date":
        yield Place("html", attribute=ADDRESS), UNMARKED
        yield from _date_attributes(frame, set(lines))


def _unlisted_lines(frame: Frame) -> Iterator[Line]:
    """All but the long lists, far from the text, that menus and archives are."""
    shapes = {line: shape(line.block) for line in frame.page.lines if line not in frame.foreign}
    counts = Counter(shapes.values())
    return (
        line
        for line, name in shapes.items()
        if counts[name] <= _LONG_LIST or frame.distance(line) <= 2 * NEAR
    )


def _at(element: HtmlElement, cue: float, **keys: str | int) -> Iterator[_Proposal]:
    return ((Place(selector, **keys), cue) for selector in selectors(element))  # type: ignore[arg-type]


def _title_proposals(frame: Frame, line: Line) -> Iterator[_Proposal]:
    ahead = frame.opening.number - line.number
    is_heading, is_titled = line.block.tag in HEADINGS, frame.page.is_titled(line.text)
    if (
        ahead >= 0
        and len(line.text) < 300
        and not line.in_comments
        and (is_titled or (ahead and ahead < 3 * NEAR))
    ):
        element = line.shown[0].parent
        holder = line.block if is_heading or len(line.shown) > 1 else element
        styled = {holder.tag, element.tag} & {"b", "strong", "big", "font"}
        named = re.search("titl|titul|headline|nadpis|subject", marks(holder) + marks(line.block))
        if is_titled or is_heading or named or (styled and not line.is_dated):
            rank = 0.5 - int(holder.tag[1]) / 10 if holder.tag in HEADINGS else 0
            yield from _at(holder, (MARKED if is_heading or named else 1) + rank)
        elif not (line.is_dated or line.is_prose):
            yield from _at(holder, UNMARKED)


def _date_proposals(line: Line) -> Iterator[_Proposal]:
    if line.is_dated and find_date(line.text):
        holder = next((piece.parent for piece in line.pieces if find_date(piece.text)), line.block)
        for element in dict.fromkeys([line.block, holder]):
            if not cues.NOT_PUBLICATION.search(marks(element)) or cues.PUBLICATION.search(marks(element)):
                yield from _at(
                    element, MARKED if cues.PUBLICATION.search(cues.plain(line.text) + marks(element)) else 1
                )


def _date_attributes(frame: Frame, lines: set[Line]) -> Iterator[_Proposal]:
    for attribute in ("datetime", "title", "content"):
        for element in frame.page.root.xpath(f"//body//*[@{attribute}][not(self::meta or self::img)]"):
            shown = frame.page.lines_in(element)[:1]
            if lines.issuperset(shown) and len(value := element.get(attribute)) < 45 and find_date(value):
                said = shown[0].text if shown else ""
                if cues.PUBLICATION.search(marks(element)):
                    yield from _at(element, LABELLED, attribute=attribute)
                elif not cues.NOT_PUBLICATION.search(marks(element) + cues.plain(said[:20])):
                    yield from _at(element, 1.5, attribute=attribute)


def _label_proposals(name: str, frame: Frame, line: Line) -> Iterator[_Proposal]:
    text = joined(line.pieces)
    near = frame.distance(line) <= NEAR
    for found in cues.LABELS[name].finditer(cues.plain(text)):
        label, rest = text[found.start() : found.end()], text[found.end() :]
        # A preposition is a label only in a byline.
        if (
            len(label) > 5
            or name not in META
            or rest.startswith(":")
            or (near and (line.is_dated or line.words < 6))
        ):
            if fragments(rest):
                yield from _at(line.block, LABELLED, after=label)
            elif cell := _cell_below(line.block):
                yield from _at(cell[0], MARKED)
            else:
                yield from _at(line.block.getparent(), LABELLED, after=label)
    for piece in line.shown:
        around = [piece.parent, *piece.parent.iterancestors()][:2]
        marked = [node for node in around if node.tag != "body" and cues.MARKS[name].search(marks(node))]
        if cues.MARKS[name].search(link_marks(piece)):
            yield from _at(piece.link, MARKED + 0.25)
        elif marked and frame.body not in (marked[0], *marked[0].iterdescendants()):
            yield from _at(piece.parent, MARKED if marked[0] is piece.parent else MARKED - 0.5)
    if near and name in cues.BARE and cues.BARE[name].search(cues.plain(text)):
        yield from _at(line.block, MARKED)
    if near and name in ("author", "topic") and not cues.TAGS.match(cues.plain(text)):
        yield from _unmarked_proposals(frame, line, text)


def _cell_below(header: HtmlElement) -> list[HtmlElement]:
    """The first cell under a column's heading."""
    if header.tag != "th" or header.xpath("../td"):
        return []
    return header.xpath("following::tr[1]/td[$column]", column=header.getparent().index(header) + 1)


def _unmarked_proposals(frame: Frame, line: Line, text: str) -> Iterator[_Proposal]:
    if any(_TOPIC_LINK.search(link_marks(piece)) for piece in line.shown[:1]):
        return
    for piece in line.shown:
        if piece.parent is not line.block and not _TOPIC_LINK.search(link_marks(piece)):
            yield from _at(piece.parent, UNMARKED)
    for part in range(1, min(len(fragments(text)), 4) + 1):
        yield from _at(line.block, UNMARKED, part=part)
