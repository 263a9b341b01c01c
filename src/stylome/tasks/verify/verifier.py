"""The estimator that weighs whether one writer is behind known texts and a questioned one."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.saving import State
from stylome.tasks.classifier import Estimator
from stylome.tasks.verify.calibration import check_methods
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.examiner import Examiner
from stylome.tasks.verify.reference import FEWEST_WORDS, FEWEST_WRITERS, Reference, digest, sampled
from stylome.tasks.verify.unaided import Unaided
from stylome.tasks.verify.verdict import Verdict, Verdicts
from stylome.tasks.verify.weighing import Weighing
from stylome.version import VERSION

_FEWEST_LABELLED, _MOST_LABELLED = 5, 2000
_TOO_SMALL = (
    f"The reference went unused: it needs at least {FEWEST_WRITERS} writers besides the suspect, "
    f"with about {2 * FEWEST_WORDS} words or more each."
)


class Verifier(Estimator):
    """Gives a likelihood ratio: against a reference after `fit`, and by built-in calibration before.

    `method` is fused, single, double, impostors, whitened or lambdag; all but fused need a reference.
    """

    kind = "verifier"
    # The fitted state is the texts themselves: a loaded model measures them again.
    reference_: dict[str, Any] | None = None
    problems_: list[tuple[dict[str, Any], dict[str, Any], bool]] | None = None

    def __init__(
        self,
        method: str = "fused",
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        seed: int = 0,
    ) -> None:
        self.method, self.seed = method, seed
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language = tagger, language

    def fit(
        self, texts: Texts, authors: Iterable[Any] | None = None, groups: Iterable[Any] | None = None
    ) -> Self:
        """Take a reference: texts of the case's kind by other people. `groups` names each text's work."""
        corpus = as_corpus(texts, authors)
        works = corpus.columns.get("group", corpus.columns.get("work")) if groups is None else list(groups)
        if works is not None and len(works) != len(corpus):
            raise StylomeError(
                f"There are {len(corpus)} texts but {len(works)} groups. Give one group a text."
            )
        if not any(text.strip() for text in corpus.texts):
            raise StylomeError("The reference has no text. Give texts by other writers, or leave it out.")
        self.reference_, self.problems_ = self._sampled(corpus, works), None
        return self._refitted()

    def calibrate(self, known: Iterable[Texts | str], questioned: Texts, same: Iterable[Any]) -> Self:
        """Learn from problems with known answers. With no reference, their texts serve as one."""
        knowns = [] if isinstance(known, str | Corpus) else [_known(one) for one in known]
        asked, answers = as_corpus(questioned), list(same)
        if not len(knowns) == len(asked) == len(answers):
            raise StylomeError(
                f"There are {len(knowns)} lists of known texts, {len(asked)} questioned texts and "
                f"{len(answers)} answers. Give one of each for every problem."
            )
        if odd := [answer for answer in answers if answer not in (True, False)]:
            raise StylomeError(
                f"The answer {odd[0]!r} is not True or False. Give True where one author wrote both."
            )
        problems = {
            digest([*sorted(own.texts), asked.texts[row]]): (
                _plain(own),
                _plain(asked.select([row])),
                bool(answer),
            )
            for row, (own, answer) in enumerate(zip(knowns, answers, strict=True))
        }
        before, self.problems_ = self.problems_, [problems[key] for key in sorted(problems)[:_MOST_LABELLED]]
        try:
            if before is None and (examiner := vars(self).get("_examiner")):
                self._calibrate(examiner)
                return self
            return self._refitted()
        except StylomeError:
            self.problems_ = before
            raise

    def verify(self, known: Texts | str, questioned: Corpus | str) -> Verdict:
        """Weigh one questioned text against one known text, or several by one writer."""
        asked = as_corpus([questioned] if isinstance(questioned, str) else questioned)
        if len(asked) != 1:
            raise StylomeError(f"There are {len(asked)} questioned texts. Give one, or call verify_each.")
        return self.verdicts(known, asked, [self.method])[self.method]

    def verify_each(self, known: Texts | str, questioned: Texts) -> Verdicts:
        """A verdict on each questioned text, the same as it would get alone."""
        asked, verdicts = as_corpus(questioned), Verdicts()
        with progress.stage("Verifying", len(asked)) as advance:
            for row in range(len(asked)):
                verdicts.append(self.verify(known, asked.select([row])))
                advance(1)
        return verdicts

    def verdicts(self, known: Texts | str, questioned: Corpus, methods: Sequence[str]) -> dict[str, Verdict]:
        """The verdict on one text by each of several methods, at the cost of one."""
        examiner = self._checked(methods)._examiner
        case = Case(_known(known), questioned, self._features)
        settings = {method: self._settings(case, method) for method in methods}
        if obstacle := case.obstacle() or (examiner and examiner.obstacle(case)):
            return {
                name: Verdict(case.id, case.text, 0.0, obstacle, settings=settings[name]) for name in methods
            }
        weighings = (examiner and examiner.weigh(case, methods)) or self._unaided(case, methods)
        return {name: weighing.verdict(case, settings[name]) for name, weighing in weighings.items()}

    def state(self) -> dict[str, Any]:
        problems = [
            {"known": own, "questioned": asked, "same": same} for own, asked, same in self.problems_ or ()
        ]
        return {"reference": self.reference_, "problems": problems}

    def restore(self, state: State) -> None:
        if state.has("reference"):
            reference = state.corpus("reference")
            state.require({"writer", "group"} <= reference.columns.keys(), "reference/columns")
            self.reference_ = _plain(reference)
        self.problems_ = [
            (_plain(one.corpus("known")), _plain(one.corpus("questioned")), one.get("same", bool))
            for one in state.parts("problems")
        ] or None

    def set_params(self, **values: Any) -> Self:
        super().set_params(**values)
        if values.keys() - {"method"}:
            vars(self).pop("_examiner", None)
        return self

    @property
    def examiner(self) -> Examiner | None:
        """None without a reference of enough writers."""
        return self._examiner

    @property
    def _features(self) -> FeatureChoice:
        return FeatureChoice(self.style_only, self.file_habits, self.tagger, self.language)

    @cached_property
    def _examiner(self) -> Examiner | None:
        reference = Reference(Corpus(**self.reference_), self._features) if self.reference_ else None
        if self.problems_ is not None and len(reference or ()) < FEWEST_WRITERS:
            texts = {text for own, asked, _ in self.problems_ for text in own["texts"] + asked["texts"]}
            reference = Reference(Corpus(**self._sampled(as_corpus(sorted(texts)), None)), self._features)
        examiner = None
        if reference and len(reference) >= FEWEST_WRITERS:
            examiner = Examiner(reference, self._features.families(), self.seed)
        if self.problems_ is not None:
            self._calibrate(examiner)
        return examiner

    def _unaided(self, case: Case, methods: Sequence[str]) -> dict[str, Weighing]:
        if others := [method for method in methods if method != "fused"]:
            raise StylomeError(
                f"The method {others[0]} needs a reference of at least {FEWEST_WRITERS} writers besides the "
                "suspect. Give one, or use the default method."
            )
        weighing = Unaided(self._features).weigh(case)
        weighing.cautions += [_TOO_SMALL] if self.reference_ else []
        return {"fused": weighing}

    def _checked(self, methods: Sequence[str]) -> Self:
        check_methods(methods)
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise StylomeError(f"The seed is {self.seed!r}. Give a whole number from 0 up.")
        return self

    def _refitted(self) -> Self:
        vars(self._checked([self.method])).pop("_examiner", None)
        self._examiner  # noqa: B018 - measured now, so that the first verdict does not wait.
        return self

    def _sampled(self, corpus: Corpus, works: list[Any] | None) -> dict[str, Any]:
        return _plain(sampled(corpus, works or [None] * len(corpus), self.seed, bool(self._features.tagger)))

    def _calibrate(self, examiner: Examiner | None) -> None:
        features = self._features
        cases = [
            (Case(Corpus(**own), Corpus(**asked), features), same)
            for own, asked, same in self.problems_ or ()
        ]
        usable = [
            (case, same)
            for case, same in cases
            if examiner and examiner.suffices(case) and not case.obstacle()
        ]
        same = np.array([same for _, same in usable], bool)
        if not examiner or min(same.sum(), (~same).sum()) < _FEWEST_LABELLED:
            raise StylomeError(
                f"There are {same.sum()} same-author and {(~same).sum()} different-author problems with "
                f"enough text in one language. Give at least {_FEWEST_LABELLED} of each, "
                "each with texts of its own."
            )
        examiner.calibrate([case for case, _ in usable], same)

    def _settings(self, case: Case, method: str) -> dict[str, Any]:
        """All that is needed to get the same verdict again."""
        reference = self._examiner and self._examiner.reference
        return {
            "version": VERSION,
            **self.get_params(),
            "method": method,
            "tagger": self.tagger and os.fspath(self.tagger),
            "seed": int(self.seed),
            "known_words": case.known_words,
            "questioned_words": case.questioned_words,
            "reference_writers": len(reference) if reference else 0,
            "labelled_problems": len(self.problems_ or ()),
            "known_sha256": [digest([text]) for text in case.whole.texts[:-1]],
            "questioned_sha256": digest([case.text]),
            "reference_sha256": reference.sha256 if reference else None,
        }


def _known(texts: Texts | str) -> Corpus:
    known = as_corpus([texts] if isinstance(texts, str) else texts)
    if not len(known):
        raise StylomeError("There are no known texts. Give at least one text by the suspect.")
    return known


def _plain(corpus: Corpus) -> dict[str, Any]:
    """The arguments of a Corpus, in values that a model file can hold."""
    columns = {
        name: [one if one is None or isinstance(one, str | int | float) else str(one) for one in values]
        for name, values in corpus.columns.items()
    }
    return {"ids": corpus.ids, "texts": corpus.texts, "authors": corpus.authors, "columns": columns}
