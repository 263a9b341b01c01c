"""What a feature family is. Subclass `Measures` for named numbers, or `View` for n-grams."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self, get_origin, get_type_hints

import numpy as np

from stylome.features.scaling import Scaling, TfIdf, ZScores
from stylome.saving import State
from stylome.text.analysis import Analysis
from stylome.text.ngrams import count_ngrams, ngram_keys
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

Span = tuple[int, int]

_LONGEST_NGRAM = 64


class Family(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    # It follows the subject matter, so a decision on style alone leaves it out.
    topical: ClassVar[bool] = False
    # It describes the file as much as the writer, so decisions use it only when asked.
    of_file: ClassVar[bool] = False

    def missing(self, analysis: Analysis) -> str | None:
        """Why these texts cannot be measured, such as the lack of a tagger."""
        return None

    def fit(self, analysis: Analysis) -> Self:
        """Learn what the family takes from a corpus, such as its commonest words."""
        return self

    @abstractmethod
    def count(self, analysis: Analysis) -> Rows:
        """A row for each text, keyed by feature."""

    @abstractmethod
    def scaling(self) -> Scaling:
        """A new scaling that suits those rows."""

    @abstractmethod
    def label(self, key: int, example: str) -> str:
        """A feature's name for a linguist. `example` is the text at one of its places, if it has any."""

    def places(self, analysis: Analysis, text: int, key: int) -> list[Span]:
        """Where a feature shows in `analysis.texts[text]`, if it shows anywhere in particular."""
        return []

    def n_features(self) -> int | None:
        """How many features every row has, once fitted. None where rows are sparse."""
        return None

    def state(self) -> dict[str, Any]:
        """For a model file: the family's name, and its attributes but those with a leading underscore."""
        attributes = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        keys = {
            name: attributes.pop(name).keys
            for name in list(attributes)
            if isinstance(attributes[name], Vocabulary)
        }
        return {"name": self.name, "attributes": attributes, "vocabularies": keys}

    def restore(self, state: State) -> None:
        """Take those back. Each attribute that the class annotates must be there, and of that type."""
        hints = get_type_hints(type(self))
        attributes, vocabularies = state.part("attributes"), state.part("vocabularies")
        values = {name: attributes.get(name, hints.get(name, Any)) for name in attributes}
        for name in vocabularies:
            vocabularies.require(hints.get(name, Vocabulary) is Vocabulary, name)
            values[name] = Vocabulary.restored(vocabularies, name)
        for name in values:
            is_fixed = get_origin(hints.get(name)) is ClassVar or callable(getattr(self, name, None))
            attributes.require(name in vars(self) or not (is_fixed or name.startswith("_")), name)
        vars(self).update(values)
        for name in hints:
            attributes.require(name.startswith("_") or hasattr(self, name), name)


class Measures(Family):
    """A fixed list of named numbers. A feature's key is its place in `names`."""

    names: Sequence[str]

    @abstractmethod
    def measure(self, analysis: Analysis) -> np.ndarray:
        """A row for each text and a column for each name; NaN where a text gives no value."""

    def count(self, analysis: Analysis) -> Rows:
        return Rows.from_dense(self.measure(analysis))

    def scaling(self) -> Scaling:
        return ZScores()

    def label(self, key: int, example: str) -> str:
        return self.names[key]

    def n_features(self) -> int:
        return len(self.names)


class View(Family):
    """The n-grams of one way of reading a text. A feature's key is its hash."""

    shortest: int
    longest: int

    @abstractmethod
    def symbols(self, analysis: Analysis) -> Symbols:
        pass

    def count(self, analysis: Analysis) -> Rows:
        return count_ngrams(self.symbols(analysis), self.shortest, self.longest)

    def scaling(self) -> Scaling:
        return TfIdf()

    def label(self, key: int, example: str) -> str:
        return f"“{example}”".replace("\n", "¶")

    def restore(self, state: State) -> None:
        super().restore(state)
        state.require(1 <= self.shortest <= self.longest <= _LONGEST_NGRAM, "attributes/longest")

    def occurrences(self, analysis: Analysis, text: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The key, start and end of every n-gram in one text."""
        symbols = self.symbols(analysis if len(analysis) == 1 else analysis.alone(text))
        keys, starts, ends = map(np.concatenate, zip(*self._by_size(symbols), strict=True))
        return keys, starts, ends

    def _by_size(self, symbols: Symbols) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        for size in range(self.shortest, self.longest + 1):
            keys = ngram_keys(symbols.ids, size)
            yield keys, *symbols.spans(np.arange(len(keys)), size)

    def places(self, analysis: Analysis, text: int, key: int) -> list[Span]:
        keys, starts, ends = self.occurrences(analysis, text)
        return list(zip(starts[keys == key].tolist(), ends[keys == key].tolist(), strict=True))
