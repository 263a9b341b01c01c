from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from stylome.tasks.cluster import layout
from stylome.tasks.cluster.merges import Merges
from stylome.tasks.cluster.tree import Tree, consensus

points = st.builds(
    lambda seed, size: np.random.default_rng(seed).normal(size=(size, 2)),
    st.integers(0, 10**6),
    st.integers(2, 14),
)


def merges_of(*pairs):
    return Merges(np.array(pairs), np.arange(1.0, len(pairs) + 1))


@given(points)
def test_merges_agree_with_scipy(points):
    distances = squareform(pdist(points))
    merges = Merges.of(distances)
    expected = squareform(cophenet(linkage(points, "average")))
    assert merges.means(distances) == pytest.approx(merges.heights)
    assert merges.spread(merges.heights) == pytest.approx(expected, rel=1e-5)
    for one, other in zip(*np.triu_indices(len(points), 1), strict=True):
        assert merges.heights[merges.joining(one, other)] == pytest.approx(expected[one, other])


@pytest.mark.parametrize("levels", [1, 3, 10**6])
def test_each_merge_is_of_the_nearest_clusters_even_among_ties(levels):
    distances = squareform(np.random.default_rng(0).integers(1, 1 + levels, 60 * 59 // 2) / np.float32(7))
    merges, clusters = Merges.of(distances.astype(np.float32)), {text: [text] for text in range(60)}
    for node, (pair, height) in enumerate(zip(merges.pairs.tolist(), merges.heights, strict=True), 60):
        means = {
            (one, other): distances[np.ix_(clusters[one], clusters[other])].mean()
            for one, other in combinations(clusters, 2)
        }
        assert [means[*pair], height] == pytest.approx([min(means.values())] * 2, rel=1e-5)
        clusters[node] = clusters.pop(pair[0]) + clusters.pop(pair[1])


@given(points, st.data())
def test_a_cut_gives_that_many_groups(points, data):
    merges, count = Merges.of(squareform(pdist(points))), data.draw(st.integers(1, len(points)))
    assert sorted(set(merges.labels(merges.cut(count)))) == list(range(count))


def test_the_best_cut_accepts_a_poor_merge_for_the_sake_of_a_good_one():
    merges = merges_of((0, 1), (2, 4), (3, 5))
    assert sorted(merges.best_cut(np.array([-1.0, 3.0, -1.0]))) == [3, 5]
    assert sorted(merges.best_cut(np.array([-1.0, 0.5, -1.0]))) == [0, 1, 2, 3]


def test_ward_works_on_unsquared_distances():
    distances = np.array([[0, 1, 4], [1, 0, 7], [4, 7, 0.0]])
    assert Merges.by_ward(distances).heights == pytest.approx([1, (2 * 4 + 2 * 7 - 1) / 3])


def test_newick_quotes_what_would_be_misread():
    tree = Tree.of(["a", "O'Hara (1)", "x_y"], merges_of((0, 1), (2, 3)), np.array([0.9, 0.1]))
    assert tree.newick() == "('x_y':2,(a:1,'O''Hara (1)':1)0.90:1)0.10;"
    assert tree.order() == [2, 0, 1]


def test_a_deep_tree_needs_no_recursion():
    merges = merges_of((0, 1), *((text, 2998 + text) for text in range(2, 3000)))
    tree = Tree.of(list(map(str, range(3000))), merges, np.zeros(2999))
    assert tree.newick().count("(") == 2999
    assert sorted(tree.order()) == list(range(3000))


def test_consensus_keeps_the_branches_of_a_majority():
    trees = [
        merges_of((0, 1), (2, 3), (4, 5)),
        merges_of((0, 1), (2, 4), (3, 5)),
        merges_of((1, 2), (0, 3), (4, 5)),
    ]
    assert consensus(list("abcd"), trees).newick() == "(c:2,d:2,(a:1,b:1)0.67:1)1.00;"
    assert consensus(list("abcd"), trees[1:]).newick() == "(a:1,b:1,c:1,d:1)1.00;"


@given(points)
def test_the_map_of_points_in_a_plane_keeps_their_distances(points):
    assert pdist(layout.map_of(squareform(pdist(points)))) == pytest.approx(pdist(points), abs=1e-5)


def test_landmarks_place_the_other_points():
    points = np.random.default_rng(0).normal(size=(1100, 2))
    assert np.allclose(pdist(layout.map_of(squareform(pdist(points)))), pdist(points), atol=1e-5)
