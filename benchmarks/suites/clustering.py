"""Clustering.

B-cubed F, the mean over a corpus's problems, in one configuration and without the number of authors. The
built-in weights and calibrations never saw PAN's sets, and for the novels they were fitted without books; in
brackets are the shipped ones, which saw two of each novelist's three works.
Delta's figure is its best over word counts from 100 to 3,000, told the number of authors. On blog posts
the baseline is the scikit-learn cosine vectorizers with average linkage, also told the number of authors.
"""

import csv
from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics.pairwise import cosine_distances

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure, b_cubed, speed, timed
from benchmarks.problems import unseen
from stylome.tasks.classic.distances import distance_matrix
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.cluster.merges import Merges

CORPORA = ("clusters_short", "clusters_long", "novels_en", "novels_de")
POSTS = 10_000


def measure(corpora: Corpora) -> Iterator[Figure]:
    for name in CORPORA:
        table = corpora.table(name).sample(fraction=1, shuffle=True, seed=0)
        parts = table.partition_by("problem") if "problem" in table.columns else [table]
        problems = [(part["text"].to_list(), part["author"].to_list()) for part in parts]
        with unseen(name):
            ours = np.mean(
                [b_cubed(authors, stylome.Clusterer().fit_predict(texts)) for texts, authors in problems]
            )
        shipped = (
            ""
            if len(parts) > 1
            else f" ({b_cubed(problems[0][1], stylome.Clusterer().fit_predict(problems[0][0])):.3f})"
        )
        alone = np.mean([b_cubed(authors, np.arange(len(authors))) for _, authors in problems])
        baseline = (
            f"all singletons {alone:.3f}"
            if len(parts) > 1
            else f"cosine Delta, Ward {_delta(*problems[0]):.3f}"
        )
        yield Figure(f"{name}, B-cubed F", f"{ours:.3f}{shipped}", baseline)
    yield from _edge_lists(corpora)
    yield from _posts(corpora.table("blogs").filter(split="train").head(POSTS))


def _delta(texts: list[str], authors: list[str]) -> float:
    percentages = frequency_table(texts, 3000).percentages
    trees = (
        Merges.by_ward(distance_matrix(percentages[:, :words], "cosine"))
        for words in (100, 300, 1000, 2000, 3000)
    )
    return max(b_cubed(authors, tree.labels(tree.cut(len(set(authors))))) for tree in trees)


def _edge_lists(corpora: Corpora) -> Iterator[Figure]:
    folder = corpora.folder.parent / "stylo"
    for name, words in {"edges_100.csv": 100, "edges_consensus_100-300.csv": [100, 200, 300]}.items():
        ours = (
            stylome.Clusterer(distance="burrows", words=words)
            .cluster(stylome.read(folder / "corpus"))
            .edge_list()
        )
        found = {tuple(map(str, row)) for row in ours.rows}
        theirs = set(map(tuple, list(csv.reader((folder / name).read_text().splitlines()))[1:]))
        same = f"{len(found & theirs)} of {len(found)} the same"
        yield Figure(f"Edges and weights, {name}", same, f"stylo {len(theirs)}")


def _posts(table: pl.DataFrame) -> Iterator[Figure]:
    table = table.sample(fraction=1, shuffle=True, seed=0)
    texts, authors = table["text"].to_list(), table["author"].to_list()

    def baseline() -> np.ndarray:
        distances = cosine_distances(peers.vectorizers((4, 4)).fit_transform(texts))
        return AgglomerativeClustering(
            len(set(authors)), metric="precomputed", linkage="average"
        ).fit_predict(distances)

    ours, groups = timed(lambda: stylome.Clusterer().fit_predict(texts))
    theirs, their_groups = timed(baseline)
    yield speed(f"{POSTS:,} blog posts, time", ours, "scikit-learn", theirs)
    scores = f"{b_cubed(authors, groups):.3f}", f"scikit-learn {b_cubed(authors, their_groups):.3f}"
    yield Figure(f"{POSTS:,} blog posts, B-cubed F", *scores)
