"""The estimator that weighs whether one writer is behind known texts and a questioned one."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.engine.background import OWN_ENCODER, Background
from stylome.engine.screening import FEWEST_WORDS
from stylome.engine.trials import FEWEST_EACH, ValidatedModel
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.saving import State
from stylome.tasks.classifier import Estimator
from stylome.tasks.materials import Materials
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.comparison import Comparison, check_methods
from stylome.tasks.verify.explanation import Explainer, copy_in
from stylome.tasks.verify.reference import FEWEST_WRITERS, Reference, digest, sampled
from stylome.tasks.verify.verdict import Verdict, Verdicts
from stylome.tasks.verify.weighing import Weighing, profiles_of, verdict_of, without_reference
from stylome.version import VERSION

_MOST_LABELLED, _KEPT_COMPARISONS, _AMPLE_WRITERS = 2000, 2, 150
_NOT_VALIDATED = (
    "Not validated for this case: {}, so the ratio rests on the built-in writers and goes no further than "
    "moderate support. Give texts of the same kind by other writers as a reference."
)
_TOO_SMALL = (
    f"the reference went unused, since it needs at least {FEWEST_WRITERS} writers besides the suspect, "
    f"with about {2 * FEWEST_WORDS} words or more each"
)
_SIDES = ("the known texts", "the questioned text")


class Verifier(Estimator):
    """Gives a likelihood ratio: against a reference after `fit`, and against the built-in writers before.

    Args:
        method: fused, single, double, impostors, whitened or lambdag. All but fused need a reference.
        style_only: Leave out the features that follow the topic.
        file_habits: Also use formatting, quote marks and publishing time.
        tagger: A UDPipe model's file, or the language of an installed one, for grammar features.
        language: A code such as "cs", to use its dictionary and installed tagger.
        seed: Decides the samples that are drawn from the reference.
        encoder: A file from `train_encoder`, in place of the built-in one.

    Example:
        >>> verdict = stylome.Verifier().fit(reference).verify(known, letter)
        >>> verdict.log10_lr, verdict.conclusion, verdict.error_rate
    """

    kind = "verifier"
    # The fitted state is the texts themselves: a loaded model measures them again.
    reference_: dict[str, Any] | None = None
    problems_: list[tuple[dict[str, Any], dict[str, Any], bool]] | None = None
    _explaining: tuple[Any, Any, dict[str, Any], Explainer] | None = None

    def __init__(
        self,
        method: str = "fused",
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        seed: int = 0,
        encoder: str | os.PathLike[str] | None = None,
    ) -> None:
        self.method, self.seed = method, seed
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.encoder = tagger, language, encoder
        self._labelled: dict[str, ValidatedModel] = {}
        self._reduced: dict[tuple[int, ...], Comparison | None] = {}
        self._has_reference = False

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
        before = self.problems_, self._labelled
        self.problems_ = [problems[key] for key in sorted(problems)[:_MOST_LABELLED]]
        try:
            # A reference that the user gave stays as it is.
            return self._refitted(keeps_reference=self._has_reference)
        except StylomeError:
            self.problems_, self._labelled = before
            if not self._has_reference:
                vars(self).pop("comparison", None)
            raise

    def verify(self, known: Texts | str, questioned: Corpus | str) -> Verdict:
        """Weigh one questioned text against one known text, or several by one writer."""
        asked = as_corpus([questioned] if isinstance(questioned, str) else questioned)
        if len(asked) != 1:
            raise StylomeError(f"There are {len(asked)} questioned texts. Give one, or call verify_each.")
        return self.verdicts(known, asked, [self.method])[self.method]

    def verify_each(self, known: Texts | str, questioned: Texts) -> Verdicts:
        """A verdict on each questioned text, the same as it would get alone."""
        known, asked, verdicts = _known(known), as_corpus(questioned), Verdicts()
        materials, first = Materials(known, asked), None
        with progress.stage("Verifying", len(asked)) as advance:
            for row in range(len(asked)):
                case = Case(known, asked.select([row]), FeatureChoice.of(self), first)
                verdicts += self._verdicts(case, known, materials, [self.method]).values()
                first = first or case
                advance(1)
        return verdicts

    def verdicts(self, known: Texts | str, questioned: Corpus, methods: Sequence[str]) -> dict[str, Verdict]:
        """The verdict on one text by each of several methods, at the cost of one."""
        known = _known(known)
        case = Case(known, questioned, FeatureChoice.of(self))
        return self._verdicts(case, known, Materials(known, questioned), methods)

    def _verdicts(
        self, case: Case, known: Corpus, materials: Materials, methods: Sequence[str]
    ) -> dict[str, Verdict]:
        comparison = self._checked(methods).comparison
        obstacle, languages = copy_in(case) or case.obstacle(), case.languages
        if not obstacle and comparison and (usual := comparison.reference.other_language(languages)):
            obstacle = (
                f"The languages differ: the case is in {languages[0]}, and the reference mostly in {usual}. "
                "Give a reference in the case's language, or none."
            )
        verdicts = {
            name: Verdict(case.id, case.text, 0.0, obstacle, settings=self._settings(case, name))
            if obstacle
            else verdict_of(
                case,
                self._weighing(case, name),
                self._settings(case, name),
                partial(self._explainer().habits, case, known, name),
            )
            for name in methods
        }
        for verdict in verdicts.values():
            verdict.author = next(iter(case.names)) if len(case.names) == 1 else None
            verdict.materials = materials
        return verdicts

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
            self._forget()
        return self

    @cached_property
    def comparison(self) -> Comparison | None:
        """The reference made ready, or else the labelled problems' texts; None without enough writers."""
        comparison = self._compared(Corpus(**self.reference_)) if self.reference_ else None
        self._has_reference = comparison is not None
        if comparison is None and self.problems_:
            texts = {text for own, asked, _ in self.problems_ for text in own["texts"] + asked["texts"]}
            return self._compared(Corpus(**self._sampled(as_corpus(sorted(texts)), None)))
        return comparison

    def labelled(self, method: str) -> ValidatedModel | None:
        """A method as calibrated on the labelled problems, if there are any."""
        if self.problems_ is None:
            return None
        if method not in self._labelled:
            comparison, choice = self.comparison, FeatureChoice.of(self)
            cases = [
                (Case(Corpus(**own), Corpus(**asked), choice), same) for own, asked, same in self.problems_
            ]
            usable = [(case, same) for case, same in cases if comparison and not case.obstacle()]
            same = np.array([same for _, same in usable], bool)
            if (
                not comparison
                or min(same.sum(), (~same).sum()) < FEWEST_EACH
                or not comparison.built_trial(method)
            ):
                raise StylomeError(
                    f"There are {same.sum()} same-author and {(~same).sum()} different-author problems with "
                    f"enough text in one language. Give at least {FEWEST_EACH} of each, "
                    "each with texts of its own."
                )
            trial = comparison.labelled_trial([case for case, _ in usable], same, method)
            self._labelled = self._labelled | {method: comparison.validated(trial, method)}
        return self._labelled[method]

    def _explainer(self) -> Explainer:
        """For the verifier as it is now, since evidence may be asked for after it has been fitted again."""
        kept, params = self._explaining, self.get_params()
        if kept and kept[0] is self.reference_ and kept[1] is self.problems_ and kept[2] == params:
            return kept[3]
        blind = Verifier(**params).set_params(style_only=True)
        blind.reference_, blind.problems_ = self.reference_, self.problems_
        reference = self.comparison.reference if self.comparison else self.reference_
        explainer = Explainer(reference, None if self.style_only else blind._weighing)
        self._explaining = self.reference_, self.problems_, params, explainer
        return explainer

    def _weighing(self, case: Case, method: str) -> Weighing:
        choice, comparison = FeatureChoice.of(self), self.comparison
        if involved := comparison.reference.involved(case.whole, case.names) if comparison else ():
            comparison = self._without(involved)
        unused = _TOO_SMALL if self.reference_ else "there is no reference"
        sides = comparison.sides_of(case) if comparison else None
        if sides and not sides.covered.all():
            unlike = " and ".join(
                side for side, is_covered in zip(_SIDES, sides.covered, strict=True) if not is_covered
            )
            unused = f"the reference is another kind of writing than {unlike}"
        elif comparison and sides and (basis := comparison.basis(case, method, self.labelled(method))):
            weighing = comparison.weigh(case, sides, method, basis)
            if involved and self._has_reference:
                weighing.cautions.append(
                    f"Left out of the reference: {len(involved):,} of its writers, as the suspect or for "
                    "copies of the case's texts."
                )
            return weighing
        elif method != "fused":
            raise StylomeError(
                f"The method {method} needs a reference of at least {FEWEST_WRITERS} writers besides the "
                "suspect. Give one, or use the default method."
            )
        profiles = sides.profiles if sides else profiles_of(case, Background(choice))
        weighing = without_reference(case, choice, profiles)
        weighing.cautions.insert(0, _NOT_VALIDATED.format(unused))
        weighing.cautions += [OWN_ENCODER] if self.encoder else []
        return weighing

    def _without(self, writers: tuple[int, ...]) -> Comparison | None:
        """A small reference is made afresh, so that not even its calibration has seen those writers."""
        assert self.comparison
        if writers not in self._reduced:
            reference = self.comparison.reference
            kept = dict(list(self._reduced.items())[1 - _KEPT_COMPARISONS :])
            self._reduced = kept | {
                writers: self.comparison.without(writers)
                if len(reference) >= _AMPLE_WRITERS * len(writers) or not self._has_reference
                else self._compared(reference.corpus.select(reference.rows_without(writers)))
            }
        return self._reduced[writers]

    def _compared(self, corpus: Corpus) -> Comparison | None:
        choice = FeatureChoice.of(self)
        reference = Reference(corpus, choice) if len(corpus) else None
        return (
            Comparison(reference, choice, self.seed)
            if reference and len(reference) >= FEWEST_WRITERS
            else None
        )

    def _forget(self) -> None:
        vars(self).pop("comparison", None)
        self._labelled, self._reduced, self._has_reference = {}, {}, False

    def _checked(self, methods: Sequence[str]) -> Self:
        check_methods(methods)
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise StylomeError(f"The seed is {self.seed!r}. Give a whole number from 0 up.")
        return self

    def _refitted(self, keeps_reference: bool = False) -> Self:
        """Measured now, so that the first verdict does not wait."""
        self._checked([self.method])._labelled = {}
        if not keeps_reference:
            self._forget()
        if not self.labelled(self.method) and self.comparison:
            self.comparison.built(self.method)
        return self

    def _sampled(self, corpus: Corpus, works: list[Any] | None) -> dict[str, Any]:
        return _plain(
            sampled(corpus, works or [None] * len(corpus), self.seed, bool(FeatureChoice.of(self).tagger))
        )

    def _settings(self, case: Case, method: str) -> dict[str, Any]:
        """All that is needed to get the same verdict again."""
        reference = self.comparison and self.comparison.reference
        return {
            "version": VERSION,
            **self.get_params(),
            "method": method,
            "tagger": self.tagger and os.fspath(self.tagger),
            "encoder": self.encoder and os.fspath(self.encoder),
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
