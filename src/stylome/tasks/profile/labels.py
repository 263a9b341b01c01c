"""The labels and groups of a corpus, as people type them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from stylome.corpus import Corpus, as_corpus, one_column
from stylome.errors import StylomeError
from stylome.learn.splits import joined_groups, numbered


def values_of(corpus: Corpus, given: str | Iterable[Any]) -> list[Any]:
    """A column by its name, or one value for each text. None where there is no value."""
    return as_corpus(corpus, corpus.column(given) if isinstance(given, str) else given).authors


def key_of(label: Any) -> str:
    """The same for Female and female, and for 1, 1.0 and "1"."""
    return str(label).casefold().removesuffix(".0")


def one_spelling(labels: list[Any]) -> list[Any]:
    """Each label in its commonest spelling."""
    counts = Counter(label for label in labels if label is not None)
    usual = {key_of(label): label for label in sorted(counts, key=lambda label: (counts[label], str(label)))}
    return [None if label is None else usual[key_of(label)] for label in labels]


def groups_of(corpus: Corpus, labels: list[Any], given: str | Iterable[Any] | None) -> np.ndarray:
    """The given groups, or else whatever shares an author, a group or a work."""
    if given is None:
        columns = [corpus.columns.get(name, []) for name in ("group", "work")]
        # Folders named for the labels are read as authors.
        if list(map(key_of, corpus.authors)) != list(map(key_of, labels)):
            columns.append(corpus.authors)
    else:
        columns = [corpus.column(given) if isinstance(given, str) else list(one_column(given, "groups"))]
        if len(columns[0]) != len(corpus):
            raise StylomeError(
                f"There are {len(corpus)} texts but {len(columns[0])} groups. Give one a text."
            )
    return joined_groups(np.arange(len(corpus)), *(numbered(column) for column in columns if column))
