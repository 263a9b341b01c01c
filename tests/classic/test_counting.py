"""N-grams, pronouns, samples and ranges."""

import csv
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

import stylome
from stylome import StylomeError
from stylome.corpus import as_corpus, as_known
from stylome.tasks.classic.files import TABLE, WORDLIST, read_frequencies, write_stylo_files
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.ranges import parsed
from stylome.text.analysis import analyse

KNOWN = as_known(*known_texts(["Ann", "Ben", "Cat"], 4))
WORDS = st.lists(st.sampled_from(["a", "An", "bad", "Über"]), min_size=5, max_size=12)


@given(st.lists(WORDS, min_size=1, max_size=3), st.sampled_from("wc"), st.integers(1, 5))
def test_ngrams_are_those_of_make_ngrams(texts, kind, size):
    table = frequency_table(["", *(", ".join(words) + "!" for words in texts)], 1000, tokens=f"{kind}{size}")
    for words, row in zip(texts, table.percentages[1:], strict=True):
        units = [word.lower() for word in words] if kind == "w" else list(" ".join(words).lower())
        grams = Counter(" ".join(units[at : at + size]) for at in range(len(units) - size + 1))
        found = {word: value for word, value in zip(table.words, row, strict=True) if value}
        assert found == pytest.approx({gram: 100 * count / grams.total() for gram, count in grams.items()})


@pytest.mark.parametrize("tokens", ["w2", "c1", "c3"])
def test_a_table_or_list_of_ngrams_counts_texts_alike(tmp_path, tokens):
    table = frequency_table(KNOWN, 200, tokens=tokens)
    write_stylo_files(table, tmp_path)
    of_table = stylome.Delta().fit(read_frequencies(tmp_path / TABLE), KNOWN.authors)
    expected = stylome.Delta(tokens=tokens).fit(KNOWN).distances([text_by("Ann", 100)])
    assert of_table.distances([text_by("Ann", 100)]) == pytest.approx(expected)
    assert frequency_table(KNOWN, 200, wordlist=tmp_path / WORDLIST, tokens=tokens).words == table.words


def test_pronouns_go_before_the_cut_and_leave_the_other_frequencies(tmp_path):
    whole, without = (frequency_table(KNOWN, count, delete_pronouns=count == 60) for count in (80, 60))
    kept = [at for at, word in enumerate(whole.words) if word not in ("we", "you", "they")][:60]
    assert kept != list(range(60)) and without.words == [whole.words[at] for at in kept]
    assert np.array_equal(without.percentages, whole.percentages[:, kept])
    german = "Ich weiß nicht, was er mir sagen wollte, als wir mit seinem Bruder durch die Stadt gingen."
    assert {"ich", "seinem", "die"} & set(frequency_table([german], delete_pronouns=True).words) == {"die"}
    stylome.Delta(delete_pronouns=True).fit(KNOWN).save(tmp_path / "model")
    assert stylome.load(tmp_path / "model").delete_pronouns


def test_consecutive_samples_have_the_size_and_keep_their_work():
    texts = [text_by("Ann", 0, 350), text_by("Ben", 0, 60)]
    samples = stylome.sample(as_corpus(texts, ["Ann", "Ben"]), 100)
    assert samples.ids == ["1#1", "1#2", "1#3", "2#1"] and samples.authors == ["Ann"] * 3 + ["Ben"]
    assert analyse(samples).words.tolist() == [100, 100, 100, 60]
    assert " ".join(texts[0].split()).startswith(" ".join(" ".join(samples.texts[:3]).split()))
    assert len(set(samples.column("group"))) == 2


def test_random_samples_are_seeded_bags_without_replacement():
    text = " ".join(f"{one}{other}" for one in "abcdefghij" for other in "klmnopqrst")
    samples = stylome.sample([text], 60, random=3)
    assert [len(set(one.split()) & set(text.split())) for one in samples.texts] == [60] * 3
    assert len(set(samples.texts)) == 3
    assert stylome.sample([text_by("Ann"), text], 60, 3).texts[3:] == samples.texts
    assert stylome.sample([text], 60, 3, seed=1).texts != samples.texts


@pytest.mark.parametrize("random", [None, 2])
def test_attribution_answers_for_each_sample(random):
    model = stylome.ClassicAttributor("cosine", {"sample": 200, "random_samples": random}).fit(KNOWN)
    answers = model.attribute([text_by("Ben", 100)])
    assert [(one.id, one.ranking[0][0]) for one in answers] == [("1#1", "Ben"), ("1#2", "Ben")]


def test_ranges_give_each_settings_own_answer_and_their_mean(cli, tmp_path):
    KNOWN.table.write_csv(known := tmp_path / "known.csv")
    (letter := tmp_path / "letter.txt").write_text(text_by("Cat", 100))
    asked = ["attribute", known, letter, "--method", "burrows", "--closed", "--format", "json"]
    mean, *each = cli(*asked, "--words", "20-60:40", "--culling", "0-100:100").json
    assert each[3]["id"] == "letter.txt (60 words, culling 100%)" and len(each) == 4
    assert each[3]["ranking"] == cli(*asked, "--words", 60, "--culling", 100).json[0]["ranking"]
    own = [one["probability"] for answer in each for one in answer["ranking"] if one["author"] == "Cat"]
    assert mean["ranking"][0] == {"author": "Cat", "probability": pytest.approx(np.mean(own))}


def test_evaluation_has_a_row_for_each_setting_and_never_tests_a_text_on_itself():
    texts = [text_by(number, 0, 600) for number in range(12)]  # The labels have no habits in common.
    result = stylome.compare_methods(texts, list("ABC" * 4), ["cosine"], words=[30, 60], sample=200)
    rows = list(csv.DictReader(result.table().to_csv().splitlines()))
    assert sorted(row["words"] for row in rows) == ["30", "60"] and result.tested == 36
    assert max(float(row["accuracy"]) for row in rows) < 0.7


def test_the_csv_holds_both_methods_and_curves():
    result = stylome.compare_methods(KNOWN, methods=["eder"], folds=2, paper=True)
    method, *points = csv.DictReader(result.table().to_csv().splitlines())
    assert (method["method"], float(method["accuracy"])) == ("eder", result.methods[0].accuracy.value)
    assert len(points) == 300 and all(point["k"] and point["accuracy"] for point in points)


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: parsed("words", "500-100"), "500-100"),
        (lambda: parsed("culling", "some"), "0-60:20"),
        (lambda: stylome.ClassicAttributor("eder", {"words": range(1, 10**9)}), "settings"),
        (lambda: stylome.pca(KNOWN, words=[10, 20]), "not a range"),
        (lambda: stylome.pca(KNOWN, random_samples=2), "need a size"),
        (lambda: stylome.sample(KNOWN, 0), "size of a sample is 0"),
        (lambda: stylome.sample(KNOWN, 100, 10**6), "limit"),
        (lambda: stylome.pca(stylome.sample(KNOWN, 100, 2), tokens="w2"), "bag of words"),
        (lambda: stylome.compare_methods(stylome.sample(KNOWN, 100, 2), None, "default"), "bag of words"),
        (lambda: frequency_table(KNOWN, tokens="c0"), "c3"),
        (lambda: frequency_table(KNOWN, tokens="c3", delete_pronouns=True), "single words"),
        (lambda: frequency_table(["Ήταν μια φορά ένας βασιλιάς σε μια χώρα"], delete_pronouns=True), "is el"),
    ],
)
def test_bad_requests_are_explained(work, cause):
    with pytest.raises(StylomeError, match=cause):
        work()
