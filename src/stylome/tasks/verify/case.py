"""One question: the known texts and a questioned one, less whatever is copied."""

from functools import cached_property

import numpy as np

from stylome.corpus import Corpus, joined
from stylome.features.choice import FeatureChoice
from stylome.features.shared import without
from stylome.tasks.verify.reference import FEWEST_WORDS, chance_key
from stylome.tasks.verify.repeats import repeats
from stylome.tasks.verify.samples import Cutter, Span, divided
from stylome.text.language import language_of

_PASSAGE_WORDS, _MOST_PASSAGES = 125, 40


class Case:
    """`analysis` has the rows `known`, then the row `questioned`."""

    def __init__(self, known: Corpus, questioned: Corpus, features: FeatureChoice) -> None:
        known = known.select(
            sorted(range(len(known)), key=lambda row: (chance_key(known.texts[row]), known.texts[row]))
        )
        self.names = set(known.authors) - {None}
        self.whole = features.analyse(joined([known, questioned]))
        self.id, self.text = questioned.ids[0], self.whole.texts[-1]
        self.known, self.questioned = list(range(len(known))), len(known)
        repeated = repeats(self.whole)
        self.analysis = without(self.whole, repeated)
        self.cutter, self.words = Cutter(self.analysis), self.analysis.words
        self.known_words, self.questioned_words = int(self.words[:-1].sum()), int(self.words[-1])
        self.shared = [(one.start, one.end) for one in repeated if one.text == self.questioned]
        self.copied_words = int(self.whole.words[-1]) - self.questioned_words

    @cached_property
    def languages(self) -> tuple[list[str], list[str]]:
        """Those found in the known texts, and in the questioned one."""
        return _languages("\n".join(self.whole.texts[:-1])), _languages(self.text)

    @property
    def language(self) -> str | None:
        return commonest_of(self.languages[1] + self.languages[0])

    def obstacle(self) -> str | None:
        """Why no ratio can be given."""
        if self.questioned_words < FEWEST_WORDS:
            rest = " that are not copied from the known texts or repeated" if self.copied_words else ""
            return (
                f"The questioned text is too short: it has {self.questioned_words} words{rest}, "
                f"and at least {FEWEST_WORDS} are needed."
            )
        if self.known_words < FEWEST_WORDS:
            return (
                f"The known text is too short: it has {self.known_words} words, "
                f"and at least {FEWEST_WORDS} are needed."
            )
        known, questioned = self.languages
        if known and questioned and not set(known) & set(questioned):
            return (
                f"The languages differ: the known texts are in {commonest_of(known)}, "
                f"and the questioned text is in {commonest_of(questioned)}."
            )
        return None

    def passages(self) -> list[list[Span]]:
        """The questioned text in equal parts."""
        count = int(np.clip(self.questioned_words // _PASSAGE_WORDS, 1, _MOST_PASSAGES))
        return divided(self.words, [self.questioned], count)

    def place(self, passage: list[Span]) -> tuple[int, int]:
        """Its characters in the questioned text."""
        _, [first], [stop] = self.cutter.tokens(passage)
        return int(self.analysis.starts[first]), int(self.analysis.ends[stop - 1])


def commonest_of(languages: list[str]) -> str | None:
    return max(languages, key=languages.count, default=None)


def _languages(text: str) -> list[str]:
    """Of the whole and of its halves: one look can mistake slang or verse for a neighbouring language."""
    middle = len(text) // 2
    return [found for part in (text, text[:middle], text[middle:]) if (found := language_of(part))]
