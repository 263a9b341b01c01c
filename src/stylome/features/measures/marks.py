"""Punctuation marks and symbols with the characters around them, for the families that look at both."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from stylome.features.measures.parts import once
from stylome.features.tally import Found, Tally
from stylome.text import tokens, unicode
from stylome.text.analysis import Analysis

_STEPS = range(-2, 4)
_NEWLINE = np.uint32(ord("\n"))


@cache
def _members(characters: str) -> np.ndarray:
    codes = list(map(ord, characters))
    table = np.zeros(max(codes) + 2, bool)
    table[codes] = True
    return table


def among(codes: np.ndarray, characters: str) -> np.ndarray:
    return codes == ord(characters) if len(characters) == 1 else _members(characters).take(codes, mode="clip")


class Marks:
    """Each test gives a mask over the marks. `step` counts characters from the mark: -1 is the one before."""

    def __init__(self, analysis: Analysis) -> None:
        self.tokens = np.flatnonzero(analysis.kinds >= tokens.PUNCTUATION)
        texts = analysis.owners[self.tokens]
        first, stop = analysis.bounds[texts], analysis.bounds[texts + 1]
        positions = first + analysis.starts[self.tokens] + np.array(_STEPS)[:, None]
        inside = (positions >= first) & (positions < stop)
        around = np.where(inside, analysis.characters.take(positions, mode="clip"), _NEWLINE)
        self.typed = around[-_STEPS.start]
        self.plain = dict(zip(_STEPS, unicode.PLAIN.take(around), strict=True))
        self.classes = dict(zip(_STEPS, unicode.CLASSES.take(around), strict=True))

    def are(self, characters: str, step: int = 0) -> np.ndarray:
        """Curly quotes count as straight ones, and every kind of space as a plain one."""
        return among(self.plain[step], characters)

    def open_run(self, characters: str) -> np.ndarray:
        """The first of one or more in a row."""
        return self.are(characters) & ~self.are(characters, -1)

    def space(self, step: int) -> np.ndarray:
        """A space, or the end of a line or of the text."""
        return self.classes[step] >= unicode.SPACE

    def letter(self, step: int) -> np.ndarray:
        return (self.classes[step] <= unicode.CAPITAL) | (self.classes[step] == unicode.MARK)

    def digit(self, step: int) -> np.ndarray:
        return self.classes[step] == unicode.DIGIT

    def in_number(self) -> np.ndarray:
        return self.digit(-1) & self.digit(1)


Rules = Mapping[str, Callable[[Marks], np.ndarray]]
marks_of = once(Marks)


def matches(analysis: Analysis, rules: Rules) -> Found:
    """The marks that each rule picks, keyed by the rule's place."""
    marks = marks_of(analysis)
    keys, chosen = np.divmod(
        np.flatnonzero([rule(marks) for rule in rules.values()]), max(1, len(marks.tokens))
    )
    return Found.at(analysis, marks.tokens[chosen], keys)


class MarkTally(Tally):
    """A family of named `rules`, followed by any `others` that a subclass finds itself."""

    rules: Rules
    others: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        cls.names = [*cls.rules, *cls.others]

    def find(self, analysis: Analysis) -> Found:
        return matches(analysis, self.rules)
