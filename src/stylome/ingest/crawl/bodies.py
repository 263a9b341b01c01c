"""Which element holds the article's text: each page proposes one, and the site votes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from stylome.ingest.crawl.addresses import named_as_listing
from stylome.ingest.crawl.frame import body_of, names_an_entry
from stylome.ingest.crawl.page import Page
from stylome.ingest.crawl.selectors import selectors, shape, step
from stylome.ingest.pages import cues
from stylome.ingest.pages.lines import BLOCKS, HEADINGS, PROSE_TAGS, Line, marks

_ASIDE = {"nav", "aside", "footer", "header"}
_LEAST_WORDS = 15
_FULL_VOTE = 200
_CANDIDATES = 40
_OPENING = 60
_LEAD_WORDS = 60


@dataclass(eq=False)
class _Block:
    """The prose that one element holds itself."""

    page: Page
    element: HtmlElement
    shape: str
    lines: list[Line] = field(default_factory=list)
    words: int = 0
    """Those that have their home here, and not on another page."""


def main_blocks(pages: Iterable[Page]) -> dict[Page, HtmlElement]:
    """For each page with prose of its own, the element that seems to be its article."""
    blocks = {page: _blocks(page) for page in pages}
    _credit_homes(blocks)
    repeating = _repeating_shapes(blocks)
    found = {page: _main_block(candidates, repeating) for page, candidates in blocks.items()}
    return {page: _with_sections(page, block.element) for page, block in found.items() if block}


def text_selector(mains: dict[Page, HtmlElement]) -> tuple[str, list[Page]]:
    """The selector that finds the most main blocks, and the pages on which it does."""
    votes = {
        page: min(sum(line.words for line in page.lines_in(main)), _FULL_VOTE) for page, main in mains.items()
    }
    proposed: Counter[str] = Counter()
    for page, main in mains.items():
        proposed.update(dict.fromkeys(selectors(main), votes[page]))
    agreeing = {
        selector: [page for page, main in mains.items() if body_of(page, selector) is main]
        for selector, _ in proposed.most_common(_CANDIDATES)
    }
    totals = {selector: sum(votes[page] for page in pages) for selector, pages in agreeing.items()}
    best = max(totals, key=lambda selector: (totals[selector], "nth-of" not in selector))
    return best, agreeing[best]


def _blocks(page: Page) -> list[_Block]:
    blocks: dict[HtmlElement, _Block] = {}
    under_link = False
    for line in page.lines:
        if line.block.tag in HEADINGS and not line.in_comments:
            under_link = names_an_entry(page, line) and not _is_aside(line.block, but="header")
        elif line.is_prose and not (line.in_comments or under_link or _is_aside(line.block)):
            holder = _holder(page, line.block)
            if holder not in blocks:
                blocks[holder] = _Block(page, holder, shape(holder))
            blocks[holder].lines.append(line)
    return [block for block in blocks.values() if block.shape]


def _is_aside(element: HtmlElement, but: str = "") -> bool:
    return any(node.tag in _ASIDE and node.tag != but for node in (element, *element.iterancestors()))


def _holder(page: Page, element: HtmlElement) -> HtmlElement:
    """The nearest element that is more than a paragraph, a list or a plain section."""
    while (parent := element.getparent()) is not None:
        is_paragraph = step(element, with_id=True) == "div" and len(page.lines_in(element)) == 1
        is_section = step(element) == "section" and (
            step(parent) in ("section", "article") or _has_twin(element)
        )
        if element.tag in BLOCKS and not (
            element.tag in PROSE_TAGS or is_section or (is_paragraph and _has_twin(element))
        ):
            break
        element = parent
    return element


def _has_twin(element: HtmlElement) -> bool:
    return any(
        node is not None and step(node) == step(element)
        for node in (element.getprevious(), element.getnext())
    )


def _credit_homes(blocks: dict[Page, list[_Block]]) -> None:
    """Credit each line to one page only: menus, biographies and teasers then count for next to nothing."""
    shown = defaultdict(list)
    for page, candidates in blocks.items():
        alike = Counter(block.shape for block in candidates)
        for block in candidates:
            rank = (-alike[block.shape], sum(line.words for line in block.lines))
            above: list[Line] = []
            for line in block.lines:
                above = page.lines_above(line) or above
                shown[line.text[:_OPENING]].append((block, line, above, rank))
    for showings in shown.values():
        # A title is plain text at the article's home, and a link everywhere else.
        titles = {line.text for _, _, above, _ in showings for line in above if line.words}
        claims = [
            (not any(not line.words and line.text in titles for line in above), rank)
            for _, _, above, rank in showings
        ]
        block, line, _, _ = showings[claims.index(max(claims))]
        block.words += line.words


def _repeating_shapes(blocks: dict[Page, list[_Block]]) -> set[str]:
    counts = defaultdict(list)
    for candidates in blocks.values():
        for name, count in Counter(block.shape for block in candidates if block.words).items():
            counts[name].append(count)
    return {name for name, found in counts.items() if sum(count > 1 for count in found) > 0.2 * len(found)}


def _main_block(blocks: list[_Block], repeating: set[str]) -> _Block | None:
    """The longest block, unless it follows another in the way that comments do."""
    blocks = [block for block in blocks if block.words >= _LEAST_WORDS]
    blocks = [block for block in blocks if not cues.SUMMARY_MARK.search(marks(block.element))] or blocks
    if not blocks or named_as_listing(blocks[0].page.url):
        return None
    best = blocks[0]
    for block in blocks[1:]:
        between = block.page.lines[best.lines[-1].number + 1 : block.lines[0].number + 1]
        # A byline may also stand between a lead and the text.
        may_be_lead = best.words < _LEAD_WORDS and not block.page.is_dated_above(best.lines[0])
        if (
            block.lines[0].is_signature
            or (block.lines[0].is_named and not may_be_lead)
            or any(line.heads_comments or (line.is_signature and not may_be_lead) for line in between)
        ):
            break
        if block.words > best.words and block.shape not in repeating:
            best = block
    return best


def _with_sections(page: Page, element: HtmlElement) -> HtmlElement:
    """The element that holds all of a text which the theme cuts into like sections."""
    section = element
    while (parent := section.getparent()) is not None and page.lines_in(parent) == page.lines_in(section):
        section = parent
    if parent is None or step(section) in ("div", "td", "tr", "table", "article"):
        return element
    twins = [node for node in parent if step(node, True) == step(section, True) and page.lines_in(node)]
    if len(twins) < 2:
        return element
    lines = page.lines[page.lines_in(twins[0])[0].number : page.lines_in(twins[-1])[-1].number + 1]
    named = all(
        not page.lines_in(twin)[0].is_prose and page.lines_in(twin)[0].block.tag not in HEADINGS
        for twin in twins
    )
    return element if named or any(line.is_signature for line in lines) else parent
