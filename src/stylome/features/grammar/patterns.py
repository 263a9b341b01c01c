"""N-grams of tags: of word classes, of full morphological tags, and of relations."""

from abc import abstractmethod
from typing import Self

import numpy as np

from stylome.features.family import View
from stylome.features.grammar.tagged import Tagged, tags_in
from stylome.text.analysis import Analysis
from stylome.text.ngrams import ngram_keys
from stylome.text.symbols import Symbols
from stylome.text.tags import CLASSES, NOTHING, RELATIONS, Tags
from stylome.text.vocabulary import Vocabulary

_NAMED = 1000
_CLASS_NAMES, _RELATION_NAMES = list(CLASSES.values()), list(RELATIONS)


class Patterns(Tagged, View):
    labels: dict[int, str]

    @abstractmethod
    def ids(self, tags: Tags) -> np.ndarray:
        """A symbol for each word."""

    @abstractmethod
    def spelling(self, tags: Tags, word: int) -> str:
        pass

    def symbols(self, analysis: Analysis) -> Symbols:
        tags = tags_in(analysis)
        return Symbols(self.ids(tags).astype(np.uint32), tags.offsets, tags.starts, tags.ends)

    def fit(self, analysis: Analysis) -> Self:
        """Name the commonest patterns of each size now, since an example alone does not show its tags."""
        tags, ids = tags_in(analysis), self.symbols(analysis).ids
        self.labels = {}
        for size in range(self.shortest, self.longest + 1):
            seen, columns = Vocabulary.of(ngram_keys(ids, size))
            places = np.empty(len(seen), np.int64)
            places[columns] = np.arange(len(columns))
            for column in np.lexsort((seen.keys, -seen.counts))[:_NAMED].tolist():
                words = range(places[column], places[column] + size)
                self.labels[int(seen.keys[column])] = " + ".join(self.spelling(tags, word) for word in words)
        return self

    def label(self, key: int, example: str) -> str:
        return self.labels.get(int(key)) or f"the grammar of {super().label(key, example)}"


class ClassPatterns(Patterns):
    name = "class_patterns"
    title = "Sequences of word classes"
    shortest, longest = 2, 4

    def ids(self, tags: Tags) -> np.ndarray:
        return tags.classes

    def spelling(self, tags: Tags, word: int) -> str:
        return _CLASS_NAMES[tags.classes[word]]


class TagPatterns(Patterns):
    name = "tag_patterns"
    title = "Sequences of morphological tags"
    needs = ("features",)
    shortest, longest = 1, 2

    def ids(self, tags: Tags) -> np.ndarray:
        return tags.features + tags.classes

    def spelling(self, tags: Tags, word: int) -> str:
        name, code = _CLASS_NAMES[tags.classes[word]], int(tags.features[word])
        return name if code == NOTHING else f"{name} ({tags.names[code].replace('|', ' ')})"


class RelationPatterns(Patterns):
    name = "relation_patterns"
    title = "Sequences of syntactic relations"
    needs = ("trees",)
    shortest, longest = 1, 3

    def ids(self, tags: Tags) -> np.ndarray:
        return 2 * tags.relations + (tags.reaches > 0)

    def spelling(self, tags: Tags, word: int) -> str:
        """The arrow points to the head."""
        name, reach = _RELATION_NAMES[tags.relations[word]], tags.reaches[word]
        return f"{name}→" if reach > 0 else f"←{name}" if reach else name
