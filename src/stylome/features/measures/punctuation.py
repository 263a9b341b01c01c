"""Which marks a writer uses, whatever glyph the keyboard or editor made of them."""

import numpy as np

from stylome.features.measures.marks import Marks, MarkTally, Rules

DASHES = "-–—―"
_STOPS = "!?！？؟"


def dashes(marks: Marks) -> np.ndarray:
    """The start of each dash: a long one, two hyphens, or one hyphen that stands free."""
    free = marks.space(-1) & marks.space(1)
    return marks.open_run(DASHES) & (~marks.are("-") | marks.are("-", 1) | free) & ~marks.in_number()


def three_dots(marks: Marks) -> np.ndarray:
    return marks.open_run(".") & marks.are(".", 1) & marks.are(".", 2)


def ellipses(marks: Marks) -> np.ndarray:
    return three_dots(marks) | marks.open_run("…")


def _lone_dots(marks: Marks) -> np.ndarray:
    return marks.open_run(".") & ~marks.are(".", 1) & ~marks.in_number()


_RULES: Rules = {
    "commas": lambda marks: marks.are(",，、،") & ~marks.in_number(),
    "full stops": lambda marks: _lone_dots(marks) | marks.are("。।۔։።"),
    "semicolons": lambda marks: marks.are(";；؛"),
    "colons": lambda marks: marks.are(":：") & ~marks.in_number() & ~marks.are("/", 1),
    "question marks": lambda marks: marks.are("?？؟"),
    "exclamation marks": lambda marks: marks.are("!！"),
    "runs of ! or ?": lambda marks: marks.open_run(_STOPS) & marks.are(_STOPS, 1),
    "ellipses": ellipses,
    "double dots": lambda marks: marks.open_run(".") & marks.are(".", 1) & ~marks.are(".", 2),
    "dashes": dashes,
    "hyphens inside words": lambda marks: marks.are("-") & marks.letter(-1) & marks.letter(1),
    "round brackets": lambda marks: marks.are("(（"),
    "square brackets": lambda marks: marks.are("["),
    "double quotation marks": lambda marks: marks.are('"«»「」『』'),
    "single quotation marks": lambda marks: marks.are("'‹›"),
    "slashes": lambda marks: marks.open_run("/") & ~marks.are(":", -1),
    "ampersands": lambda marks: marks.are("&"),
    "asterisks": lambda marks: marks.open_run("*"),
    "per cent signs": lambda marks: marks.are("%"),
}


class Punctuation(MarkTally):
    name = "punctuation"
    title = "Punctuation"
    rules = _RULES
