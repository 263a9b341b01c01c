"""What every estimator of authors or labels shares with scikit-learn, without importing it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus, Texts, as_corpus, as_known, one_column
from stylome.errors import StylomeError
from stylome.learn.splits import numbered
from stylome.saving import Model, State
from stylome.saving.state import Label


class Estimator(Model):
    """The constructor only stores its arguments; `fit` checks them."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        parallel.single_threaded_blas(cls)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **values: Any) -> Self:
        """Change some of the constructor's arguments, and return the estimator."""
        if unknown := values.keys() - self.get_params().keys():
            raise StylomeError(f"There is no option {min(unknown)!r}. Use {', '.join(self.get_params())}.")
        vars(self).update(values)
        return self

    def saved_params(self) -> dict[str, Any]:
        return self.get_params()

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r:.60}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        labels = isinstance(self, Classifier)
        return Tags(
            estimator_type="classifier" if labels else None,
            target_tags=TargetTags(required=labels),
            classifier_tags=ClassifierTags() if labels else None,
            input_tags=InputTags(string=True, two_d_array=False),
        )


class Classifier(Estimator, ABC):
    """`classes_` are the authors or labels, sorted."""

    classes_: np.ndarray

    @abstractmethod
    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        """Fit on documents sorted by label and text. `labels` index `classes_`; `groups` count from 0."""

    @abstractmethod
    def scores(self, questioned: Corpus) -> np.ndarray:
        """A row for each text and a column for each class; higher is likelier."""

    def fit(
        self, texts: Texts, authors: Iterable[Any] | None = None, groups: Iterable[Any] | None = None
    ) -> Self:
        """Learn from texts whose authors are known.

        Args:
            texts: A list, a column or a one-column data frame of texts, or a Corpus.
            authors: One for each text; by default the Corpus's.
            groups: What must be held out together, such as each text's work; by default the Corpus's
                column `group` or `work`.

        Returns:
            The estimator.
        """
        self.defer_fit(texts, authors, groups)
        try:
            self.require_fitted()
        except BaseException:
            del self.classes_, self._deferred  # Half a model must not answer.
            raise
        return self

    def defer_fit(
        self, texts: Texts, authors: Iterable[Any] | None = None, groups: Iterable[Any] | None = None
    ) -> None:
        """As `fit`, but only `classes_` are set now. The next `require_fitted` does the learning."""
        known, self.classes_, labels, numbers = in_order(as_known(texts, authors), groups)
        self._deferred = known, labels, numbers

    def class_scores(self, texts: Texts) -> np.ndarray:
        """Scores `(n_texts, n_classes)`, in the order of `classes_`; higher is likelier."""
        self.require_fitted()
        questioned = as_corpus(texts)
        return self.scores(questioned) if len(questioned) else np.zeros((0, len(self.classes_)))

    def decision_function(self, texts: Texts) -> np.ndarray:
        """As `class_scores`; but with two classes `(n_texts,)`, the second's score less the first's."""
        scores = self.class_scores(texts)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, texts: Texts) -> np.ndarray:
        """The best class for each text, `(n_texts,)`, however poor the match."""
        best = self.class_scores(texts).argmax(axis=1)
        return self.classes_[best]

    def score(self, texts: Texts, authors: Iterable[Any] | None = None) -> float:
        """The accuracy of `predict`, against `authors` or the Corpus's own."""
        truth = as_known(texts, authors)
        return float(np.mean(self.predict(truth) == np.array(truth.authors)))

    def state(self) -> dict[str, Any]:
        return {"classes": self.classes_.tolist()}

    def restore(self, state: State) -> None:
        classes = state.get("classes", list[Label])
        state.require(classes and classes == sorted(set(classes)), "classes")
        self.classes_ = _class_array(classes)

    def require_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise StylomeError(f"This {type(self).__name__} has no known texts yet. Call fit first.")
        if hasattr(self, "_deferred"):
            self.learn(*self._deferred)
            del self._deferred


def in_order(
    known: Corpus, groups: Iterable[Any] | None
) -> tuple[Corpus, np.ndarray, np.ndarray, np.ndarray]:
    """The documents in an order that depends on their content alone; their classes, labels and groups."""
    given = (
        known.columns.get("group", known.columns.get("work"))
        if groups is None
        else list(one_column(groups, "groups"))
    )
    if given is not None and len(given) != len(known):
        raise StylomeError(f"There are {len(known)} texts but {len(given)} groups. Give one group a text.")
    try:
        classes = sorted(set(known.authors))  # type: ignore[type-var]
    except TypeError:
        raise StylomeError("The labels mix text and numbers. Make them all text.") from None
    rows: dict[Any, list[int]] = {name: [] for name in classes}
    for row, name in enumerate(known.authors):
        rows[name].append(row)
    order = [row for own in rows.values() for row in sorted(own, key=known.texts.__getitem__)]
    labels = np.repeat(np.arange(len(classes)), list(map(len, rows.values())))
    return (
        known.select(order),
        _class_array(classes),
        labels,
        np.arange(len(order)) if given is None else numbered(given[row] for row in order),
    )


def _class_array(classes: list[Any]) -> np.ndarray:
    return np.array(classes, object if isinstance(classes[0], str) else None)
