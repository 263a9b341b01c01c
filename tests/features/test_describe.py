"""The feature table, `describe` and `compare`, through the API and the command line."""

import io
import json
import random
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import known_texts, text_by

import stylome
from stylome.corpus import Corpus
from stylome.tasks.describe.ranges import Population, Ranges

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
COMMAS = "punctuation: commas (per 1,000 words)"


def planted(each=8, words=400):
    """Three authors with one style, of whom Ann alone writes "whilst" and never "the"."""
    texts, _ = known_texts(["Everyone"], each=3 * each, words=words)
    texts[:each] = [re.sub(r"\bThe\b", "Whilst", re.sub(r"\bthe\b", "whilst", text)) for text in texts[:each]]
    return texts, [name for name in ("Ann", "Ben", "Cat") for _ in range(each)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "known").mkdir()
    for number, (text, author) in enumerate(zip(*planted(), strict=True)):
        (tmp_path / "known" / f"{author}_{number}.txt").write_text(text)
    return tmp_path / "known"


def test_the_table_has_nulls_where_a_text_gives_no_value(caplog):
    table = stylome.feature_table(["Um, dois, três, quatro.", ""])
    assert table[COMMAS].to_list() == [750, None]
    assert table["words: “,” (per 1,000 words)"].to_list() == [750, None]
    assert table["richness: different words in 50 words"].null_count() == 2
    assert not any(name.startswith(("morphology", "spelling")) for name in table.columns)
    assert "morphology" in caplog.text and "spelling" in caplog.text


def test_the_table_does_not_depend_on_order_or_on_blocks(monkeypatch):
    texts, _ = known_texts(["Ann", "Ben"], each=3)
    forwards = stylome.feature_table(texts)
    monkeypatch.setattr("stylome.tasks.describe.matrix._BLOCK_CHARACTERS", 3000)
    monkeypatch.setattr("stylome.tasks.describe.grams._PART", 700)
    assert stylome.feature_table(texts[::-1]).reverse().equals(forwards)


def test_the_transformer_works_in_a_pipeline():
    from sklearn.base import clone
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = clone(make_pipeline(stylome.FeatureTransformer(), StandardScaler(), RidgeClassifier()))
    pipeline.fit(*known_texts(["Ann", "Ben", "Cat"]))
    assert pipeline.predict([text_by("Ben", 100), text_by("Cat", 100), ""])[:2].tolist() == ["Ben", "Cat"]
    names = pipeline[:-1].get_feature_names_out().tolist()
    assert COMMAS in names and not any(name.startswith("typesetting") for name in names)
    assert pipeline[0].transform([]).shape == (0, len(names))


def test_features_command(cli, folder, tmp_path):
    (folder / "=Eve_1.txt").write_text("A short one, at last.")
    printed = pl.read_csv(io.StringIO(cli("features", folder).out))
    assert printed.filter(author="'=Eve")[COMMAS].item() == 200
    assert cli("features", folder, "--out", tmp_path / "table.parquet").code == 0
    assert pl.read_parquet(tmp_path / "table.parquet").shape == printed.shape
    assert len(cli("features", folder, "--format", "json").json) == 25
    assert ".csv or .parquet" in cli("features", folder, "--out", tmp_path / "table.txt").err


def test_features_never_overwrites_a_source(cli, tmp_path):
    (tmp_path / "posts.csv").write_text("author,text\nAnn,Some words here.\n")
    assert cli("features", tmp_path, "--out", tmp_path / "posts.csv").code == 2
    assert "Some words" in (tmp_path / "posts.csv").read_text()


@pytest.mark.parametrize("shape", ["texts", "one long text", "sentences"])
def test_describe_finds_a_planted_habit(shape):
    texts, authors = planted()
    if shape == "one long text":
        texts, authors = ["\n\n".join(texts[at : at + 8]) for at in (0, 8, 16)], authors[::8]
    elif shape == "sentences":
        pairs = [(part, name) for text, name in zip(texts, authors, strict=True) for part in text.split(". ")]
        texts, authors = zip(*pairs, strict=True)
    [ann] = stylome.describe(texts, authors, author="ann").authors
    habits = {habit.feature.name: habit for habit in ann.habits[:3]}
    assert habits["“whilst”"].more and habits["“whilst”"].examples[0].match.lower() == "whilst"
    assert habits["“the”"].sentence.startswith("Ann has no “the”")
    assert (ann.prefers[0].word, ann.avoids[0].word) == ("whilst", "the")


def test_describe_finds_next_to_nothing_in_authors_who_are_one():
    texts, _ = known_texts(["Everyone"], each=48)
    portraits = stylome.describe(texts, list("ABCDEF" * 8)).authors
    assert sum(len(one.habits) + len(one.prefers) + len(one.avoids) for one in portraits) <= 3


def test_describe_does_not_depend_on_order():
    texts, authors = planted()
    corpus = Corpus(list(map(str, range(len(texts)))), texts, authors)
    shuffled = corpus.select(random.Random(0).sample(range(len(texts)), len(texts)))
    assert stylome.describe(shuffled).data() == stylome.describe(corpus).data()


def test_hamilton_has_upon_and_madison_lacks_it(shared):
    papers = pl.read_parquet(shared / "corpora" / "federalist.parquet")
    first = {one.author: one.habits[0] for one in stylome.describe(papers["text"], papers["author"]).authors}
    found = [(first[name].feature.name, first[name].more) for name in ("Hamilton", "Madison")]
    assert found == [("“upon”", True), ("“upon”", False)]


def test_range_consistency_and_rarity_on_paper():
    matrix = np.array([[4.0], [5], [6], [1], [5], [np.nan]])
    population, own = Population(matrix), Ranges.of(matrix[:3])
    assert (own.low[0], own.median[0], own.high[0]) == pytest.approx((4.2, 5, 5.8))
    assert population.consistency(own)[0] == pytest.approx(1 - 1 / 5)
    contrast = population.contrast(slice(0, 3))
    assert (contrast.others[0], contrast.uncommon[0]) == pytest.approx((3, 2 * 4.5 / 6 - 1))


def test_describe_command(cli, folder):
    assert "Ann has a high rate of “whilst”" in cli("describe", folder).out
    [ben] = cli("describe", folder, "--author", "Ben", "--format", "json").json["authors"]
    commas = next(one for one in ben["features"] if one["feature"] == "commas")
    assert commas["low"] < commas["mean"] < commas["high"]
    assert "nobody to compare with" in cli("describe", folder / "Ann_0.txt").out
    run = cli("describe", folder, "--author", "Anne")
    assert run.code == 2 and "Ann" in run.err


def test_describe_groups_by_a_column():
    texts, authors = planted()
    corpus = Corpus(authors, texts, authors, {"school": [int(name == "Ann") for name in authors]})
    assert stylome.describe(corpus, by="School", author=1).authors[0].prefers[0].word == "whilst"


def test_similarity_is_one_less_the_mean_absolute_difference():
    comparison = stylome.compare("a, b, c d", "a; b, c d")
    [punctuation] = [one for one in comparison.families if one.family == "punctuation"]
    count = sum(feature.family == "punctuation" for feature in comparison.features)
    assert punctuation.similarity == pytest.approx(1 - (1 / 4 + 1 / 4) / count)
    assert punctuation.overlap == pytest.approx(1 / 3)
    assert {one.similarity for one in stylome.compare(text_by("Ann"), text_by("Ann")).families} == {1}


def test_compare_against_a_reference():
    texts, _ = planted()
    alike, apart = (stylome.compare(texts[0], other, texts[8:]) for other in (texts[1], texts[8]))
    assert "“the”" in [point.feature.name for point in alike.agree[:3]]
    assert {"“the”"} <= {point.feature.name for point in apart.differ[:3]}
    others = known_texts([f"Other {number}" for number in range(10)], each=2)[0]
    same, different = (stylome.compare(text_by("Ann"), text_by(name, 1), others) for name in ("Ann", "Ben"))
    ranks = [
        next(one.closer_than for one in own.families if one.family == "stop_words")
        for own in (same, different)
    ]
    assert ranks[0] == 1 > ranks[1]


def test_compare_command(cli, folder):
    a, b = folder / "Ann_0.txt", folder / "Ben_8.txt"
    assert "“whilst”" in [
        point["feature"] for point in cli("compare", a, b, "--format", "json").json["differ"]
    ]
    assert "Closer than" in cli("compare", a, b, "--reference", folder).out
    assert "Add texts" in cli("compare", a, b, "--reference", folder / "Cat_16.txt").err
    a.write_text("")
    run = cli("compare", a, b)
    assert run.code == 2 and "Ann_0.txt" in run.err


ODD = st.lists(st.sampled_from(["a", "Ž ", "b. ", "1", "!", "\n", "中", ":) ", " "]), max_size=12).map(
    "".join
)


@settings(max_examples=20)
@given(st.lists(ODD, min_size=2, max_size=6))
def test_odd_texts_give_a_result_or_a_clear_error(texts):
    assert stylome.feature_table(texts).height == len(texts)
    authors = [None, "A", "B", "A", "B", "A"][: len(texts)]
    for work in (lambda: stylome.describe(texts, authors), lambda: stylome.compare(*texts[:2])):
        try:
            result = work()
        except stylome.StylomeError as error:
            assert "no words" in str(error)
        else:
            assert json.loads(result.to_json()) and result.summary() and result.table().rows


def test_short_texts_are_compared_against_a_reference():
    comparison = stylome.compare("Come, if you can.", "I will not come.", planted()[0])
    assert comparison.words == (4, 4) and comparison.families[0].closer_than is not None


def test_features_writes_a_report_beside_its_table(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Some words here.")
    run = cli("features", tmp_path / "a.txt", "--report", tmp_path / "a.html")
    assert pl.read_csv(io.StringIO(run.out)).height == 1
    assert "punctuation" in (tmp_path / "a.html").read_text()


def test_a_rate_is_the_count_over_the_words():
    own = [text_by("Ann", seed, words) + " Whilst." * 4 for seed, words in enumerate([200] * 7 + [3000])]
    others, names = known_texts(["Ben", "Cat", "Dan"], 8)
    [ann] = stylome.describe(own + others, ["Ann"] * 8 + names, author="Ann").authors
    rates = [habit for habit in ann.habits if habit.feature.family == "stop_words"]
    words = re.findall("[a-z]+", " ".join(own).lower())
    for habit in rates:
        count = words.count(word := habit.feature.name.strip("“”"))
        assert (habit.count, habit.words) == (count, len(words))
        assert f"({count:,} in {len(words):,})" in habit.sentence
        assert habit.mean == pytest.approx(1000 * count / len(words))
        assert dict(ann.commonest).get(word, habit.mean) == pytest.approx(habit.mean)
    assert rates


def test_a_text_compared_with_itself_is_said_to_be_the_same(cli, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "letter.txt").write_text(text_by("Ann"))
    paths = [str(tmp_path / folder / "letter.txt") for folder in "ab"]
    data = cli("compare", *paths, "--format", "json", "--report", tmp_path / "report.html").json
    assert data["ids"] == paths and data["identical"]
    assert "least" not in (tmp_path / "report.html").read_text().partition("<h1>")[2].partition("</h1>")[0]


def test_examples_are_cut_between_words():
    texts = [text_by(name, 0, 900).replace(" the ", "\nthe\n") for name in ("Ann", "Ben")]
    result = stylome.compare(*texts)
    examples = [one for point in result.agree + result.differ for one in point.examples]
    quoted = " ".join(one.before + one.match + one.after for one in examples)
    assert "…" in quoted
    assert set(re.findall("[a-z]+", quoted.lower())) <= set(re.findall("[a-z]+", " ".join(texts).lower()))
