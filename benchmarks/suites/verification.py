"""Verification.

Each corpus's pairs are weighed against its authors who are in no pair, with one configuration. The
built-in fusion weights were fitted on those same reference authors. PAN 2014 is calibrated on each
subset's training problems. With no reference, the built-in calibration is refitted without the corpus
that is scored. Baselines are published figures, or those of bitig 0.3.1 on up to 200 pairs.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Corpora, Figure
from scripts.fit_verification import (
    PAIRED,
    Problem,
    fitted,
    labelled,
    read,
    reference,
    training_readings,
    unaided_table,
)
from stylome import Verifier
from stylome.corpus import as_corpus
from stylome.learn.ratios import accuracy, auc, c_at_1, cllr
from stylome.tasks.verify.calibration import METHODS
from stylome.tasks.verify.unaided import BOUNDS

_TARGETS = {
    "blogs": ("bitig AUC 0.941", "AUC 0.987, accuracy 0.95, Cllr 0.20"),
    "tweets": ("bitig AUC 0.964", "accuracy 0.99, Cllr 0.08"),
    "news_pt": ("bitig AUC 0.877", "AUC 0.965, Cllr 0.35"),
    "verse_cs": ("bitig AUC 0.850", "AUC 0.975, Cllr 0.30"),
}


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from paired(corpora)
    yield from novels(corpora)
    yield from pan(corpora)
    yield from unaided(corpora)


def paired(corpora: Corpora) -> Iterator[Figure]:
    pooled = []
    for name in PAIRED:
        problems = labelled(corpora, name)
        verifier, same = fitted(reference(corpora, name)), _answers(problems)
        verdicts = (verifier.verdicts(known, as_corpus([asked]), [*METHODS]) for known, asked, _ in problems)
        ratios = np.array([[own[method].log10_lr for method in METHODS] for own in verdicts]).T
        fused, *others = ratios
        scores = (
            f"AUC {auc(fused, same):.3f}, accuracy {accuracy(fused, same):.3f}, Cllr {cllr(fused, same):.3f}"
        )
        yield Figure(name, scores, *_TARGETS[name])
        each = zip([*METHODS][1:], others, strict=True)
        yield Figure(
            f"{name}, each method alone: AUC / Cllr",
            "; ".join(f"{method} {auc(own, same):.3f} / {cllr(own, same):.2f}" for method, own in each),
        )
        pooled.append(np.where(same, fused, -fused))
    signed = np.concatenate(pooled)
    sure = signed[np.abs(signed) > 2]
    yield Figure(
        "Verdicts with an LR over 100 or under 1/100, those four corpora pooled",
        f"{(sure > 0).mean():.1%} right, {len(sure) / len(signed):.0%} of all",
        target="99% right, 35% of all",
    )


def novels(corpora: Corpora) -> Iterator[Figure]:
    right = []
    for name in ("novels_en", "novels_de"):
        problems = labelled(corpora, name)
        ratios = _ratios(fitted(reference(corpora, name)), problems)
        right += np.where(_answers(problems), ratios > 0, ratios < 0).tolist()
    yield Figure("novels_en and novels_de", f"{right.count(False)} of {len(right)} wrong", target="at most 2")


def pan(corpora: Corpora) -> Iterator[Figure]:
    ratios, problems, unseen = [], [], []
    for subset in sorted(corpora.table("pan14.pairs")["subset"].unique()):
        train, test = (labelled(corpora, "pan14", split=split, subset=subset) for split in ("train", "test"))
        ratios += _ratios(Verifier().calibrate(*zip(*train, strict=True)), test).tolist()
        problems += test
        seen = {text for known, asked, _ in train for text in (*known, asked)}
        unseen += [seen.isdisjoint([*known, asked]) for known, asked, _ in test]

    def score(chosen: np.ndarray | slice) -> str:
        own, same = np.array(ratios)[chosen], _answers(problems)[chosen]
        ranking, answering = auc(own, same), c_at_1(own, same)
        return f"{ranking * answering:.3f} (AUC {ranking:.3f}, c@1 {answering:.3f})"

    yield Figure("pan14, AUC x c@1", score(slice(None)), "winner 0.490; all entries combined 0.566", "0.62")
    yield Figure(f"pan14, the {sum(unseen)} problems with no text from training", score(np.array(unseen)))


def unaided(corpora: Corpora) -> Iterator[Figure]:
    training = training_readings(corpora)
    for name in PAIRED:
        table = unaided_table([own for other, own in training.items() if other != name])
        readings, same = read(labelled(corpora, name))
        ratios = np.clip([sum(one.parts(table).values()) for one in readings], *BOUNDS)
        yield Figure(
            f"{name} with no reference, Cllr", f"{cllr(ratios, same):.3f}", "no information 1", "0.70"
        )


def _ratios(verifier: Verifier, problems: list[Problem]) -> np.ndarray:
    return np.array([verifier.verify(known, asked).log10_lr for known, asked, _ in problems])


def _answers(problems: list[Problem]) -> np.ndarray:
    return np.array([same for _, _, same in problems])
