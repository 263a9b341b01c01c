"""Principal components of word frequencies, as stylo takes them with R's `prcomp`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome.corpus import Texts, as_corpus
from stylome.errors import StylomeError
from stylome.results import Table
from stylome.tasks.classic.distances import Metric
from stylome.tasks.classic.frequencies import Wordlist, frequency_table
from stylome.tasks.classic.ranges import shown
from stylome.tasks.classic.sampling import sampled
from stylome.tasks.headlined import Headlined
from stylome.tasks.labels import labels_of

MATRICES = ("correlation", "covariance")
MOST_COMPONENTS, MOST_CELLS = 10, 25_000_000
_SHOWN_COMPONENTS, _SHOWN_WORDS, _SHOWN_TEXTS = 5, 6, 30
_NEGLIGIBLE = 1e-12


@dataclass(repr=False)
class Components(Headlined):
    """The first principal components, up to ten.

    Attributes:
        scores: `(n_texts, n_components)`, prcomp's `x`.
        loadings: `(n_words, n_components)`, prcomp's `rotation`. Each column's largest is positive.
        explained: Each component's share of the whole variance.
    """

    ids: list[str]
    labels: list[str]
    authors: list[str | None]
    words: list[str]
    scores: np.ndarray
    loadings: np.ndarray
    explained: np.ndarray
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [f"PC{number}" for number in range(1, len(self.explained) + 1)]

    @property
    def headline(self) -> str:
        return (
            f"The first two components hold {self.explained[:2].sum():.1%} of the variance of "
            f"{len(self.words):,} words in {len(self.ids):,} texts."
        )

    def data(self) -> dict[str, Any]:
        return {
            "explained": dict(zip(self.names, self.explained.tolist(), strict=True)),
            **{
                name: [dict(zip(table.columns, row, strict=True)) for row in table.rows]
                for name, table in (("texts", self.table()), ("loadings", self.loadings_table()))
            },
            "settings": self.settings,
        }

    def table(self) -> Table:
        texts = zip(self.ids, self.authors, self.scores.tolist(), strict=True)
        return Table("", ["id", "author", *self.names], [(name, author, *own) for name, author, own in texts])

    def loadings_table(self) -> Table:
        rows = [(word, *own) for word, own in zip(self.words, self.loadings.tolist(), strict=True)]
        return Table("", ["word", *self.names], rows)

    def overview(self) -> Table:
        """Each component's variance, and the words at its two ends."""

        def end(loadings: np.ndarray) -> str:
            order = np.argsort(-loadings, kind="stable")[:_SHOWN_WORDS]
            return ", ".join(self.words[at] for at in order if loadings[at] > 0)

        parts = zip(self.names[:_SHOWN_COMPONENTS], self.explained, self.loadings.T, strict=False)
        rows = [(name, f"{share:.1%}", end(own), end(-own)) for name, share, own in parts]
        return Table("", ["Component", "Variance", "Highest loadings", "Lowest loadings"], rows)

    def summary(self) -> Sequence[str | Table]:
        rows = [(label, *own) for label, own in zip(self.labels, self.scores[:, :2].tolist(), strict=True)]
        title = f"The first {_SHOWN_TEXTS} texts" if len(rows) > _SHOWN_TEXTS else ""
        return [self.headline, self.overview(), Table(title, ["Text", "PC1", "PC2"], rows[:_SHOWN_TEXTS])]


def pca(
    texts: Texts,
    matrix: str = "correlation",
    *,
    words: int = 100,
    culling: float = 0,
    wordlist: Wordlist | None = None,
    tokens: str = "stylo",
    delete_pronouns: bool = False,
    sample: int | None = None,
    random_samples: int | None = None,
    sample_seed: int = 0,
) -> Components:
    """The principal components of the most frequent words.

    Args:
        texts: A list of texts or a Corpus, which may come from a frequency table.
        matrix: "correlation" (stylo's PCR) gives every word the same weight; "covariance" (PCV) lets the
            commonest weigh most.
        words, culling, wordlist, tokens, delete_pronouns: What is counted, as for `Delta`.
        sample, random_samples, sample_seed: Cut the texts first, as `stylome.sample` does.

    Returns:
        Each text's scores, each word's loadings, and the variance that each component explains.

    Example:
        >>> stylome.pca(stylome.read("known/"), words=200).explained
    """
    if matrix not in MATRICES:
        raise StylomeError(f"There is no PCA of the matrix {matrix!r}. Use correlation or covariance.")
    corpus = sampled(as_corpus(texts), sample, random_samples, sample_seed)[0]
    if len(corpus) < 3:
        raise StylomeError(
            f"PCA needs three texts, and got {len(corpus)}. Add some, or cut them with --sample."
        )
    table = frequency_table(corpus, words, culling, wordlist, tokens, delete_pronouns)
    if table.percentages.size > MOST_CELLS:
        raise StylomeError(
            f"{len(corpus):,} texts and {len(table.words):,} words are over PCA's limit of "
            f"{MOST_CELLS:,} cells. Use fewer words."
        )
    metric = Metric.of("burrows", table.percentages)
    centred = (table.percentages - metric.mean) * (
        metric.scale if matrix == "correlation" else metric.scale > 0
    )
    left, singular, right = np.linalg.svd(centred, full_matrices=False)
    variances = singular**2
    count = min(MOST_COMPONENTS, int((variances > _NEGLIGIBLE * variances[0]).sum()))
    if count < 2:
        raise StylomeError("The texts differ in too few words for two components. Add texts, or count more.")
    signs = np.sign(right[np.arange(count), np.abs(right[:count]).argmax(axis=1)])
    options = {"culling": culling, "tokens": tokens, "delete_pronouns": delete_pronouns, "sample": sample}
    drawn = {"random_samples": random_samples, "sample_seed": sample_seed} if random_samples else {}
    return Components(
        corpus.ids,
        labels_of(corpus),
        corpus.authors,
        table.words,
        left[:, :count] * singular[:count] * signs,
        right[:count].T * signs,
        variances[:count] / variances.sum(),
        {"matrix": matrix, "words": len(table.words), **options, **drawn}
        | ({} if wordlist is None else {"wordlist": shown(wordlist)[:200]}),
    )
