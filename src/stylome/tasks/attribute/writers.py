"""The known texts of some writers, and the checks that a name must pass on every route."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stylome.engine import open_set
from stylome.engine.background import Background, Profiles
from stylome.engine.concordance import Concordance
from stylome.engine.copies import Uncopied
from stylome.engine.coverage import LONE, Coverage
from stylome.engine.sampling import Cutter, thinned
from stylome.engine.screening import FEWEST_WORDS, agree, languages_of, objection
from stylome.tasks.profile.built_in.machine import machine_warning, machine_written
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

_COMMON_LANGUAGE, _CHECKED_TEXTS, _DOUBTED = 0.8, 100, 0.8
PAIR_SCORES = ("cosine", "manner", "style_ngrams")
_PAIR_CONDITIONS = ("register", "familiarity", "known_features", "reliability", "cohort_cosine")


class KnownWriters:
    """`numbers`, sorted, has each text's writer. At most `profiled` words of each are compared in kind."""

    def __init__(
        self,
        analysis: Analysis,
        ids: Sequence[str],
        numbers: np.ndarray,
        background: Background,
        profiled: int,
    ) -> None:
        self.cutter, self.numbers, self.background = Cutter(analysis), numbers, background
        self._ids, self._profiled = ids, profiled
        self._rows = [
            own.tolist() for own in np.split(np.arange(len(ids)), np.bincount(numbers).cumsum()[:-1])
        ]
        self._machine_warnings: dict[int, str | None] = {}
        self._languages: dict[int, tuple[list[Any], bool]] = {}

    @cached_property
    def concordance(self) -> Concordance:
        return Concordance(self.cutter.analysis, self._ids, self.numbers)

    @cached_property
    def profiles(self) -> Profiles:
        words = self.cutter.analysis.words
        return self.background.profiles(
            self.cutter.samples([thinned(words, own, self._profiled) for own in self._rows])
        )

    def likeness(self, asked: Profiles, numbers: np.ndarray) -> dict[str, np.ndarray]:
        """Of each text to one writer, beside the built-in ones."""
        own = self.background.scores(
            self.profiles, asked, np.column_stack([numbers, np.arange(len(numbers))])
        )
        found = {f"pair_{name}": own[name] for name in (*PAIR_SCORES, *_PAIR_CONDITIONS)}
        return found | {"background": self.background.calibration.log_odds(own)}

    def standing(self, asked: Profiles, best: np.ndarray) -> dict[str, np.ndarray]:
        """What the calibrations judge and hedge by, for each text and its `best` writer."""
        cover = self._coverage.by_rivals(asked, best)
        return self.likeness(asked, best) | {
            "ceiling": self.background.ceilings(asked),
            "coverage": cover.log_odds,
            "lone_subject": cover.lone_subject,
        }

    def sole_speakers(self, languages: Sequence[str], best: int) -> np.ndarray | None:
        """Which write a text's language, if so few do that it would decide, or `best` does not."""
        speaks = np.array([self._writes(number, languages) for number in range(len(self._rows))])
        return None if speaks[best] and speaks.mean() >= _COMMON_LANGUAGE else speaks

    def refusal(self, texts: Uncopied, row: int, best: int, name: Any) -> str | None:
        """Why a text's `best` writer can be given no probability."""
        why = unweighable(texts, row)
        if not why and self.cutter.analysis.words[self._rows[best]].sum() < FEWEST_WORDS:
            return f"the closest candidate, {name}, has too little known text."
        return why

    def warnings(self, texts: Uncopied, row: int, best: int, name: Any) -> list[str]:
        """Of machine writing on either side, and of copied passages."""
        if best not in self._machine_warnings:
            known = machine_written(self._texts_of(best)[:_CHECKED_TEXTS])
            self._machine_warnings[best] = machine_warning(known, "known text", str(name))
        asked = machine_warning(machine_written(texts.whole.texts[row : row + 1]), "questioned text")
        return [*filter(None, (asked, self._machine_warnings[best])), *copied(texts, row)]

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.background, self.profiles)

    def _texts_of(self, number: int) -> list[str]:
        return [self.cutter.analysis.texts[row] for row in self._rows[number]]

    def _writes(self, number: int, languages: Sequence[str]) -> bool:
        """One text usually settles it."""
        if number not in self._languages:
            self._languages[number] = [language_of(self._texts_of(number)[0])], False
        found, is_whole = self._languages[number]
        if not is_whole and found[0] not in languages:
            found, _ = self._languages[number] = languages_of(self._texts_of(number)), True
        return agree(found, languages)


def unweighable(texts: Uncopied, row: int) -> str | None:
    """Why a text can be given to nobody."""
    if why := objection(texts.whole, row):
        return f"the text {why}."
    if row in texts.originals:
        return f"most of it is a copy of {texts.originals[row]}, and a copy is no evidence of style."
    if row in texts.shared and (why := objection(texts.rest, row, which=" that no known text has too")):
        return f"the text {why}."
    return None


def copied(texts: Uncopied, row: int) -> list[str]:
    count = texts.whole.words[row] - texts.rest.words[row]
    return [f"{count:,} of its words also stand in a known text, and were not weighed."] if count else []


def unmatched(inputs: dict[str, np.ndarray], row: int, name: Any) -> str | None:
    """What the best candidate's rivals lack, if that lowered the answer, and what would help."""
    if open_set.trusted(inputs)[row] < _DOUBTED:
        return (
            f"The other candidates' known texts are too short, or of another kind than this one and "
            f"{name}'s, so it was weighed partly or wholly against built-in writers: as much text of this "
            "kind and period by three more candidates would say more."
        )
    return lone_caution(name) if inputs["lone_subject"][row] > LONE else None


def lone_caution(name: Any) -> str:
    return (
        f"Few or none of the others share {name}'s subject or kind of text, and anyone who does would match "
        "in part, so a match counts for less: such texts by three more candidates would say more."
    )
