"""What every transformer of texts shares with scikit-learn, without importing it."""

import sys
from abc import abstractmethod
from typing import Any, Self

import numpy as np

from stylome.errors import StylomeError
from stylome.tasks.classifier import Estimator


class Transformer(Estimator):
    @abstractmethod
    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of each column."""

    def set_output(self, *, transform: str | None = None) -> Self:
        """Make `transform` give a "pandas" or a "polars" frame, or by "default" an array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise StylomeError(f"There is no output {transform!r}. Use default, pandas or polars.")
        if transform:
            # scikit-learn's `clone` and `ColumnTransformer` look for it under this name.
            self._sklearn_output_config = {"transform": transform}
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def _framed(self, matrix: np.ndarray, texts: Any) -> Any:
        # Nobody can have changed scikit-learn's global setting without importing it.
        usual = sys.modules["sklearn"].get_config()["transform_output"] if "sklearn" in sys.modules else None
        match getattr(self, "_sklearn_output_config", {}).get("transform", usual):
            case "pandas":
                import pandas as pd

                index = texts.index if isinstance(texts, pd.Series | pd.DataFrame) else None
                return pd.DataFrame(matrix, index, self.get_feature_names_out(), copy=False)
            case "polars":
                import polars as pl

                return pl.DataFrame(matrix, self.get_feature_names_out().tolist(), orient="row")
        return matrix
