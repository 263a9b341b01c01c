"""One question: the known texts and a questioned one, less whatever is copied."""

from functools import cached_property

import numpy as np

from stylome.corpus import Corpus, joined
from stylome.engine.copies import without
from stylome.engine.repeats import repeats
from stylome.engine.sampling import Cutter, Span, divided, thinned
from stylome.engine.screening import agree, languages_of, objection
from stylome.features.choice import FeatureChoice
from stylome.tasks.profile.built_in.machine import machine_warning, machine_written
from stylome.tasks.verify.reference import chance_key
from stylome.text.language import language_of

PROFILED_WORDS = 20_000
_PASSAGE_WORDS, _MOST_PASSAGES = 125, 40


class Case:
    """`analysis` has the rows `known`, then the row `questioned`.

    An `earlier` case has the same known texts, which are then not checked again for a machine's writing.
    """

    def __init__(
        self, known: Corpus, questioned: Corpus, features: FeatureChoice, earlier: "Case | None" = None
    ) -> None:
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
        self._earlier = earlier

    @cached_property
    def languages(self) -> list[str]:
        """Those found in the questioned text, or else in the known ones."""
        return languages_of([self.text]) or languages_of(self.whole.texts[:-1])

    @cached_property
    def by_machine(self) -> np.ndarray:
        """Which of the texts read as machine-written."""
        if self._earlier:
            return np.append(self._earlier.by_machine[:-1], machine_written([self.text]))
        return machine_written(self.whole)

    @cached_property
    def sides(self) -> list[list[Span]]:
        """The known texts and the questioned one, each as one sample."""
        return [thinned(self.words, rows, PROFILED_WORDS) for rows in (self.known, [self.questioned])]

    def obstacle(self) -> str | None:
        """Why no ratio can be given."""
        rest = " that are not copied from the known texts or repeated" if self.copied_words else ""
        if why := objection(self.whole, self.questioned) or objection(
            self.analysis, self.questioned, which=rest
        ):
            return f"The questioned text {why}."
        if why := objection(self.whole, range(self.questioned)) or objection(
            self.analysis, range(self.questioned)
        ):
            return f"The known text {why}."
        texts = self.whole.texts[:-1]
        # The first look at the known texts most often settles it.
        if language_of(texts[0]) not in self.languages and not agree(
            known := languages_of(texts), self.languages
        ):
            return (
                f"The languages differ: the known texts are in {known[0]}, "
                f"and the questioned text is in {self.languages[0]}."
            )
        return None

    def machine_warnings(self) -> list[str]:
        found = self.by_machine
        warnings = machine_warning(found[-1:], "questioned text"), machine_warning(found[:-1], "known text")
        return [warning for warning in warnings if warning]

    def passages(self) -> list[list[Span]]:
        """The questioned text in equal parts."""
        count = int(np.clip(self.questioned_words // _PASSAGE_WORDS, 1, _MOST_PASSAGES))
        return divided(self.words, [self.questioned], count)

    def place(self, passage: list[Span]) -> tuple[int, int]:
        """Its characters in the questioned text."""
        _, [first], [stop] = self.cutter.tokens(passage)
        return int(self.analysis.starts[first]), int(self.analysis.ends[stop - 1])
