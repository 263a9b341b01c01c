"""Texts as vectors of style, and encoders of the user's own."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.encoder.model import STYLE_DIMENSIONS, Encoder, load_encoder, style_of
from stylome.encoder.training import Writer, train, writers_of
from stylome.errors import StylomeError
from stylome.learn.ratios import auc
from stylome.results import Result, Table
from stylome.saving import State
from stylome.tasks.transformer import Transformer
from stylome.text import ragged
from stylome.text.analysis import analyse

_BATCH_CHARACTERS = 1 << 20
_FEWEST_SCORED, _KNOWN_CHARACTERS, _QUESTIONED_CHARACTERS = 20, 5000, 1200

Place = str | os.PathLike[str]


def embed(texts: Texts, style_only: bool = False, encoder: Place | None = None) -> np.ndarray:
    """A vector for each text, such that texts by one writer point the same way.

    Args:
        texts: A list or a column of texts, or a Corpus.
        style_only: Leave out the features that can follow the topic.
        encoder: A file from `train_encoder`, in place of the built-in one.

    Returns:
        float32 `(n_texts, 256)`. Rows have length 1, but are zeros for an empty text. Their cosine is no
        probability: different writers in an unfamiliar genre all look alike. `Verifier` allows for that.

    Example:
        >>> ann, letter = stylome.embed([known, questioned])
        >>> float(ann @ letter)
    """
    model, texts = load_encoder(encoder), as_corpus(texts).texts
    blocks = parallel.blocks(ragged.offsets_of(list(map(len, texts))), _BATCH_CHARACTERS)
    return np.concatenate(
        parallel.each(lambda block: style_of(model.sums(analyse(texts[slice(*block)]), style_only)), blocks)
    )


class StyleEncoder(Transformer):
    """`embed` as a scikit-learn transformer, with the same arguments. It learns nothing from `fit`.

    Example:
        >>> make_pipeline(stylome.StyleEncoder(), LogisticRegression(C=10)).fit(texts, authors)
    """

    kind = "style_encoder"

    def __init__(self, style_only: bool = False, encoder: Place | None = None) -> None:
        self.style_only, self.encoder = style_only, encoder

    def fit(self, texts: Texts, y: Any = None) -> Self:
        return self

    def transform(self, texts: Texts) -> Any:
        """An array `(n_texts, 256)`, or the data frame that `set_output` asked for."""
        return self._framed(embed(texts, self.style_only, self.encoder), texts)

    def fit_transform(self, texts: Texts, y: Any = None) -> Any:
        return self.transform(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"style{number}" for number in range(STYLE_DIMENSIONS)], object)

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, state: State) -> None:
        pass


@dataclass
class EncoderScores(Result):
    """For each source and language: its held-out writers, and the AUC of the new and the built-in encoder."""

    path: str
    rows: list[tuple[str, int, float, float]]

    def data(self) -> list[dict[str, Any]]:
        return [dict(zip(self.table().columns, row, strict=True)) for row in self.rows]

    def table(self) -> Table:
        return Table("", ["texts", "held_out_writers", "auc", "built_in_auc"], self.rows)

    def summary(self) -> Sequence[str | Table]:
        columns = ["Texts", "Held-out writers", "AUC", "Built-in encoder"]
        is_better = sum(count * (own - built_in) for _, count, own, built_in in self.rows) > 0
        advice = (
            f"Use it with --encoder {self.path}."
            if is_better
            else "It does no better than the built-in one, so keep to that."
        )
        return [f"The encoder is in {self.path}. {advice}", Table("", columns, self.rows)]


def train_encoder(
    sources: Corpus | Mapping[str, Corpus],
    path: Place,
    adapt: bool = False,
    steps: int | None = None,
    seed: int = 0,
) -> EncoderScores:
    """Train an encoder on a population of writers, and write it to a file for the `encoder` options.

    Args:
        sources: A corpus with authors, or one for each kind of text by name. Names hold within a corpus.
            Rows whose column `split` is "test" are passed over.
        path: The file to write. It holds weights over hashed features and vectors of writers, and no text.
        adapt: Start from the built-in encoder, which is better with under some thousands of writers.
        steps: Batches of up to 512 writers to learn from; by default 300 to 1,500, by their number.
        seed: Decides the start and the batches.

    Returns:
        The AUC of one text against a writer's others, for the writers who were held out.

    Example:
        >>> stylome.train_encoder(stylome.read("posts.csv"), "site.encoder", adapt=True)
    """
    if not (
        (steps is None or (isinstance(steps, int) and steps > 0)) and isinstance(seed, int) and seed >= 0
    ):
        raise StylomeError(
            f"There are {steps!r} steps and the seed {seed!r}. Give whole numbers, such as 500 and 0."
        )
    named = {"texts": sources} if isinstance(sources, Corpus) else sources
    writers = [writer for name, corpus in named.items() for writer in writers_of(name, corpus)]
    encoder = train(writers, load_encoder() if adapt else None, steps, seed)
    encoder.save(path)
    held_out = defaultdict(list)
    for writer in writers:
        if writer.held_out and len(writer.texts) > 1:
            held_out[writer.kind].append(writer)
    rows = [
        (kind, len(own), _auc(encoder, own), _auc(load_encoder(), own))
        for kind, own in held_out.items()
        if len(own) >= _FEWEST_SCORED
    ]
    return EncoderScores(os.fspath(path), rows)


def _auc(encoder: Encoder, writers: Sequence[Writer]) -> float:
    earlier = ["\n\n".join(one.texts[: len(one.texts) // 2])[:_KNOWN_CHARACTERS] for one in writers]
    later = ["\n\n".join(one.texts[len(one.texts) // 2 :])[-_QUESTIONED_CHARACTERS:] for one in writers]
    known, questioned = (style_of(encoder.sums(analyse(texts))) for texts in (earlier, later))
    return auc((known @ questioned.T).ravel(), np.eye(len(writers), dtype=bool).ravel())
