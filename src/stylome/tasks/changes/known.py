"""With known authors: the seams that they show, and their names along the text."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np

from stylome.corpus import Texts
from stylome.tasks.attribute.answer import Answer, Answers
from stylome.tasks.changes.result import Passage, Window
from stylome.tasks.changes.untrained import Judgement, units_of
from stylome.text import ragged
from stylome.text.analysis import Analysis

_WINDOW_WORDS, _MOST_WINDOWS, _RANKED = 400, 300, 5
_UNIT_WORDS, _MOST_UNITS, _FINE_WORDS = 250, 80, 50
# A candidate outside a ranking, or ruled out by one short unit, keeps this probability.
_FLOOR = 0.005
_LIKELY = 0.5


class Attributes(Protocol):
    """A fitted `Attributor`, or a `Library`."""

    def attribute(self, texts: Texts, *, top: int, evidence: bool) -> Answers: ...


@dataclass(frozen=True)
class _Asker:
    paragraphs: Analysis
    known: Attributes

    def answers(self, offsets: list[int] | np.ndarray) -> Answers:
        texts = ["\n\n".join(self.paragraphs.texts[first:stop]) for first, stop in pairwise(offsets)]
        return self.known.attribute(texts, top=_RANKED, evidence=False)

    def log_probabilities(self, offsets: np.ndarray, names: list[str] | None = None) -> np.ndarray:
        """`(n_units, n_names)`, if the writer is a candidate; even for a unit that cannot be weighed."""
        shares = [_if_candidate(answer) for answer in self.answers(offsets)]
        names = names or sorted({name for own in shares for name in own})
        return np.log([[own.get(name, 0) + _FLOOR for name in names] for own in shares])


def with_known(
    paragraphs: Analysis, judgement: Judgement, known: Attributes
) -> tuple[Judgement, list[str | None]]:
    """The judgement once the candidates have had their say, and each passage's likeliest one.

    The best path through the units' rankings proposes seams. A seam stays only if the passages beside it,
    attributed whole, go to different people; one between two passages by one person goes.
    """
    asker, words = _Asker(paragraphs, known), paragraphs.words
    units = units_of(words, _MOST_UNITS, _UNIT_WORDS)
    proposed = set(units[_switches(asker.log_probabilities(units), np.log(2 * len(units)))].tolist())
    found = set((np.flatnonzero(judgement.changes) + 1).tolist())
    offsets = sorted({0, len(words)} | proposed | found)
    while True:
        likeliest = [_likeliest(answer) for answer in asker.answers(offsets)]
        false = [
            (min(words[first:seam].sum(), words[seam:stop].sum()), seam)
            for first, seam, stop, (one, _), (other, _) in zip(
                offsets, offsets[1:], offsets[2:], likeliest, likeliest[1:], strict=False
            )
            if (one and one == other) or not (seam in found or (one and other))
        ]
        if not false:
            break
        offsets.remove(min(false)[1])
    probabilities, changes = judgement.probabilities.copy(), np.zeros(len(judgement.changes), bool)
    for (first, stop), (name, share) in zip(pairwise(offsets), likeliest, strict=True):
        probabilities[first : stop - 1] *= 1 - share if name else 1
    for at, ((one, sure), (other, also)) in enumerate(pairwise(likeliest), 1):
        if one and other:
            offsets[at] = _exact_place(asker, offsets[at - 1 : at + 2], units, [one, other])
        probabilities[offsets[at] - 1] = max(probabilities[offsets[at] - 1], sure * also)
        changes[offsets[at] - 1] = True
    any_change = judgement.any_change * (1 - likeliest[0][1] if len(likeliest) == 1 else 1)
    return Judgement(probabilities, changes, max(any_change, probabilities.max(initial=0))), [
        name for name, _ in likeliest
    ]


def _if_candidate(answer: Answer) -> dict[str, float]:
    return {name: share / (1 - (answer.other or 0)) for name, share in answer.ranking}


def _likeliest(answer: Answer) -> tuple[str | None, float]:
    """The candidate who stands out, and how surely. A stranger near them would mark the same seam."""
    if not answer.ranking:
        return None, 0.0
    name, probability = answer.ranking[0]
    sure = float(np.sqrt(probability * _if_candidate(answer)[name]))
    return (name, sure) if sure > _LIKELY else (None, 0.0)


def _switches(log_probabilities: np.ndarray, cost: float) -> list[int]:
    """The units at which the Viterbi path takes another column, at `cost` for each switch."""
    if not log_probabilities.size:
        return []
    totals, paths = np.zeros(log_probabilities.shape[1]), [list[int]() for _ in log_probabilities[0]]
    for unit, row in enumerate(log_probabilities):
        best = int(totals.argmax())
        paths = [
            own if total >= totals[best] - cost else [*paths[best], unit]
            for own, total in zip(paths, totals, strict=True)
        ]
        totals = np.maximum(totals, totals[best] - cost) + row
    return paths[int(totals.argmax())]


def _exact_place(asker: _Asker, around: list[int], units: np.ndarray, names: list[str]) -> int:
    """Look again, in smaller units, on both sides of the seam between two people's passages."""
    before, seam, after = around
    at = int(np.searchsorted(units, seam))
    first, stop = max(before, units[max(0, at - 2)]), min(after, units[min(at + 2, len(units) - 1)])
    fine = first + units_of(asker.paragraphs.words[first:stop], _MOST_UNITS, _FINE_WORDS)
    if len(fine) < 3:
        return seam
    leads = asker.log_probabilities(fine, names) @ [1, -1]
    return int(fine[1 + np.cumsum(leads[:-1]).argmax()])


def rolling(
    paragraphs: Analysis, passages: list[Passage], known: Attributes
) -> tuple[list[Window], list[str | None]]:
    """The window around each paragraph, which never crosses a change, and each writer's name."""
    spans = _windows(paragraphs.words, passages)
    distinct = list(dict.fromkeys(spans))
    writings: dict[int, list[str]] = {}
    for passage in passages:
        writings.setdefault(passage.writer, []).extend(paragraphs.texts[passage.first : passage.stop])
    parts = [*(paragraphs.texts[first:stop] for first, stop in distinct), *writings.values()]
    answers = known.attribute(["\n\n".join(part) for part in parts], top=_RANKED, evidence=False)
    windows = {
        span: Window(*span, one.author, one.other, one.ranking)
        for span, one in zip(distinct, answers, strict=False)
    }
    return [windows[span] for span in spans], [answer.author for answer in answers[len(distinct) :]]


def _windows(words: np.ndarray, passages: list[Passage]) -> list[tuple[int, int]]:
    steps = np.union1d(units_of(words, _MOST_WINDOWS), [passage.first for passage in passages]).tolist()
    ends = ragged.offsets_of(words)
    bounds = [
        (passage.first, passage.stop) for passage in passages for _ in range(passage.first, passage.stop)
    ]
    spans = []
    for own_first, own_stop in pairwise(steps):
        (lowest, highest), first, stop = bounds[own_first], own_first, own_stop
        while ends[stop] - ends[first] < _WINDOW_WORDS and (first, stop) != (lowest, highest):
            first, stop = max(lowest, first - 1), min(highest, stop + 1)
        spans += [(first, stop)] * (own_stop - own_first)
    return spans
