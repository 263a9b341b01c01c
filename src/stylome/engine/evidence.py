"""Why one writer stands above others, in a form that attribution, verification and links share."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from stylome.results import Table, counted

Span = tuple[int, int]
PHRASE, WORD, SPELLING, PUNCTUATION, SUBJECT = "Phrase", "Word", "Spelling", "Punctuation", "Subject"

# The families whose features a reader could find in the text, by title.
_IN_WORDS = frozenset(
    {
        "Words and word pairs",
        "Common words",
        "Patterns of common words",
        "Opening and closing words",
        "Punctuation",
        "Punctuation patterns",
        "Typography",
        "Slips of typing",
        "Spelling",
        "Emoticons and emoji",
    }
)
# The habits for, and of each kind against, where the result supports the candidate and where it does not.
_SHOWN, _SUBJECT = {True: (7, 2), False: (3, 3)}, 6


@dataclass(frozen=True)
class Line:
    """A concordance line. `start` is the place of `match` in the text `file`, as that was analysed."""

    file: str
    start: int
    before: str
    match: str
    after: str

    def __str__(self) -> str:
        return f"{self.before}[{self.match}]{self.after} ({self.file})"


@dataclass(frozen=True)
class Habit:
    """A phrase, word, spelling or mark, with what a reader needs to check it.

    Attributes:
        family: Its kind, such as "Phrase" or "Punctuation".
        feature: Its name.
        weight: A rough natural log ratio, for ordering. Positive favours the candidate.
        places: Its first places in the questioned text.
        examples: The candidate's lines as plain strings; `marks` has its place in each.
        sentence: Its counts, in words.
        count: Its uses in the questioned text; `known_count` in the candidate's `known_texts` texts.
        others_count: Its uses by the other writers, of whom `others_with` have it.
        lines: Concordance lines from the questioned text; `known_lines` from the candidate's texts.
    """

    family: str
    feature: str
    weight: float
    places: list[Span] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    marks: list[Span] = field(default_factory=list)
    sentence: str = ""
    count: int | None = None
    known_count: int | None = None
    known_texts: int | None = None
    others_count: int | None = None
    others_with: int | None = None
    lines: list[Line] = field(default_factory=list)
    known_lines: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Stretch:
    """Characters start..end of the questioned text, and the natural log-odds that they add."""

    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Searched:
    """What the counts are out of."""

    words: int
    known_words: int
    known_texts: int
    others: int
    others_words: int


@dataclass(frozen=True)
class StyleAlone:
    """The result without the features that follow the subject. `agrees` if it points as the whole does."""

    agrees: bool
    sentence: str
    log10_lr: float | None = None


@dataclass(frozen=True)
class Evidence:
    """What speaks for and against `candidate` as the writer.

    Attributes:
        runner_up: In attribution, the next candidate.
        families: Each feature family's part of the result.
        habits: Habits of style: those for the candidate, then those against.
        passages: How each passage of the questioned text leans.
        shared: Places that also stand in a known text, and so were not weighed.
        left_out: Families that could not be measured, with the reason.
        subject: Shared words and phrases that may only follow the subject.
        absent: What the candidate usually does and the questioned text does not.
        unworded: The share of the weight in families that cannot be put in words.

    Example:
        >>> for habit in answer.evidence.habits[:3]:
        ...     print(habit.sentence, *habit.known_lines, sep="\\n  ")
    """

    candidate: str
    runner_up: str | None
    families: dict[str, float]
    habits: list[Habit]
    passages: list[Any]
    shared: list[Span] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    subject: list[Habit] = field(default_factory=list)
    absent: list[Habit] = field(default_factory=list)
    searched: Searched | None = None
    style_alone: StyleAlone | None = None
    unworded: float | None = None

    def weighed(self, families: dict[str, float], **others: Any) -> Self:
        """With the model's own parts beside the habits that were counted."""
        total = sum(map(abs, families.values()))
        worded = sum(abs(part) for title, part in families.items() if title in _IN_WORDS)
        return replace(self, families=families, unworded=1 - worded / total if total else None, **others)

    def from_files(self, parts: Sequence[tuple[str, int]]) -> Self:
        """With its lines credited to the texts, each a name and a start, that make up the questioned one."""
        starts = [start for _, start in parts]

        def credited(line: Line) -> Line:
            name, start = parts[bisect(starts, line.start) - 1]
            return replace(line, file=name, start=line.start - start)

        habits, subject = (
            [replace(habit, lines=list(map(credited, habit.lines))) for habit in own]
            for own in (self.habits, self.subject)
        )
        return replace(self, habits=habits, subject=subject)

    def weightiest(self, count: int, in_favour: bool) -> list[Habit]:
        """The first habits on one side."""
        return [habit for habit in self.habits if (habit.weight > 0) == in_favour][:count]

    def notes(self) -> list[str]:
        """The result on style alone, and the weight that no list can show."""
        notes = [self.style_alone.sentence] if self.style_alone else []
        if self.unworded:
            notes.append(
                f"{self.unworded:.0%} of the weight lies in many small patterns, such as letter sequences "
                "and sentence shapes, that cannot be put in words."
            )
        return notes

    def summary(self, is_supported: bool = True) -> list[str | Table]:
        """For a terminal. Where the result does not support the candidate, the differences lead."""
        name, searched = self.candidate, self.searched
        alike, against = _SHOWN[is_supported]
        sides = [self.weightiest(alike, True), [*self.weightiest(against, False), *self.absent[:against]]]
        shown = [habit for side in sides[:: 1 if is_supported else -1] for habit in side]
        if not searched:
            whose = {True: name, False: self.runner_up or "others"}
            rows: list[Any] = [(one.feature, one.family, whose[one.weight > 0]) for one in shown]
            title = f"What weighed most between {name} and {whose[False]}"
            return [Table(title, ["Feature", "Family", "Points to"], rows)] if rows else []
        rows = [
            (
                one.feature,
                "for" if one.weight > 0 else "against",
                _uses(one, one.count, searched.words),
                _uses(
                    one,
                    one.known_count,
                    searched.known_words,
                    f"in {one.known_texts:,} of {searched.known_texts:,}",
                ),
                _uses(
                    one,
                    one.others_count,
                    searched.others_words,
                    f"by {one.others_with:,} of {searched.others:,}",
                ),
            )
            for one in shown
        ]
        columns = [
            "Habit",
            "Speaks",
            f"In the text\n{counted(searched.words, 'word')}",
            f"In texts by {name}\n{counted(searched.known_words, 'word')}",
            f"By other writers\n{counted(searched.others_words, 'word')}",
        ][: 4 + bool(searched.others)]
        title = f"Habits for and against {name}: uses (and per 1,000 words)"
        parts: list[str | Table] = (
            [Table(title, columns, [row[: len(columns)] for row in rows])] if rows else []
        )
        if shown and shown[0].weight > 0:
            parts += [f"  {line}" for line in (*shown[0].lines[:1], *shown[0].known_lines[:2])]
        if self.subject:
            features = ", ".join(one.feature for one in self.subject[:_SUBJECT])
            parts.append(f"Shared subject, which is not style: {features}.")
        return [*parts, *self.notes()]


def _uses(habit: Habit, count: int | None, words: int, spread: str = "") -> str:
    if not count:
        return "never"
    rate = "" if habit.family == PHRASE else f" ({rate_of(count, words)})"
    return f"{count:,}{rate}{f', {spread}' if spread else ''}"


def rate_of(count: int, words: int) -> str:
    """Per 1,000 words."""
    return f"{1000 * count / words:,.1f}" if count * 10_000 >= words else f"{1000 * count / words:.1g}"


def by_family(titles: Iterable[str], weights: Iterable[float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for title, weight in zip(titles, weights, strict=True):
        totals[title] += float(weight)
    return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))
