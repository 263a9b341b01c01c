import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from writers import known_texts

from stylome import Corpus, Delta, StylomeError
from stylome.tasks.classic.distances import distance_matrix
from stylome.tasks.classic.files import (
    TABLE,
    WORDLIST,
    is_frequency_table,
    read_frequencies,
    read_wordlist,
    write_stylo_files,
)
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.methods import classic_method

AWKWARD = [
    'He said "#1" \\ isn\'t so, =SUM(A1)\tor <b>so</b>.\nÁno; ΛΟΓΟΣ λόγος.',
    "So he said, 中文 #2 'no'.",
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't, WE'RE o'clock 'tis", "clock don^t o tis we^re"),
        ("well-known--so - x2y", "so well-known x y"),
        ("Žlutý ku\u030an\u030c", "kůň žlutý"),
        ("Привет, हिन्दी 中文", "привет हिन्दी 中 文"),
    ],
)
def test_stylos_words(text, words):
    assert frequency_table([text]).words == words.split()


def test_the_papers_tokens_are_spelt_out():
    text = ["One two three, four."]
    assert frequency_table(text, tokens="words").words == [",", ".", "four", "one", "three", "two"]
    made_up = [word for word in frequency_table(text, tokens="stylometric").words if word[0] == "<"]
    assert made_up == ["<clause:0>", "<clause:3>", "<sentence:2>"]
    grams = frequency_table(["ab cd", "abc", "", "wxyz"], tokens="4grams")
    assert grams.words == ["ab␣c", "b␣cd", "wxyz"]
    assert grams.percentages.tolist() == [[50, 50, 0], [0, 0, 0], [0, 0, 0], [0, 0, 100]]


def test_culling_comes_before_the_cut():
    texts = ["a a a a b c", "b c d", "b d"]
    assert frequency_table(texts, words=2).words == ["a", "b"]
    assert frequency_table(texts, words=2, culling=60).words == ["b", "c"]
    assert frequency_table(texts, culling=100).words == ["b"]


def test_a_word_list_sets_the_order_and_loses_what_no_text_has(tmp_path):
    path = tmp_path / WORDLIST
    path.write_text("# comment\r\n\r\nC\r\n#b\r\nabsent\r\ndon't \r\nc\r\n", encoding="utf-16")
    table = frequency_table(["don't b b c", "c"], wordlist=path)
    assert (table.words, table.percentages.tolist()) == (["c", "don^t"], [[25, 25], [100, 0]])
    assert frequency_table(["don't b b c", "c"], wordlist=path, culling=100).words == ["c"]


@pytest.mark.parametrize("tokens", ["stylo", "words", "stylometric", "4grams"])
def test_files_come_back_as_written(tmp_path, tokens):
    corpus = Corpus(['Ann_"a" b', "Ben_c"], AWKWARD, [None, None])
    table = frequency_table(corpus, 1000, tokens=tokens)
    write_stylo_files(table, tmp_path / "new")
    tabled = read_frequencies(tmp_path / "new" / TABLE)
    assert (tabled.ids, tabled.authors) == (corpus.ids, ["Ann", "Ben"])
    assert read_wordlist(tmp_path / "new" / WORDLIST) == table.words
    listed = frequency_table(corpus, 1000, wordlist=tmp_path / "new" / WORDLIST, tokens=tokens)
    for again in (frequency_table(tabled, 1000), listed):
        assert again.words == table.words
        assert np.array_equal(again.percentages, table.percentages)


def test_tables_and_texts_mix_in_a_delta(tmp_path):
    texts, authors = known_texts(["Ann", "Ben"], 3)
    corpus = Corpus([f"{author}_{at}" for at, author in enumerate(authors)], texts, authors)
    write_stylo_files(frequency_table(corpus, 60), tmp_path)
    tabled = read_frequencies(tmp_path / TABLE)
    expected = Delta(words=50).fit(corpus).distances(corpus)
    for known, questioned in ((tabled, tabled), (tabled, corpus), (corpus, tabled)):
        assert np.allclose(Delta(words=50).fit(known).distances(questioned), expected)
    with pytest.raises(StylomeError, match="no row for"):
        Delta(words=80).fit(corpus).predict(tabled)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no rows"), ('"a" "b"\n"the" 1\n', "1 values for 2"), ('"a"\n"the" NA\n', "no frequency")],
)
def test_a_bad_table_is_explained(tmp_path, content, cause):
    (tmp_path / TABLE).write_text(content)
    with pytest.raises(StylomeError, match=cause):
        read_frequencies(tmp_path / TABLE)


@given(arrays(int, (5, 4), elements=st.integers(0, 9)))
def test_distances_follow_their_formulas(counts):
    table = np.column_stack([counts, np.arange(1, 6) ** 2]) / 7
    varied = np.ptp(table, axis=0) > 0
    z = np.where(varied, table - table.mean(axis=0), 0) / np.where(varied, table.std(axis=0, ddof=1), 1)
    expected = {
        "burrows": cdist(z, z, "cityblock") / 5,
        "eder": cdist(z, z, "cityblock", w=np.array([6, 5, 4, 3, 2]) / 5),
        "argamon": cdist(z, z) / 5,
        "cosine": cdist(z, z, "cosine"),
        "minmax": cdist(table, table, lambda a, b: 1 - np.minimum(a, b).sum() / np.maximum(a, b).sum()),
    }
    for name, distances in expected.items():
        assert np.allclose(distance_matrix(table, name), distances, atol=1e-9), name


def saved_table(folder, tokens):
    texts, authors = known_texts(["Ann", "Ben", "Cat"], 3)
    corpus = Corpus([f"{author}_{at}" for at, author in enumerate(authors)], texts, authors)
    write_stylo_files(frequency_table(corpus, 100_000, tokens=tokens), folder)
    return corpus, read_frequencies(folder / TABLE)


@pytest.mark.parametrize("tokens", ["stylo", "words", "stylometric", "4grams"])
@pytest.mark.parametrize("method", ["burrows", "bayes"])
def test_texts_are_counted_as_the_known_table_was(tmp_path, method, tokens):
    corpus, tabled = saved_table(tmp_path, tokens)
    model = classic_method(method).fit(tabled)
    assert np.allclose(model.decision_function(corpus), model.decision_function(tabled))


def test_counts_of_different_tokens_are_not_compared(tmp_path):
    corpus, tabled = saved_table(tmp_path, "stylo")
    with pytest.raises(StylomeError, match="counts stylo tokens"):
        classic_method("bayes").fit(corpus).predict(tabled)
    (tmp_path / TABLE).write_text('"Ann_1" "Ben_1"\n"of the" 1 2\n"in a way" 2 1\n')
    model = Delta().fit(pairs := read_frequencies(tmp_path / TABLE))
    assert model.predict(pairs).tolist() == ["Ann", "Ben"]
    with pytest.raises(StylomeError, match="n-grams"):
        model.predict(corpus)


@pytest.mark.parametrize(
    ("content", "is_table"),
    [("\tAnn_1\tBen_1\r\nthe\t1.5\t2\r\n", True), ("id\ttext\n1\t2\n", False), ("Letters\nPage 1\n", False)],
)
def test_a_table_is_known_after_a_spreadsheet_has_saved_it(tmp_path, content, is_table):
    (tmp_path / TABLE).write_text(content)
    assert is_frequency_table(tmp_path / TABLE) == is_table


def test_a_saved_table_keeps_authors_that_the_ids_do_not_name(cli, tmp_path):
    texts, authors = known_texts(["Ann", "user_2"], 2)
    Corpus(["Ann_a", "post_1", "post_2", "3"], texts, authors).table.write_csv(tmp_path / "posts.csv")
    assert cli("evaluate", tmp_path / "posts.csv", "--method", "eder", "--save-stylo", tmp_path).code == 0
    tabled = read_frequencies(tmp_path / TABLE)
    assert tabled.ids == ["Ann_a", "Ann_post_1", "user-2_post_2", "user-2_3"]
    assert tabled.authors == ["Ann", "Ann", "user-2", "user-2"]


def test_a_table_of_bare_words_takes_the_tokens_that_are_named(tmp_path):
    corpus, _ = saved_table(tmp_path, "words")
    write_stylo_files(frequency_table(corpus, wordlist=["the", "of", "and"], tokens="words"), tmp_path)
    model = Delta(tokens="words").fit(tabled := read_frequencies(tmp_path / TABLE))
    assert np.allclose(model.distances(corpus), model.distances(tabled))
