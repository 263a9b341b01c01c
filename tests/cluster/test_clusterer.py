import csv
import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from writers import known_texts, text_by

import stylome
from stylome.engine.sampling import Samples
from stylome.engine.scoring import collection
from stylome.features import catalogue
from stylome.features.choice import FeatureChoice
from stylome.features.family import Measures
from stylome.features.index import Index
from stylome.tasks.cluster import clusterer, selection
from stylome.tasks.paragraphs import paragraphs_of
from stylome.text.analysis import analyse

TEXTS, AUTHORS = known_texts(["Ann", "Ben", "Eve", "Fay", "Gus"], each=4)


def partition(labels, names=None):
    names = names or range(len(labels))
    return {
        frozenset(name for name, own in zip(names, labels, strict=True) if own == label) for label in labels
    }


@pytest.fixture(scope="module")
def result():
    return stylome.Clusterer().cluster(TEXTS)


def test_finds_the_authors_and_their_number(result):
    assert partition(result.groups) == partition(AUTHORS)
    assert min(result.confidence) > 0.6
    assert all(AUTHORS[int(link.first) - 1] == AUTHORS[int(link.second) - 1] for link in result.links[:20])
    assert result.points.shape == (20, 2)


def test_strangers_stand_alone():
    labels = stylome.Clusterer().fit_predict([text_by(f"writer {number}") for number in range(30)])
    assert len(set(labels)) >= 24


def test_one_bloggers_posts_often_make_one_group(shared):
    posts = pl.read_parquet(shared / "population" / "blogs_prolific.parquet").filter(split="test")
    writers = [own["text"][:8].to_list() for own in posts.partition_by("author")[:40] if len(own) >= 8][:20]
    assert sum(len(set(stylome.Clusterer().fit_predict(own))) == 1 for own in writers) >= 5
    assert all(len(set(stylome.Clusterer().fit_predict(own))) > 4 for own in zip(*writers[:8], strict=True))


def test_the_order_of_the_texts_changes_nothing(result):
    shuffled = random.Random(0).sample(TEXTS, len(TEXTS))
    again = stylome.Clusterer().cluster(shuffled)
    assert partition(again.groups, shuffled) == partition(result.groups, TEXTS)
    assert [link.probability for link in again.links] == [link.probability for link in result.links]


@pytest.mark.parametrize(
    "options", [{"authors": 5}, {"distance": "burrows", "authors": 5}, {"style_only": True, "authors": 5}]
)
def test_options(options):
    assert partition(stylome.Clusterer(**options).fit_predict(TEXTS)) == partition(AUTHORS)


def test_the_number_of_authors_is_obeyed():
    assert len(set(stylome.Clusterer(authors=3).fit_predict(TEXTS))) == 3


def test_copies_follow_their_source_and_empty_texts_stand_alone():
    found = stylome.Clusterer().cluster(["", *TEXTS, TEXTS[0].replace("\n", "\r\n"), "🙂", TEXTS[5][:900]])
    assert partition(found.groups) == partition(["nobody", *AUTHORS, "Ann", "no one", "Ben"])
    assert "Left alone" in found.cautions[1]
    assert sorted(found.tree.order()) == list(range(24))
    assert found.distances[1, 21] == 0


def test_a_pasted_passage_links_nobody():
    quiz = text_by("Quiz", words=900)
    texts = [f"{text}\n\n{quiz}" if row in (0, 4, 8) else text for row, text in enumerate(TEXTS)]
    assert len(set(stylome.Clusterer().fit_predict(texts)[[0, 4, 8]])) == 3


@pytest.mark.parametrize("options", [{}, {"words": [10, 20]}])
@pytest.mark.parametrize(
    "texts", [TEXTS[:1], TEXTS[3:5], ["", "a b"], TEXTS[:1] * 3, ["1 2 3 4 5 a", "6 7 8 9 0 b"]]
)
def test_tiny_collections(texts, options):
    found = stylome.Clusterer(**options).cluster(texts)
    assert len(found.groups) == len(found.data()["texts"]) == len(texts)
    assert found.to_json() and found.summary()


def test_the_route_for_large_collections(monkeypatch):
    monkeypatch.setattr(collection, "_MOST_WHITENED", 15)
    monkeypatch.setattr(collection, "_SAMPLE", 15)
    monkeypatch.setattr(selection, "MOST_TOKENS", 8000)
    found = stylome.Clusterer(authors=5).cluster(TEXTS)
    assert partition(found.groups) == partition(AUTHORS)
    assert "only the first" in found.cautions[0]


def test_one_product_of_all_families_is_the_sum_of_their_cosines(monkeypatch):
    monkeypatch.setattr(collection, "_MOST_WHITENED", 15)
    monkeypatch.setattr(collection, "_SAMPLE", len(TEXTS))
    monkeypatch.setattr(collection, "_LEAST_WEIGHT", 0)
    large = collection.Collection(Samples.of(analyse(TEXTS)), FeatureChoice().families())
    cosines = [Index(large._vectors[family.name]).gram() for family in large.sources]
    cosines = np.array([collection.in_spreads(collection.centred(own)) for own in cosines])
    expected = np.tensordot([large.weights, large.weights * ~large.is_topical], cosines, 1)
    assert np.allclose(large.likeness(), expected, atol=1e-3)


def test_an_appended_family_counts(monkeypatch, result):
    class Zeds(Measures):
        name, title, names = "zeds", "Zeds", ("w", "z")

        def measure(self, analysis):
            return np.array([[text.count("w"), text.count("b")] for text in analysis.texts], float)

    monkeypatch.setattr(catalogue, "FAMILIES", [*catalogue.FAMILIES, Zeds])
    assert not np.allclose(stylome.Clusterer().cluster(TEXTS).distances, result.distances)


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, [], "no texts"),
        ({}, "one text", "list of texts"),
        ({}, ["a"] * (clusterer.MOST_TEXTS + 1), "limit is 20,000"),
        ({"words": 100}, ["a"] * 5001, "5,000 with a Delta"),
        ({"authors": 0}, TEXTS, "number of authors"),
        ({"authors": 21}, TEXTS, "from 1 to 20"),
        ({"distance": "taxi"}, TEXTS, "no distance"),
        ({"words": "many"}, TEXTS, "word counts"),
        ({"paragraphs": True}, TEXTS, "one document"),
    ],
)
def test_bad_input(options, texts, message):
    with pytest.raises(stylome.StylomeError, match=message):
        stylome.Clusterer(**options).fit(texts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\r\n\r\n\r\nTwo.", ["One.", "Two."]),
        ("One.\nTwo.", ["One.", "Two."]),
        ("A line\nof verse\n \nAnd\nmore", ["A line\nof verse", "And\nmore"]),
        (f"Title\n\n{'word ' * 40}end.\nNext.", ["Title", "word " * 40 + "end.", "Next."]),
        (" ", []),
    ],
)
def test_paragraphs(text, expected):
    assert paragraphs_of(text) == expected


def test_command_groups_paragraphs(cli, tmp_path):
    (path := tmp_path / "essay.txt").write_text("\n\n".join(text.replace("\n\n", " ") for text in TEXTS))
    groups = cli("cluster", path, "--paragraphs", "--format", "json").json["groups"]
    assert Counter(len(group["texts"]) for group in groups) == {4: 5}
    assert groups[0]["texts"] == ["¶1", "¶2", "¶3", "¶4"]
    assert "fall into 5 groups" in cli("cluster", path, "--paragraphs").out
    assert cli("cluster", path, "--words", "300-100").code == 2


@pytest.mark.parametrize(
    ("words", "name"), [("100", "edges_100.csv"), ("100-300", "edges_consensus_100-300.csv")]
)
def test_edges_are_stylos(cli, shared, tmp_path, words, name):
    files = ["--edges", tmp_path / "edges.csv", "--newick", tmp_path / "tree.nwk"]
    assert cli("cluster", shared / "stylo/corpus", "--distance", "delta", "--words", words, *files).code == 0
    ours, theirs = (csv.reader(path.read_text().splitlines()) for path in (files[1], shared / "stylo" / name))
    assert list(ours) == list(theirs)
    assert files[3].read_text().count("_fed") == 12


@pytest.mark.parametrize("authors", [None, 3])
def test_a_consensus_tree_leaves_the_groups_as_they_were(authors):
    plain = stylome.Clusterer(authors).cluster(TEXTS)
    asked = stylome.Clusterer(authors, words=[2, 3, 4], culling=[0, 50]).cluster(TEXTS)
    assert (asked.groups, asked.confidence) == (plain.groups, plain.confidence)
    assert asked.consensus and asked.tree.newick() != plain.tree.newick()


def test_only_copies_join_at_no_distance():
    heights = [fork.height for fork in stylome.Clusterer().cluster([*TEXTS, TEXTS[0]]).tree.forks]
    assert heights.count(0) == 1


def test_the_terminal_shows_stated_authors_and_one_form_of_label(tmp_path, cli):
    rows = [(name, text_by(name, seed)) for name in ("Ann", "Ben") for seed in range(4)]
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("account", "text"), *rows, ("Cat", "Hello.")])
    out = cli("cluster", tmp_path / "posts.csv").out
    assert "Ann (4)" in out and "posts.csv:" not in out
    assert out.count("Cat_posts:10") == 2  # In a caution, and in its group.
