"""The classic methods by name."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.tasks.classic.counts import is_shuffled, is_tabled
from stylome.tasks.classic.delta import Delta
from stylome.tasks.classic.distances import DISTANCES, STYLO_NAMES
from stylome.tasks.classifier import Classifier

_TECHNIQUES = {"svm": "svm", "knn": "knn", "bayes": "bayes", "tuned": "any"}
METHODS = ("fingerprint", *DISTANCES, *_TECHNIQUES)


def classic_method(name: str, **options: Any) -> Classifier:
    """An unfitted classifier. An option that is None keeps its default."""
    given = {option: value for option, value in options.items() if value is not None}
    taken = options_of(name)
    if unused := [option for option in given if option not in taken]:
        raise StylomeError(f"The method {name} has no option {unused[0]}. It takes: {', '.join(taken)}.")
    return _maker(name)(**given)


def options_of(name: str) -> list[str]:
    return list(inspect.signature(_maker(name)).parameters)


def check_reads(model: Classifier, *corpora: Corpus) -> None:
    """Refuse a frequency table, or random samples, for a method that needs the texts."""
    if any(map(is_shuffled, corpora)) and "wordlist" not in model.get_params():
        raise StylomeError(
            "A random sample is a bag of words, so it suits only a Delta, svm, knn or bayes. "
            "Choose one, as in --method burrows, or take consecutive samples."
        )
    if any(map(is_tabled, corpora)) and "wordlist" not in model.get_params():
        raise StylomeError(
            "A frequency table holds no texts, so it suits only a Delta, svm, knn or bayes. "
            "Choose one, as in --method burrows, or give the texts."
        )


def _maker(name: str) -> Callable[..., Classifier]:
    name = name.strip().lower()
    if name == "fingerprint":
        from stylome.tasks.classic.fuzzy import FuzzyFingerprint

        return FuzzyFingerprint
    if name in _TECHNIQUES:
        from stylome.tasks.classic.tuned import Tuned

        return partial(Tuned, _TECHNIQUES[name])
    if name in (*DISTANCES, *STYLO_NAMES):
        return partial(Delta, name)
    raise StylomeError(f"There is no method {name!r}. Use one of: default, {', '.join(METHODS)}.")
