"""Printed lines back into paragraphs: running heads, margins and hyphenation undone."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from stylome.text.normal import FINISHED

CUT = "\x02"
"""Stands for a hyphen at the end of a line."""

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|strana|página|p\.) )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|z|de) ?\d+)?\W*"
)
_BROWSER = re.compile(r"^\d[\d./ ]{5,12},? \d\d?:\d\d\b.*[^.!?]$|^\w+://.* \d+/\d+$")  # What browsers print.
_CUT_WORD = re.compile(rf"(?<!\w)(\w+){CUT}(\w+)")
_WORD = re.compile(r"\w+(?:-\w+)?")
# Shares of the widest lines. A sentence that goes on is joined more readily than one that ends.
_FULL, _MARGIN, _EDGE = 0.75, 0.9, 0.97
_GAP = 1.3


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float

    @property
    def width(self) -> float:
        return self.right - self.left


def without_running_heads(pages: list[list[Line]]) -> tuple[list[Line], list[str]]:
    """All lines but page numbers and those that recur at the top or foot of pages; and those."""
    leading = _leading([line for page in pages for line in page])
    edges = [_edges(page, leading) for page in pages]
    seen = Counter(key for edge in edges for key in {_key(line) for line in edge})
    body, heads = [], []
    for page, edge in zip(pages, edges, strict=True):
        for line in page:
            count = seen[_key(line)] if line in edge else 0
            is_number = bool(count and (_PAGE_NUMBER.fullmatch(line.text) or _BROWSER.search(line.text)))
            is_everywhere = count > max(1, len(pages) / 2)
            if is_everywhere or (edge.get(line) and (is_number or count > (1 if len(pages) < 6 else 2))):
                heads.append(line.text)
            else:
                body.append(line)
    return body, heads


def _key(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", line.text), round(line.bottom / 10)


def _edges(page: list[Line], leading: float) -> dict[Line, bool]:
    """The two highest and two lowest lines, and whether a gap sets each apart from the text."""
    ordered = sorted(page, key=lambda line: line.bottom)
    edges: dict[Line, bool] = {}
    for end in (ordered[:3], ordered[:-4:-1]):
        gaps = [abs(line.bottom - inner.bottom) > _GAP * leading for line, inner in pairwise(end)]
        for at, line in enumerate(end[:2]):
            edges[line] = edges.get(line, False) or any(gaps[at:])
    return edges


def _leading(lines: list[Line]) -> float:
    """The usual step from line to line: a low one, since paragraphs may be short."""
    steps = sorted(step for line, after in pairwise(lines) if (step := line.bottom - after.bottom) > 1)
    return steps[len(steps) // 4] if steps else 0.0


def flowing_text(lines: list[Line]) -> str:
    if not lines:
        return ""
    leading = _leading(lines)
    measure = sorted(line.width for line in lines)[len(lines) * 9 // 10]
    pairs = list(pairwise(lines))
    gaps = [line.bottom - after.bottom > _GAP * leading for line, after in pairs]
    is_prose = _is_prose([pair for pair, gap in zip(pairs, gaps, strict=True) if not gap], measure)
    is_spaced = sum(gaps) > len(gaps) / 30
    pieces = [lines[0].text]
    for (line, after), gap in zip(pairs, gaps, strict=True):
        if line.text.endswith(CUT):
            joint = ""
        elif is_prose and _runs_on(line, after, measure, gap, is_spaced):
            joint = "" if line.text.endswith("—") and not line.text.endswith(" —") else " "
        else:
            joint = "\n\n" if gap or is_prose else "\n"
        pieces += [joint, after.text]
    return _unhyphenated("".join(pieces))


def _is_prose(pairs: list[tuple[Line, Line]], measure: float) -> bool:
    """A margin breaks sentences anywhere. Verse breaks them early, at a pause, or before a capital."""
    broken = [(line, after) for line, after in pairs if not FINISHED.search(line.text[-4:])]
    full = [(line, after) for line, after in broken if _reach(line, after) > _MARGIN * measure]
    marked = sum(line.text[-1] in ",;" or after.text[:2].istitle() for line, after in full)
    is_wide = bool(full) and median(len(line.text) for line, _ in full) > 25
    return is_wide and len(full) > 0.65 * len(broken) and marked <= 0.6 * len(full) + 1


def _reach(line: Line, after: Line) -> float:
    """How wide the line would be with the next word on it."""
    return line.width + after.width * (len(after.text.partition(" ")[0]) + 1) / len(after.text)


def _runs_on(line: Line, after: Line, measure: float, gap: bool, is_spaced: bool) -> bool:
    is_below = after.bottom < line.bottom
    if not FINISHED.search(line.text[-4:]):
        return _reach(line, after) > _FULL * measure and (not gap or after.text[0].islower())
    if gap or (is_below and after.left - line.left > line.height / 2):
        return False
    return _reach(line, after) > (_FULL if is_spaced and is_below else _EDGE) * measure


def _unhyphenated(text: str) -> str:
    """Whether a hyphen at a line's end belongs to the word is judged by the rest of the document."""
    words = Counter(_WORD.findall(_CUT_WORD.sub(" ", text).lower()))
    halves = [(first.lower(), second.lower()) for first, second in _CUT_WORD.findall(text)]
    hyphenates = any(first + second in words for first, second in halves)

    def mended(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        solid, compound = words[first + second], words[f"{first}-{second}"]
        known = [half in words and len(half) > 2 for half in (first, second)]
        are_words = all(known) if hyphenates else any(known)
        keeps = compound > solid or not match[2][0].islower() or (not solid and are_words)
        return match[1] + "-" * keeps + match[2]

    return _CUT_WORD.sub(mended, text).replace(CUT, "-")
