"""Attribution methods side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from stylome import progress
from stylome.corpus import Texts, as_corpus, as_known
from stylome.errors import StylomeError
from stylome.evaluate.paper import curves
from stylome.evaluate.performance import Openings, performance
from stylome.evaluate.result import Evaluation
from stylome.evaluate.trials import Plan
from stylome.learn.splits import numbered
from stylome.tasks.classic.counts import is_shuffled, is_tabled
from stylome.tasks.classic.fuzzy import FuzzyFingerprint
from stylome.tasks.classic.methods import check_reads, classic_method
from stylome.tasks.classic.ranges import described, settings_of, shown
from stylome.tasks.classic.sampling import SAMPLING, sampled, sampling_in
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
        options: Each goes to the named methods that have it. `words` and `culling` may be ranges, which
            test each setting. `sample`, `random_samples` and `sample_seed` first cut the texts, as
            `stylome.sample` does.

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
    documents, (known, rows) = len(known), sampled(known, *sampling_in(options))
    if groups is not None and len(groups := list(groups)) == documents and options.get("sample"):
        groups = numbered(groups)[rows].tolist()
    usual = () if paper else _USUAL_FOR_TABLES if is_tabled(known) or is_shuffled(known) else _USUAL
    asked = [methods] if isinstance(methods, str | Classifier) else [] if methods is None else list(methods)
    options = {option: value for option, value in options.items() if value is not None and value is not False}
    chosen = _chosen(asked or usual, options)
    for method in (*(model for model, _ in chosen.values()), *[FuzzyFingerprint()] * paper):
        check_reads(method, known)

    plan = Plan(known, split, folds, groups)
    notes = [f"Left out for want of an author: {len(corpus) - documents:,} texts."] * (
        documents < len(corpus)
    )
    openings, measured = Openings(plan), []
    for name, (method, setting) in chosen.items():
        try:
            with progress.stage(f"Testing {name}", len(plan.trials)) as advance:
                measured.append(replace(performance(name, method, plan, openings, advance), setting=setting))
        except StylomeError as error:
            # A corpus can be past the limit of a method that the user never asked for.
            if asked or options or not measured:
                raise
            notes.append(f"{name} was left out. {error}")
    chance = sum(len(trial.asked) / len(plan.candidates(trial)) for trial in plan.trials) / len(plan.asked)
    return Evaluation(
        plan.design,
        documents,
        len(plan.names),
        len(plan.asked),
        chance,
        sorted(measured, key=lambda one: -one.accuracy.value),
        curves(plan) if paper else [],
        notes + plan.notes,
        {"split": plan.split} | {option: shown(value)[:200] for option, value in options.items()},
    )


def _chosen(
    methods: Sequence[str | Classifier], options: dict[str, Any]
) -> dict[str, tuple[Classifier, dict[str, Any]]]:
    """By name, each model to test and its place in the ranges."""
    chosen: dict[str, tuple[Classifier, dict[str, Any]]] = {}
    unused = set(options) - set(SAMPLING)
    for method in methods:
        if isinstance(method, str):
            name = method.strip().lower()
            own = {option: options[option] for option in options.keys() & _named(name).get_params()}
            for setting in settings_of(own):
                model = _named(name).set_params(**own | setting)
                chosen[f"{name} ({described(setting)})" if setting else name] = model, setting
            unused -= own.keys()
        elif isinstance(method, Classifier):
            chosen[repr(method)] = method, {}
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
