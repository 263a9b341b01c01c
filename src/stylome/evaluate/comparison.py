"""Attribution methods side by side."""

from collections.abc import Iterable, Sequence
from typing import Any

from stylome import progress
from stylome.corpus import Texts, as_corpus, as_known
from stylome.errors import StylomeError
from stylome.evaluate.paper import curves
from stylome.evaluate.performance import Openings, performance
from stylome.evaluate.result import Evaluation
from stylome.evaluate.trials import Plan
from stylome.tasks.classic.counts import is_tabled
from stylome.tasks.classic.fuzzy import FuzzyFingerprint
from stylome.tasks.classic.methods import check_reads, classic_method
from stylome.tasks.classifier import Classifier

_USUAL = ("default", "fingerprint", "burrows", "cosine", "svm")
_USUAL_FOR_TABLES = ("burrows", "eder", "cosine", "minmax", "svm")


def compare_methods(
    texts: Texts,
    authors: Iterable[Any] | None = None,
    methods: Sequence[str | Classifier] | None = None,
    split: str = "auto",
    folds: int = 5,
    groups: str | Iterable[Any] | None = None,
    paper: bool = False,
    **options: Any,
) -> Evaluation:
    """How often each method puts the right author first, on texts that it has not seen.

    Args:
        texts: A Corpus, or a list of texts with `authors`.
        methods: Names, as for `--method`, or unfitted classifiers.
        split: "given" (the corpus's own), "date", "folds" or "auto".
        folds: How many, for "folds".
        groups: What is held out whole; it may name a column.
        paper: Vary k for fingerprints and Delta, in place of the usual methods.
        options: Each goes to the named methods that have it.

    Returns:
        Each method's accuracy, by length and by number of candidates, and its mistakes.

    Example:
        >>> stylome.compare_methods(corpus, methods=["default", "burrows"]).headline
    """
    corpus = as_corpus(texts, authors)
    named = [row for row, author in enumerate(corpus.authors) if author is not None]
    known = as_known(corpus.select(named) if named else corpus)
    if groups is not None:
        given = corpus.column(groups) if isinstance(groups, str) else list(groups)
        groups = [given[row] for row in named] if len(given) == len(corpus) else given
    usual = () if paper else _USUAL_FOR_TABLES if is_tabled(known) else _USUAL
    asked = [methods] if isinstance(methods, str | Classifier) else [] if methods is None else list(methods)
    options = {option: value for option, value in options.items() if value is not None and value is not False}
    chosen = _chosen(asked or usual, options)
    for method in (*chosen.values(), *[FuzzyFingerprint()] * paper):
        check_reads(method, known)

    plan = Plan(known, split, folds, groups)
    notes = [f"Left out for want of an author: {len(corpus) - len(known):,} texts."] * (
        len(known) < len(corpus)
    )
    openings, measured = Openings(plan), []
    for name, method in chosen.items():
        try:
            with progress.stage(f"Testing {name}", len(plan.trials)) as advance:
                measured.append(performance(name, method, plan, openings, advance))
        except StylomeError as error:
            # A corpus can be past the limit of a method that the user never asked for.
            if asked or options or not measured:
                raise
            notes.append(f"{name} was left out. {error}")
    chance = sum(len(trial.asked) / len(plan.candidates(trial)) for trial in plan.trials) / len(plan.asked)
    return Evaluation(
        plan.design,
        len(known),
        len(plan.names),
        len(plan.asked),
        chance,
        sorted(measured, key=lambda one: -one.accuracy.value),
        curves(plan) if paper else [],
        notes + plan.notes,
        {"split": plan.split} | {option: f"{value!s:.200}" for option, value in options.items()},
    )


def _chosen(methods: Sequence[str | Classifier], options: dict[str, Any]) -> dict[str, Classifier]:
    chosen: dict[str, Classifier] = {}
    unused = set(options)
    for method in methods:
        if isinstance(method, str):
            name = method.strip().lower()
            chosen[name] = model = _named(name)
            model.set_params(**{option: options[option] for option in options.keys() & model.get_params()})
            unused -= model.get_params().keys()
        elif isinstance(method, Classifier):
            chosen[repr(method)] = method
        else:
            raise StylomeError(f"{method!r:.60} is no method. Give a name, or one such as stylome.Delta().")
    if unused:
        raise StylomeError(
            f"None of these methods has the option {min(unused)}. Drop it, or name one that has."
        )
    return chosen


def _named(name: str) -> Classifier:
    if name != "default":
        return classic_method(name)
    from stylome.tasks.attribute.attributor import Attributor

    return Attributor()
