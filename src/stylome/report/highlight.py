"""A text cut into runs, each with the marks that lie on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np

from stylome.engine.evidence import Habit, Stretch

SHOWN_CHARACTERS = 1_500_000  # In a whole report, however many texts it shows.
_SHADES = (0.2, 0.45, 0.75)
_CONTEXT = 40
_BREAK = re.compile(r"\n\s*\n")

Mark = tuple[int, int, str]
Run = tuple[str, str]  # Text, and its CSS classes.


@dataclass(frozen=True)
class Highlighted:
    paragraphs: list[list[Run]]
    omitted: int  # Characters past the limit.


def highlighted(text: str, marks: Iterable[Mark], limit: int = SHOWN_CHARACTERS) -> Highlighted:
    paragraphs: list[list[Run]] = [[]]
    for run, classes in runs(text[:limit], marks):
        first, *others = _BREAK.split(run)
        paragraphs[-1].append((first, classes))
        paragraphs += [[(other, classes)] for other in others]
    return Highlighted(paragraphs, max(0, len(text) - limit))


def runs(text: str, marks: Iterable[Mark]) -> Iterator[Run]:
    """Marks may overlap in any way."""
    turns: dict[int, Counter[str]] = defaultdict(Counter, {len(text): Counter()})
    for start, end, name in marks:
        turns[min(start, len(text))][name] += 1
        turns[min(end, len(text))][name] -= 1
    place, open_marks = 0, Counter[str]()
    for turn in sorted(turns):
        if turn > place:
            yield text[place:turn], " ".join(sorted(open_marks))
        place, open_marks = turn, open_marks + turns[turn]


def shaded(passages: Sequence[Stretch]) -> Iterator[Mark]:
    """Three shades each way, by weight for its length: a long sentence is not darker for being long."""
    densities = np.array([one.weight / max(one.end - one.start, _CONTEXT) for one in passages])
    if densities.any():
        strong = np.quantile(np.abs(densities[densities != 0]), 0.9)
        for passage, depth in zip(passages, np.digitize(np.abs(densities) / strong, _SHADES), strict=True):
            if depth:
                yield passage.start, passage.end, shade(passage.weight, depth)


def shade(weight: float, depth: int) -> str:
    return f"{'for' if weight > 0 else 'against'}{depth}"


def is_long(place: tuple[int, int]) -> bool:
    return place[1] - place[0] > _CONTEXT


def underlined(habits: Iterable[Habit]) -> Iterator[Mark]:
    """Words and marks only: underlining whole sentences would drown them."""
    for habit in habits:
        for start, end in filterfalse(is_long, habit.places):
            yield start, end, "habit-for" if habit.weight > 0 else "habit-against"
