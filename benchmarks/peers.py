"""The baselines that Stylome is measured against."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

TOKEN = r"\w+|[^\w\s]"


def vectorizers(characters: tuple[int, int] = (2, 5), min_df: int = 2) -> FeatureUnion:
    shared = {"sublinear_tf": True, "min_df": min_df, "lowercase": False, "dtype": np.float32}
    return make_union(
        TfidfVectorizer(analyzer="char", ngram_range=characters, **shared),
        TfidfVectorizer(token_pattern=TOKEN, ngram_range=(1, 2), **shared),
    )


def svm() -> Pipeline:
    return make_pipeline(vectorizers(), LinearSVC())


def joined_by_author(texts: Sequence[str], authors: Sequence[str]) -> dict[str, str]:
    grouped = defaultdict(list)
    for text, author in zip(texts, authors, strict=True):
        grouped[author].append(text)
    return {author: "\n".join(own) for author, own in grouped.items()}


def counter(text: str) -> list[tuple[str, int]]:
    return Counter(re.findall(TOKEN, text.lower())).most_common(1000)


class Cosine:
    """One TF-IDF row an author; the nearest row is the answer."""

    def fit(self, texts: Sequence[str], authors: Sequence[str]) -> "Cosine":
        joined = joined_by_author(texts, authors)
        self.authors = np.array(list(joined))
        self.vectorizers = vectorizers((4, 4), min_df=1)
        self.transposed = self.vectorizers.fit_transform(list(joined.values())).T.tocsr()
        return self

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return self.authors[(self.vectorizers.transform(texts) @ self.transposed).toarray().argmax(axis=1)]
