"""Attribution from an index, with no model to fit. Where texts are kept, the leaders' check a name."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from stylome import parallel
from stylome.engine import open_set
from stylome.engine.background import Background
from stylome.engine.concordance import Concordance, Side
from stylome.engine.copies import Uncopied
from stylome.engine.coverage import LONE
from stylome.engine.evidence import Evidence, Habit, by_family
from stylome.engine.habits import cited
from stylome.engine.sampling import Samples
from stylome.engine.screening import languages_of, objection
from stylome.engine.stretches import Sentences
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.pasted import pasted_from
from stylome.fingerprint.reranking import TITLES, Final, with_the_rest
from stylome.fingerprint.scorer import Scorer, best_first
from stylome.fingerprint.views import BLIND_VIEWS
from stylome.fingerprint.weightiest import Gains
from stylome.learn.logistic import sigmoid
from stylome.tasks.attribute.explanation import style_alone
from stylome.tasks.attribute.policy import Prediction
from stylome.tasks.attribute.routes import SHORTLISTED, WORDS_EACH, Shortlist, field_inputs
from stylome.tasks.attribute.shelves import CopyFinder, Shelf
from stylome.tasks.attribute.writers import KnownWriters, copied, lone_caution, unmatched, unweighable
from stylome.text.analysis import Analysis, analyse

_LEADERS, _LEADERS_WORDS = 4, 1500
_TAIL_SLOPE = 0.2  # About what a deviation of the fingerprint adds to a finalist's score.
# The log share of a text that its true author alone has is seldom over this, and a little more among few.
_USUAL_SHARE, _MORE_AMONG_FEW, _SHARE_WIDTH = -0.7, 5.0, 0.2
_IS_BLIND = np.isin(TITLES, [view.heading for view in BLIND_VIEWS])
_NO_TEXTS = (
    "The library keeps no texts, so copied passages, the language and the genre are checked only roughly."
)


def judged(final: Final, known_words: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Everyone's fused score `(1, n_authors)`, and what the calibrations judge the best by."""
    own = final.parts().sum(axis=1)
    fused, best = with_the_rest(own, final.chosen, final.scores, _TAIL_SLOPE), own.argmax()
    words = np.expm1([final.conditions["length"]])
    inputs = field_inputs(final.scores[None], final.chosen[[best]], words, known_words)
    inputs |= open_set.leads(own[None]) | {"crowding": np.array([final.conditions["crowding"]])}
    return fused, inputs | {name: one[[best]] for name, one in final.signs.items()}


class Fingerprints:
    """For a library that keeps no texts."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer

    def predictions(self, whole: Analysis) -> list[Prediction]:
        return parallel.each(lambda row: self._prediction(whole.alone(row)), range(len(whole)))

    def _prediction(self, text: Analysis) -> Prediction:
        if why := objection(text, 0):
            return Prediction.refused(f"the text {why}.")
        match = self.scorer.match(text)
        best = int(match.scores.argmax())
        source = f"a text by {self.scorer.authors[best]}"
        texts = Uncopied.of(text, pasted_from(self.scorer, text, best), [source])
        if why := unweighable(texts, 0):
            return Prediction.refused(why)
        match = match if texts.rest is text else self.scorer.match(texts.rest)
        fused, inputs = judged(Final.of(self.scorer, match), self.scorer.words)
        usual = _USUAL_SHARE + _MORE_AMONG_FEW * inputs["fewness"]
        inputs["lone_subject"] = lone = sigmoid((inputs["share of what is known"] - usual) / _SHARE_WIDTH)
        found, pair = open_set.calibrated("fingerprints", fused, inputs), best_first(fused[0], 2)
        explain = partial(self._evidence, texts.rest, pair, _TAIL_SLOPE * float(found.scale[0]))
        cautions = [
            _NO_TEXTS,
            *copied(texts, 0),
            *[lone_caution(self.scorer.authors[pair[0]])] * int(lone[0] > LONE),
        ]
        return Prediction(self.scorer.authors, found.classes[0], found.known[0], None, cautions, explain)

    def _evidence(self, text: Analysis, pair: np.ndarray, scale: float) -> Evidence:
        gains = Gains(self.scorer, text, pair)
        habits = [
            Habit(token.view, token.spelling, token.weight * scale, token.places)
            for sign in (1, -1)
            for token in gains.weightiest(sign)
        ]
        families = by_family([habit.family for habit in habits], [habit.weight for habit in habits])
        first, second = self.scorer.names(pair)
        return Evidence(first, second, families, sorted(habits, key=lambda habit: -abs(habit.weight)), [])


@dataclass(eq=False)
class Ranked:
    """One text, with everyone's `fused` score. The best of the `leaders` is number 0."""

    texts: Uncopied
    final: Final
    fused: np.ndarray
    leaders: KnownWriters
    inputs: dict[str, np.ndarray]


class Ranking:
    """For thousands of candidates whose texts are on a `shelf`."""

    def __init__(self, scorer: Scorer, shelf: Shelf) -> None:
        self.scorer, self._shelf = scorer, shelf
        self._finder, self._background = CopyFinder(scorer, shelf), Background(FeatureChoice())

    def scores(self, whole: Analysis, calibrated: bool) -> np.ndarray:
        def scores(row: int) -> np.ndarray:
            if calibrated:
                own = self.ranked(whole.alone(row))
                return np.log(open_set.calibrated("library", own.fused, own.inputs).classes[0])
            match = self._finder.matched(whole.alone(row))[1]
            return judged(Final.of(self.scorer, match), self.scorer.words)[0][0]

        return np.array(parallel.each(lambda row: scores(row).astype(np.float32), range(len(whole))))

    def predictions(self, whole: Analysis) -> list[Prediction]:
        return parallel.each(lambda row: self._prediction(whole.alone(row)), range(len(whole)))

    def ranked(self, text: Analysis) -> Ranked:
        with parallel.threads_if(False):  # Every step is too small to share out.
            texts, match = self._finder.matched(text)
            fused, inputs = judged(final := Final.of(self.scorer, match), self.scorer.words)
            leaders = self._writers(best_first(fused[0], _LEADERS), _LEADERS_WORDS)
            inputs |= leaders.standing(self._background.profiles(Samples.of(texts.rest)), np.zeros(1, int))
        return Ranked(texts, final, fused, leaders, inputs)

    def _prediction(self, text: Analysis) -> Prediction:
        if why := objection(text, 0):
            return Prediction.refused(f"the text {why}.")
        own = self.ranked(text)
        texts, leaders, name = own.texts, own.leaders, self.scorer.authors[own.fused.argmax()]
        if why := leaders.refusal(texts, 0, 0, name):
            return Prediction.refused(why)
        if leaders.sole_speakers(languages_of(text.texts), 0) is not None:
            # A language is not a style, and only a model of its few writers can set it aside.
            return Shortlist(self.scorer, self._shelf, FeatureChoice()).predictions(text)[0]
        found = open_set.calibrated("library", own.fused, own.inputs)
        cautions = [*leaders.warnings(texts, 0, 0, name), *filter(None, [unmatched(own.inputs, 0, name)])]
        explain = partial(self._evidence, texts, own.final.chosen, own.final.parts(), float(found.scale[0]))
        return Prediction(self.scorer.authors, found.classes[0], found.known[0], None, cautions, explain)

    def _evidence(self, texts: Uncopied, chosen: np.ndarray, parts: np.ndarray, scale: float) -> Evidence:
        order = best_first(parts.sum(axis=1), SHORTLISTED)
        names, parts = self.scorer.names(chosen[order]), parts[order]
        known, sentences = self._writers(chosen[order], WORDS_EACH).concordance, Sentences(texts.rest)
        evidence = cited(
            str(names[0]),
            Side.of(Concordance(texts.rest, [""])),
            Side(known, known.writers == 0),
            Side.of(known, without=[0]),
        )
        places, gains = Gains(self.scorer, sentences.text, chosen[order[:2]]).of_each_use()
        evidence = evidence.weighed(
            by_family(TITLES, scale * (parts[0] - parts[1])),
            candidate=names[0],
            runner_up=names[1],
            passages=sentences.stretches(places, gains * _TAIL_SLOPE * scale),
            style_alone=style_alone(parts @ _IS_BLIND, dict(enumerate(names)), 0),
        )
        return replace(evidence, shared=texts.shared.get(0, []))

    def _writers(self, numbers: np.ndarray, words: int) -> KnownWriters:
        names = self.scorer.names(numbers)
        known = self._shelf.documents(names, words)
        # In the order of their texts, so that neither names nor ids have a say.
        rows = sorted(zip(map(names.index, known.authors), known.texts, known.ids, strict=True))
        owners, texts, ids = zip(*rows, strict=True)
        return KnownWriters(analyse(list(texts)), ids, np.array(owners), self._background, words)
