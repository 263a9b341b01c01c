"""The style encoder's vector, as a family."""

import os

import numpy as np

from stylome.encoder.model import STYLE_DIMENSIONS, load_encoder
from stylome.features.family import Family
from stylome.features.scaling import Centred, Scaling
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows


class Embedding(Family):
    """The mean for a word, so that the mean over texts by their length is the vector of them joined."""

    name = "encoder"
    title = "Overall style (encoder)"

    def __init__(self, path: str | os.PathLike[str] | None = None, style_only: bool = False) -> None:
        self._path, self.style_only = path, style_only

    def count(self, analysis: Analysis) -> Rows:
        sums = load_encoder(self._path).sums(analysis, self.style_only)[:, :STYLE_DIMENSIONS]
        return Rows.from_dense(sums / np.maximum(analysis.words, 1)[:, None])

    def scaling(self) -> Scaling:
        return Centred()

    def label(self, key: int, example: str) -> str:
        return self.title

    def n_features(self) -> int:
        return STYLE_DIMENSIONS
