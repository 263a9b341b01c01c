"""Run beside a first run, on another core: compiles the kernels that tasks reach last, into the shared cache.

numba compiles one function at a time in a process. Nothing waits for this one, and no result depends on it.
"""

import sys

from stylome.encoder.model import load_encoder
from stylome.text.analysis import analyse

_TEXTS = ["It was late, and nobody had come. We waited all the same.", "Did you see that? I never did!"]


def main(with_families: bool) -> None:
    analysis = analyse(_TEXTS)
    load_encoder().sums(analysis)
    if with_families:
        from stylome.engine.representation import Vectorizer
        from stylome.features.choice import FeatureChoice

        Vectorizer(FeatureChoice().families()[::-1]).fit(analysis)


if __name__ == "__main__":
    main("--families" in sys.argv)
