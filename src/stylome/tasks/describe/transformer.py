"""The feature table as a scikit-learn transformer."""

import os
from typing import Any, Self

import numpy as np

from stylome.corpus import Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.tasks.classifier import Estimator
from stylome.tasks.describe.sheet import Sheet


class FeatureTransformer(Estimator):
    """Texts into a matrix of named features. `fit` chooses the common words and n-grams.

    A value that a text does not give, such as richness over more words than it has, becomes the mean of
    the fitted texts, since most learners refuse NaN; `fill=False` keeps the NaN.
    """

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
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Texts, y: Any = None) -> np.ndarray:
        corpus = as_corpus(texts)
        if not len(corpus):
            raise StylomeError("There are no texts to measure. Give at least one.")
        self.choice_ = FeatureChoice(self.style_only, self.file_habits, self.tagger, self.language)
        analysis = self.choice_.analyse(corpus)
        self.sheet_ = Sheet(self.choice_.families(), analysis)
        self.left_out_ = self.sheet_.left_out
        matrix = self.sheet_.matrix(analysis)
        self.means_ = np.nansum(matrix, axis=0) / np.maximum(1, np.isfinite(matrix).sum(axis=0))
        return self._filled(matrix)

    def transform(self, texts: Texts) -> np.ndarray:
        return self._filled(self._fitted().matrix(self.choice_.analyse(as_corpus(texts))))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([feature.column for feature in self._fitted().features], object)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _fitted(self) -> Sheet:
        if not hasattr(self, "sheet_"):
            raise StylomeError("This FeatureTransformer has seen no texts yet. Call fit first.")
        return self.sheet_

    def _filled(self, matrix: np.ndarray) -> np.ndarray:
        if self.fill:
            np.copyto(matrix, self.means_, where=np.isnan(matrix))
        return matrix
