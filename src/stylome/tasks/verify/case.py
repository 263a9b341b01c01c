"""One question: the known texts and a questioned one, less whatever is copied."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.features.shared import Passage, Wording, without
from stylome.tasks.verify.reference import FEWEST_WORDS
from stylome.tasks.verify.samples import Cutter, Span, divided
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

_PASSAGE_WORDS, _MOST_PASSAGES = 125, 40
_REPEAT_WORDS = 25


class Case:
    """`analysis` has the rows `known`, then the row `questioned`."""

    def __init__(self, known: Corpus, questioned: Corpus, features: FeatureChoice) -> None:
        known = known.select(sorted(range(len(known)), key=known.texts.__getitem__))
        self.names = set(known.authors) - {None}
        self.whole = features.analyse(_joined(known, questioned))
        self.id, self.text = questioned.ids[0], self.whole.texts[-1]
        self.known, self.questioned = list(range(len(known))), len(known)
        repeats = _repeats(self.whole)
        self.analysis = without(self.whole, repeats)
        self.cutter, self.words = Cutter(self.analysis), self.analysis.words
        self.known_words, self.questioned_words = int(self.words[:-1].sum()), int(self.words[-1])
        self.shared = _merged([(one.start, one.end) for one in repeats if one.text == self.questioned])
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


def _joined(*corpora: Corpus) -> Corpus:
    names = dict.fromkeys(name for corpus in corpora for name in corpus.columns)
    return Corpus(
        [one for corpus in corpora for one in corpus.ids],
        [text for corpus in corpora for text in corpus.texts],
        [author for corpus in corpora for author in corpus.authors],
        {
            name: [one for corpus in corpora for one in corpus.columns.get(name, [None] * len(corpus))]
            for name in names
        },
    )


def _repeats(analysis: Analysis) -> list[Passage]:
    """Passages that stand in an earlier text, or earlier in their own."""
    rows, firsts, stops = analysis.passage_bounds(_REPEAT_WORDS)
    found = Wording(analysis, np.arange(len(analysis))).repeated()
    for one in Wording(analysis.cut(rows, firsts, stops), rows).repeated():
        shift = int(analysis.starts[firsts[one.text]])
        found.append(replace(one, text=int(rows[one.text]), start=one.start + shift, end=one.end + shift))
    # What closes a passage, or lies between two, is copied too.
    return [replace(one, end=_with_punctuation(analysis, one)) for one in found]


def _with_punctuation(analysis: Analysis, passage: Passage) -> int:
    first, stop = analysis.offsets[passage.text : passage.text + 2]
    token = first + np.searchsorted(analysis.ends[first:stop], passage.end)
    while token + 1 < stop and not analysis.is_word[token + 1]:
        token += 1
    return int(analysis.ends[token])


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 2:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
