"""What each part of attribution adds.

Test accuracy with one part left out, with calibrations that never saw the genre. Without the second layer
every score has the same weight. The tag families use the small test taggers, on 30 of the authors, beside
the same 30 without tags.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks.harness import Corpora, Figure
from benchmarks.problems import unseen
from benchmarks.suites.attribution import accuracy, by, drawn, fitted
from stylome.engine import ensemble, fusion
from stylome.features import catalogue
from stylome.features.embedding import Embedding

CORPORA = ("news_en", "news_pt", "verse_cs")
TAGGERS = {"news_pt": "pt", "verse_cs": "cs"}


def equal_weights(contests: np.ndarray, prior: np.ndarray, pull: float) -> np.ndarray:
    return np.full(len(prior), 1 / len(prior))


def measure(corpora: Corpora) -> Iterator[Figure]:
    others = [family for family in catalogue.FAMILIES if family is not Embedding]
    variants = {
        "Everything": (nullcontext(), {}),
        "Without the encoder": (patch.object(catalogue, "FAMILIES", others), {}),
        "Without similarity ranking": (patch.object(ensemble, "_rank_scores", np.zeros_like), {}),
        "Without the second layer": (patch.object(fusion, "adapted_weights", equal_weights), {}),
        "Built-in weights only": (patch.object(ensemble, "_PULL", 1e9), {}),
        "`--style-only`": (nullcontext(), {"style_only": True}),
    }
    for variant, (change, options) in variants.items():
        scores = []
        for name in CORPORA:
            train, test = corpora.split(name)
            with unseen(name), change:
                scores.append(f"{accuracy(fitted(train, **options), test):.3f}")
        yield Figure(f"{variant}: {'; '.join(CORPORA)}", "; ".join(scores))
    for name, language in TAGGERS.items():
        train, test = corpora.split(name)
        [authors] = drawn(train, 30, 1)
        with unseen(name):
            plain, tagged = (
                accuracy(fitted(by(train, authors), tagger=tagger), by(test, authors))
                for tagger in (None, corpora.folder.parent / "taggers" / f"{language}.udpipe")
            )
        yield Figure(f"With tag families: {name}, 30 authors", f"{tagged:.3f}", f"without {plain:.3f}")
