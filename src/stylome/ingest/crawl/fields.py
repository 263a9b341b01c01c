"""Where the fields are: every likely place on a few pages is tried on many, and the best one wins."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from lxml.html import HtmlElement

from stylome.ingest.crawl import cues
from stylome.ingest.crawl.dates import find_date
from stylome.ingest.crawl.frame import ADDRESS, Frame
from stylome.ingest.crawl.page import HEADINGS, Line, marks
from stylome.ingest.crawl.selectors import selectors, shape
from stylome.ingest.crawl.template import Place
from stylome.ingest.crawl.values import fragments, joined, link_marks

# How surely the page itself says what a place holds.
UNMARKED, MARKED, LABELLED = 0.0, 2.0, 2.5
_META = {
    "title": "og:title|twitter:title|dc.title|ld:headline|citation_title",
    "author": "author|article:author|dc.creator|ld:author|citation_author|parsely-author",
    "date": r"date|pubdate|publish.?date|(article:|og:)published_time|(ld:)?datepublished|dc(terms)?\.(date|issued)",
    "topic": "category|article:section|ld:articlesection",
}
_PROPOSING_PAGES = 8
_NEAR = 6
_Proposal = tuple[Place, float]


@dataclass
class Trial:
    """What one place gave on the sample."""

    place: Place
    cue: float
    coverage: float
    values: list[str]
    distance: float
    """In lines from the text, as a rule."""

    @property
    def variety(self) -> int:
        return len(set(self.values))


def best_place(name: str, frames: Sequence[Frame], vocabulary: set[str]) -> Trial | None:
    """`vocabulary` holds the words that the site writes in lower case: topics are such words, names not."""
    proposals: dict[Place, float] = defaultdict(float)
    for frame in frames[:: max(len(frames) // _PROPOSING_PAGES, 1)]:
        for place, cue in _proposals(name, frame):
            proposals[place] = max(proposals[place], cue)
    trials = [trial for place, cue in proposals.items() if (trial := _try(name, place, cue, frames))]
    scored = [(score, trial) for trial in trials if (score := _score(name, trial, frames, vocabulary)) > 0]
    # Of equals the first wins, and readable selectors are proposed first.
    return max(scored, key=lambda pair: round(pair[0], 2))[1] if scored else None


def _proposals(name: str, frame: Frame) -> Iterator[_Proposal]:
    for line in frame.page.lines:
        if name == "title":
            yield from _title_proposals(frame, line)
        elif frame.is_furniture(line) and line is not frame.title_line and not line.is_prose:
            yield from _date_proposals(line) if name == "date" else _label_proposals(name, frame, line)
    for meta in frame.page.root.iter("meta"):
        for key in ("name", "property", "itemprop"):
            if name in _META and re.fullmatch(_META[name], meta.get(key, ""), re.I):
                yield Place(f"meta[{key}='{meta.get(key)}']"), MARKED
    if name == "title":
        yield Place("title"), UNMARKED
    if name == "date":
        yield Place("html", attribute=ADDRESS), UNMARKED
        yield from _date_attributes(frame)


def _at(element: HtmlElement, cue: float, **keys: str | int) -> Iterator[_Proposal]:
    return ((Place(selector, **keys), cue) for selector in selectors(element))  # type: ignore[arg-type]


def _title_proposals(frame: Frame, line: Line) -> Iterator[_Proposal]:
    ahead = frame.opening.number - line.number
    is_heading, is_titled = line.block.tag in HEADINGS, frame.page.is_titled(line.text)
    if (
        0 <= ahead
        and len(line.text) < 300
        and not line.in_comments
        and (is_titled or (ahead and ahead < 3 * _NEAR))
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


def _date_attributes(frame: Frame) -> Iterator[_Proposal]:
    for attribute in ("datetime", "title", "content"):
        for element in frame.page.root.xpath(f"//body//*[@{attribute}][not(self::meta or self::img)]"):
            if len(value := element.get(attribute)) < 45 and find_date(value):
                said = " ".join(line.text for line in frame.page.lines_in(element)[:1])
                if cues.PUBLICATION.search(called := marks(element) + cues.plain(said)):
                    yield from _at(element, LABELLED, attribute=attribute)
                elif not cues.NOT_PUBLICATION.search(called):
                    yield from _at(element, 1.5, attribute=attribute)


def _label_proposals(name: str, frame: Frame, line: Line) -> Iterator[_Proposal]:
    text = joined(line.pieces)
    near = _distance(frame, line) <= _NEAR
    for found in cues.LABELS[name].finditer(cues.plain(text)):
        label, rest = text[found.start() : found.end()], text[found.end() :]
        # A preposition is a label only in a byline.
        if (
            len(label) > 5
            or name not in _META
            or rest.startswith(":")
            or (near and (line.is_dated or line.words < 6))
        ):
            holder = line.block if fragments(rest) else line.block.getparent()
            yield from _at(holder, LABELLED, after=label)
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


def _unmarked_proposals(frame: Frame, line: Line, text: str) -> Iterator[_Proposal]:
    if any(re.search("tag|categor|rubri|kategor", link_marks(piece)) for piece in line.shown[:1]):
        return
    for piece in line.shown:
        if piece.parent is not line.block and not re.search("tag|categor|rubri|kategor", link_marks(piece)):
            yield from _at(piece.parent, UNMARKED)
    for part in range(1, min(len(fragments(text)), 4) + 1):
        yield from _at(line.block, UNMARKED, part=part)


def _distance(frame: Frame, line: Line) -> int:
    first = min(frame.opening.number, frame.title_line.number if frame.title_line else frame.opening.number)
    last = frame.core[-1] if frame.core else frame.opening.number
    return max(first - line.number, line.number - last, 0)


def _try(name: str, place: Place, cue: float, frames: Sequence[Frame]) -> Trial | None:
    found = [(frame, *frame.read(name, place)) for frame in frames]
    if shared := _shared_words(name, place, cue, [value for _, value, _ in found if value]):
        return _try(name, shared, cue + (name == "author"), frames)
    found = [(frame, value, lines) for frame, value, lines in found if value]
    if not found or sum(_is_one_of_many(frame, place, lines) for frame, _, lines in found) > 0.2 * len(found):
        return None
    distance = median(min((_distance(frame, line) for line in lines), default=2) for frame, _, lines in found)
    return Trial(place, cue, len(found) / len(frames), [value for _, value, _ in found if value], distance)


def _shared_words(name: str, place: Place, cue: float, values: list[str]) -> Place | None:
    """The place without what every value repeats: the site's name, or a label in an unknown language."""
    if place.after or place.before or len(set(values)) < 3:
        return None
    start = os.path.commonprefix(values)
    if name == "title" and place.select.startswith(("title", "meta")):
        end = os.path.commonprefix([value[::-1] for value in values])[::-1]
        after, before = re.match(r".*(?: [-–—|:·»]+|:) ", start), re.search(r" [-–—|:·«]+ .*", end)
        if after or before:
            return replace(place, after=after[0] if after else "", before=before[0] if before else "")
    if name == "author" and cue < LABELLED and (label := start.rpartition(" ")[0]):
        if sum(_is_full_name(value.removeprefix(label)) for value in values) > len(values) / 2:
            return replace(place, after=label, part=1)
    return None


def _is_one_of_many(frame: Frame, place: Place, lines: list[Line]) -> bool:
    """Whether the place is part of a list: of comments that nothing marks, or of other articles."""
    if not lines or _distance(frame, lines[0]) == 0:
        return False
    own, is_after = shape(lines[0].block), lines[0].number > frame.opening.number
    if place.after and not is_after:
        return False
    alike = [
        line
        for element in frame.page.select(re.sub(r":nth-of-type\(\d+\)", "", place.select))
        for line in frame.page.lines_in(element)[:1]
        if line not in lines and frame.is_furniture(line) and shape(line.block) == own
    ]
    if place.after:
        return any(place.after in line.text for line in alike)
    is_item = lines[0].block.tag == "li" and len(alike) > 2
    return is_item or (
        is_after and any(line.block.getparent() is not lines[0].block.getparent() for line in alike)
    )


def _score(name: str, trial: Trial, frames: Sequence[Frame], vocabulary: set[str]) -> float:
    """Zero or less rules the place out."""
    unique = trial.variety / len(trial.values)
    fit = (
        6 * trial.coverage + trial.cue - min(trial.distance, 20) / 8 - 0.02 * trial.place.select.count(":nth")
    )
    if name == "title":
        titled = sum(frame.page.is_titled(frame.read(name, trial.place)[0] or "") for frame in frames)
        return fit + 4 * unique + 3 * titled / len(frames) if unique > 0.5 and trial.coverage >= 0.5 else 0
    if name == "date":
        is_steady = trial.variety == 1 and len(frames) > 2  # Today's date, or the site's.
        return 0 if trial.coverage < 0.4 or (is_steady and trial.distance > 2) else fit + 3 * unique
    if trial.coverage < (0.4 if name in _META else 0.1):
        return 0
    ordinary = sum(set(value.lower().split()) <= vocabulary for value in trial.values) / len(trial.values)
    if name == "author":
        return _author_score(trial, fit, ordinary, frames)
    if name == "topic" and trial.cue == UNMARKED:
        return fit if ordinary > 0.5 and trial.variety > 1 and unique <= 0.5 and not trial.distance else 0
    return fit + (trial.variety > 1) if name != "topic" or trial.distance <= _NEAR else 0


def _author_score(trial: Trial, fit: float, ordinary: float, frames: Sequence[Frame]) -> float:
    full_names = sum(map(_is_full_name, trial.values)) / len(trial.values)
    if trial.cue < MARKED:
        other = re.compile(
            "|".join(cue.pattern for cue in (cues.BARE["gender"], cues.TAGS, cues.COMMENTS_HEADING))
        )
        if (
            ordinary > 0.5
            or trial.coverage < 0.7
            or any(other.fullmatch(cues.plain(value)) for value in trial.values)
        ):
            return 0
        if median(len(value.split()) for value in trial.values) > 4:
            return 0
        if trial.variety == 1 and not (full_names and _is_beside_date(trial, frames)):
            return 0
    # A name that never varies may be the site's owner, so any byline that does vary comes first.
    varies = trial.variety > 1 and (trial.cue > UNMARKED or full_names > 0.5)
    return fit + 4 * varies + full_names - ordinary


def _is_full_name(value: str) -> bool:
    words = value.split()
    return 2 <= len(words) <= 5 and words[0][0].isupper() and words[-1][0].isupper()


def _is_beside_date(trial: Trial, frames: Sequence[Frame]) -> bool:
    frame = next(frame for frame in frames if frame.read("author", trial.place)[0])
    line = frame.read("author", trial.place)[1][0]
    beside = frame.page.lines[max(line.number - 1, 0) : line.number + 2]
    return line.is_dated or (not trial.distance and any(other.is_dated for other in beside))
