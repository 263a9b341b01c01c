"""The few features that are both steady in an author and rare in the rest, with examples."""

from dataclasses import dataclass

import numpy as np

from stylome.features.family import Family
from stylome.features.tally import PER_THOUSAND
from stylome.tasks.describe.matrix import Feature, FeatureMatrix, number
from stylome.tasks.describe.ranges import Contrast, Population, Ranges
from stylome.tasks.describe.samples import Samples
from stylome.text.analysis import Analysis

# With some 500 features, chance passes this for about one author in five.
_SURE = 3.5
_UNCOMMON = 0.55
_MOST, _MOST_OF_FILE = 8, 2
_LONGEST_WORD = 30
_EXAMPLES, _CONTEXT, _LONGEST_EXAMPLE = 2, 35, 120


@dataclass(frozen=True)
class Example:
    """`match` is the feature itself, between its context, in the text with this `id`."""

    id: str
    before: str
    match: str
    after: str

    def __str__(self) -> str:
        return f"{self.before}[{self.match}]{self.after}"


@dataclass(frozen=True)
class Habit:
    """It `holds` in so many of the author's samples: they lie on the habit's side of the others' mean.

    A rate per 1,000 words has its `count` in so many `words`.
    """

    feature: Feature
    sentence: str
    more: bool
    mean: float
    others: float
    holds: int
    samples: int
    consistency: float
    uncommon: float
    examples: list[Example]
    count: int | None = None
    words: int | None = None


@dataclass
class HabitFinder:
    sheet: FeatureMatrix
    samples: Samples
    population: Population
    ids: list[str]

    def habits(self, author: int, name: str, own: Ranges, contrast: Contrast) -> list[Habit]:
        consistency, found = self.population.consistency(own), []
        values = self.samples.matrix[slice(*self.samples.offsets[author : author + 2])]
        for column in self._strongest(own, contrast):
            feature, mean, others = self.sheet.features[column], own.mean[column], contrast.others[column]
            more, count = bool(mean > others), int(own.count[column])
            holds = int((values[:, column] > others if more else values[:, column] < others).sum())
            uses = words = None
            if feature.unit == PER_THOUSAND:
                words = int(self.samples.bases[author, column])
                uses = round(mean * words / 1000)
            tally = "" if uses is None else f" ({uses:,} in {words:,})"
            sentence = (
                f"{name} has {_degree(feature, mean, others)} {feature.name}: {feature.amount(mean)}{tally}, "
                f"against {number(others)} in the others; {'above' if more else 'below'} that in "
                f"{holds:,} of {count:,} {self.samples.kind(author)}."
            )
            figures = float(mean), float(others), holds, count, float(consistency[column])
            examples = self._examples(author, column) if more else []
            uncommon = float(contrast.uncommon[column])
            found.append(Habit(feature, sentence, more, *figures, uncommon, examples, uses, words))
        return found

    def _strongest(self, own: Ranges, contrast: Contrast) -> list[int]:
        """The writer's habits from several families, then any of the files."""
        sound = (contrast.surety >= _SURE) & (contrast.uncommon >= _UNCOMMON)
        sound &= contrast.effect * (own.mean - contrast.others) > 0
        columns = self.sheet.strongest(np.where(sound, np.abs(contrast.effect) * contrast.uncommon, 0))
        of_file = [column for column in columns if self.sheet.features[column].of_file]
        return [column for column in columns if column not in of_file][:_MOST] + of_file[:_MOST_OF_FILE]

    def _examples(self, author: int, column: int) -> list[Example]:
        """One from each of the pieces that have the most."""
        first, stop = self.samples.piece_offsets[author : author + 2]
        feature = self.sheet.features[column]
        pieces = first + np.argsort(-self.samples.piece_matrix[first:stop, column], kind="stable")[:_EXAMPLES]
        family, analysis = self.sheet.families[feature.family], self.samples.pieces
        found = (
            example(family, feature.key, analysis, piece, self.ids[self.samples.sources[piece]])
            for piece in pieces.tolist()
        )
        return [one for one in found if one]


def example(family: Family, key: int, analysis: Analysis, row: int, name: str) -> Example | None:
    """The middle one of a feature's places in a text."""
    places = family.places(analysis, row, key)
    if not places:
        return None
    text, (start, end) = analysis.texts[row], places[len(places) // 2]
    first, last = _word_edge(text, start - _CONTEXT, -1), _word_edge(text, end + _CONTEXT, 1)
    before, match, after = (
        "…" * (first > 0) + text[first:start],
        text[start:end],
        text[end:last] + "…" * (last < len(text)),
    )
    if len(match) > _LONGEST_EXAMPLE:
        head, tail = (
            _word_edge(match, _LONGEST_EXAMPLE - _CONTEXT, -1),
            _word_edge(match, len(match) - _CONTEXT, 1),
        )
        before, match, after = "", f"{match[:head].rstrip()} … {match[tail:].lstrip()}", ""
    return Example(name, *(part.replace("\n", "¶") for part in (before, match, after)))


def _word_edge(text: str, place: int, direction: int) -> int:
    """The nearest place, that way, that is not inside a word. A script without spaces is cut anywhere."""
    place = min(max(place, 0), len(text))
    for at in range(place, place + direction * _LONGEST_WORD, direction):
        if at in (0, len(text)) or text[at - (direction < 0)].isspace():
            return at
    return place


def _degree(feature: Feature, mean: float, others: float) -> str:
    if not feature.unit:
        return "a high figure for" if mean > others else "a low figure for"
    if mean < others / 8:
        return "almost no" if mean else "no"
    return f"a {'high' if mean > others else 'low'} {'share' if feature.unit.startswith('%') else 'rate'} of"
