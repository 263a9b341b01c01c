"""Verification.

Each corpus's pairs are weighed against its authors who are in no pair, with one configuration, and with
built-in weights and calibrations that were fitted without the corpus's genre. PAN 2014 is calibrated on each
subset's training problems. The novels' pairs influenced the length of samples, and the blogs' how far a
doubtful reference is hedged. Baselines are published figures, or those of bitig 0.3.1 on up to 200 pairs.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Corpora, Figure
from benchmarks.problems import labelled, log10_lrs, reference, unseen, verifier
from stylome import Verifier
from stylome.learn.ratios import accuracy, auc, c_at_1, cllr
from stylome.tasks.verify.comparison import METHODS

BITIG = {"blogs": 0.941, "tweets": 0.964, "news_pt": 0.877, "verse_cs": 0.850}
_FOR_EACH_METHOD = 200


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from paired(corpora)
    yield from novels(corpora)
    yield from pan(corpora)
    yield from without_reference(corpora)


def paired(corpora: Corpora) -> Iterator[Figure]:
    pooled = []
    for name, peer in BITIG.items():
        problems = labelled(corpora, name)
        with unseen(name):
            model = verifier(reference(corpora, name))
            fused, same = log10_lrs(model, problems)
            each = {
                method: log10_lrs(model.set_params(method=method), problems[:_FOR_EACH_METHOD])
                for method in [*METHODS][1:]
            }
        scores = (
            f"AUC {auc(fused, same):.3f}, accuracy {accuracy(fused, same):.3f}, Cllr {cllr(fused, same):.3f}"
        )
        yield Figure(name, scores, f"bitig AUC {peer:.3f}")
        yield Figure(
            f"{name}, each method alone on {_FOR_EACH_METHOD} pairs: AUC / Cllr",
            "; ".join(f"{method} {auc(*own):.3f} / {cllr(*own):.2f}" for method, own in each.items()),
        )
        pooled.append(np.where(same, fused, -fused))
    signed = np.concatenate(pooled)
    sure = signed[np.abs(signed) > 2]
    yield Figure(
        "Verdicts with an LR over 100 or under 1/100, the four corpora with a reference pooled",
        f"{(sure > 0).mean():.1%} right, {len(sure) / len(signed):.0%} of all",
    )


def novels(corpora: Corpora) -> Iterator[Figure]:
    right = []
    for name in ("novels_en", "novels_de"):
        with unseen(name):
            ratios, same = log10_lrs(verifier(reference(corpora, name)), labelled(corpora, name))
        right += np.where(same, ratios > 0, ratios < 0).tolist()
    yield Figure("novels_en and novels_de", f"{right.count(False)} of {len(right)} wrong")


def pan(corpora: Corpora) -> Iterator[Figure]:
    found, is_new = [], []
    for subset in sorted(corpora.table("pan14.pairs")["subset"].unique()):
        train, test = (labelled(corpora, "pan14", split=split, subset=subset) for split in ("train", "test"))
        found.append(log10_lrs(Verifier().calibrate(*zip(*train, strict=True)), test))
        seen = {text for known, asked, _ in train for text in (*known, asked)}
        is_new += [seen.isdisjoint([*known, asked]) for known, asked, _ in test]
    ratios, same = map(np.concatenate, zip(*found, strict=True))

    def score(chosen: np.ndarray | slice) -> str:
        ranking, answering = auc(ratios[chosen], same[chosen]), c_at_1(ratios[chosen], same[chosen])
        return f"{ranking * answering:.3f} (AUC {ranking:.3f}, c@1 {answering:.3f})"

    yield Figure("pan14, AUC x c@1", score(slice(None)), "winner 0.490; all entries combined 0.566")
    yield Figure(f"pan14, the {sum(is_new)} problems with no text from training", score(np.array(is_new)))


def without_reference(corpora: Corpora) -> Iterator[Figure]:
    for name in BITIG:
        with unseen(name):
            ratios, same = log10_lrs(Verifier(), labelled(corpora, name))
        yield Figure(
            f"{name} with no reference",
            f"AUC {auc(ratios, same):.3f}, Cllr {cllr(ratios, same):.3f}",
            "no information 1",
        )
