"""Where the fields are: every likely place on a few pages is tried on many, and the best one wins."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from stylome.ingest.crawl.frame import Frame
from stylome.ingest.crawl.proposals import LABELLED, MARKED, META, NEAR, UNMARKED, proposals
from stylome.ingest.crawl.selectors import shape
from stylome.ingest.crawl.template import Place
from stylome.ingest.pages import cues
from stylome.ingest.pages.lines import Line

_PROPOSING_PAGES = 8
_MOST_ALIKE = 30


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
    cue_of: dict[Place, float] = defaultdict(float)
    for frame in frames[:: max(len(frames) // _PROPOSING_PAGES, 1)]:
        for place, cue in proposals(name, frame):
            cue_of[place] = max(cue_of[place], cue)
    trials = [trial for place, cue in cue_of.items() if (trial := _try(name, place, cue, frames))]
    scored = [(score, trial) for trial in trials if (score := _score(name, trial, frames, vocabulary)) > 0]
    # Of equals the first wins, and readable selectors are proposed first.
    return max(scored, key=lambda pair: round(pair[0], 2))[1] if scored else None


def _try(name: str, place: Place, cue: float, frames: Sequence[Frame]) -> Trial | None:
    found = [(frame, *frame.read(name, place)) for frame in frames]
    if shared := _shared_words(name, place, cue, [value for _, value, _ in found if value]):
        return _try(name, shared, cue + (name == "author"), frames)
    found = [(frame, value, lines) for frame, value, lines in found if value]
    if not found or sum(_is_one_of_many(frame, place, lines) for frame, _, lines in found) > 0.2 * len(found):
        return None
    distance = median(min((frame.distance(line) for line in lines), default=2) for frame, _, lines in found)
    return Trial(place, cue, len(found) / len(frames), [value for _, value, _ in found if value], distance)


def _shared_words(name: str, place: Place, cue: float, values: list[str]) -> Place | None:
    """The place without what every value repeats: the site's name, or a label in an unknown language."""
    if place.after or place.before or len(set(values)) < 3:
        return None
    start = _common_start(values)
    if name == "title" and place.select.startswith(("title", "meta")):
        end = _common_start([value[::-1] for value in values])[::-1]
        after, before = re.match(r".*(?: [-–—|:·»]+|:) ", start), re.search(r" [-–—|:·«]+ .*", end)
        if after or before:
            return replace(place, after=after[0] if after else "", before=before[0] if before else "")
    label = start.rpartition(" ")[0]
    if name == "author" and cue < LABELLED and label and not label.endswith("."):
        return replace(place, after=label, part=1)
    return None


def _common_start(values: list[str]) -> str:
    first, last = min(values), max(values)
    return first[: next((at for at, letter in enumerate(first) if letter != last[at]), len(first))]


def _is_one_of_many(frame: Frame, place: Place, lines: list[Line]) -> bool:
    """Whether the place is part of a list: of comments that nothing marks, or of other articles."""
    if not lines or frame.distance(lines[0]) == 0:
        return False
    own, is_after = shape(lines[0].block), lines[0].number > frame.opening.number
    if place.after and not is_after:
        return False
    alike = [
        line
        for element in frame.page.select(re.sub(r":nth-of-type\(\d+\)", "", place.select))[:_MOST_ALIKE]
        for line in frame.page.lines_in(element)[:1]
        if line not in lines and frame.is_furniture(line) and not line.is_prose and shape(line.block) == own
    ]
    if place.after:
        return any(re.search(rf"\b{re.escape(place.after)}\b", line.text) and line.is_dated for line in alike)
    if lines[0].block.tag == "li" and sum(line.is_dated for line in alike) > 1:
        return True
    if not is_after:
        return False
    # Each comment has its text just before or after its signature.
    later = [
        line.number for line in alike if line.number > lines[0].number and line.is_dated == lines[0].is_dated
    ]
    between = frame.page.lines[frame.inside[-1].number + 1 : max(later, default=lines[0].number)]
    return bool(later or lines[0].is_dated) and any(
        line.is_sentence and line not in lines for line in between
    )


def _score(name: str, trial: Trial, frames: Sequence[Frame], vocabulary: set[str]) -> float:
    """Zero or less rules the place out."""
    unique = trial.variety / len(trial.values)
    fit = (
        6 * trial.coverage + trial.cue - min(trial.distance, 20) / 8 - 0.02 * trial.place.select.count(":nth")
    )
    if name == "title":
        titled = sum(frame.page.is_titled(frame.read(name, trial.place)[0] or "") for frame in frames)
        weight = 2 if trial.place.select.startswith(("title", "meta")) else 3  # These agree anyway.
        is_title = unique > 0.5 and trial.coverage >= 0.5
        return fit + 4 * unique + weight * titled / len(frames) if is_title else 0
    if name == "date":
        is_steady = trial.variety == 1 and len(frames) > 2  # Today's date, or the site's.
        return 0 if trial.coverage < 0.4 or (is_steady and trial.distance > 2) else fit + 3 * unique
    if trial.coverage < (0.4 if name in META else 0.1):
        return 0
    ordinary = sum(set(value.lower().split()) <= vocabulary for value in trial.values) / len(trial.values)
    if name == "author":
        return _author_score(trial, fit, ordinary, frames)
    if name == "topic" and trial.cue == UNMARKED:
        return fit if ordinary > 0.5 and trial.variety > 1 and unique <= 0.5 and not trial.distance else 0
    return fit + (trial.variety > 1) if name != "topic" or trial.distance <= NEAR else 0


def _author_score(trial: Trial, fit: float, ordinary: float, frames: Sequence[Frame]) -> float:
    full_names = sum(map(_is_full_name, trial.values)) / len(trial.values)
    if trial.cue < MARKED:
        if ordinary > 0.5 or trial.coverage < 0.7 or any(map(_is_other_field, trial.values)):
            return 0
        if median(len(value.split()) for value in trial.values) > 4:
            return 0
        if trial.variety == 1 and not (full_names and _is_beside_date(trial, frames)):
            return 0
    # A name that never varies may be the site's owner, so any byline that does vary comes first.
    varies = trial.variety > 1 and (trial.cue > UNMARKED or full_names > 0.5)
    return fit + 4 * varies + full_names - ordinary


def _is_other_field(value: str) -> bool:
    others = (cues.BARE["gender"], cues.TAGS, cues.COMMENTS_HEADING)
    return value.isdigit() or any(cue.fullmatch(cues.plain(value)) for cue in others)


def _is_full_name(value: str) -> bool:
    words = value.split()
    return 2 <= len(words) <= 5 and words[0][0].isupper() and words[-1][0].isupper()


def _is_beside_date(trial: Trial, frames: Sequence[Frame]) -> bool:
    frame = next(frame for frame in frames if frame.read("author", trial.place)[0])
    line = frame.read("author", trial.place)[1][0]
    beside = frame.page.lines[max(line.number - 1, 0) : line.number + 2]
    return line.is_dated or (not trial.distance and any(other.is_dated for other in beside))
