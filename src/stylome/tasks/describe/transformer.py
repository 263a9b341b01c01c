"""The feature table as a scikit-learn transformer."""

import os
from typing import Any, Self

import numpy as np

from stylome.corpus import Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.saving import State
from stylome.tasks.describe.matrix import FeatureMatrix
from stylome.tasks.transformer import Transformer


class FeatureTransformer(Transformer):
    """Texts into a matrix of named features. `fit` chooses the common words and n-grams.

    Args:
        style_only: Leave out the features that follow the topic.
        file_habits: Also measure formatting, quote marks and publishing time.
        tagger: A UDPipe model's file, or the language of an installed one, for grammar features.
        language: A code such as "cs", to use its dictionary and installed tagger.
        fill: Replace a value that a text does not give, such as richness over more words than it has, by
            the mean of the fitted texts, since most learners refuse NaN.

    Attributes:
        left_out_: Why each family that could not be measured was not, by its title.

    Example:
        >>> make_pipeline(stylome.FeatureTransformer(), StandardScaler(), LinearSVC()).fit(texts, authors)
    """

    kind = "feature_transformer"

    def __init__(
        self,
        *,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        fill: bool = True,
    ) -> None:
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.fill = tagger, language, fill

    def fit(self, texts: Texts, y: Any = None) -> Self:
        """Choose the features from a list or a column of texts, or a Corpus. `y` is ignored."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Texts, y: Any = None) -> Any:
        """As `fit` and then `transform`, with one analysis of the texts."""
        corpus = as_corpus(texts)
        if not len(corpus):
            raise StylomeError("There are no texts to measure. Give at least one.")
        self.choice_ = FeatureChoice.of(self)
        analysis = self.choice_.analyse(corpus)
        self.matrix_ = FeatureMatrix.fitted(self.choice_.families(), analysis)
        self.left_out_ = self.matrix_.left_out
        matrix = self.matrix_.matrix(analysis)
        self.means_ = np.nansum(matrix, axis=0) / np.maximum(1, np.isfinite(matrix).sum(axis=0))
        return self._output(matrix, texts)

    def transform(self, texts: Texts) -> Any:
        """An array `(n_texts, n_features)`, or the data frame that `set_output` asked for."""
        return self._output(self._fitted().matrix(self.choice_.analyse(as_corpus(texts))), texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of each column, such as "stop_words: “the” (per 1,000 words)"."""
        return np.array([feature.column for feature in self._fitted().features], object)

    def state(self) -> dict[str, Any]:
        return {"features": self.choice_.state(), **self.matrix_.state(), "means": self.means_}

    def restore(self, state: State) -> None:
        self.choice_ = FeatureChoice.restored(state.part("features"))
        self.matrix_ = FeatureMatrix.restored(state, self.choice_)
        self.left_out_ = self.matrix_.left_out
        self.means_ = state.array("means", float, len(self.matrix_.features))

    def _fitted(self) -> FeatureMatrix:
        if not hasattr(self, "matrix_"):
            raise StylomeError("This FeatureTransformer has seen no texts yet. Call fit first.")
        return self.matrix_

    def _output(self, matrix: np.ndarray, texts: Any) -> Any:
        if self.fill:
            np.copyto(matrix, self.means_, where=np.isnan(matrix))
        return self._framed(matrix, texts)
