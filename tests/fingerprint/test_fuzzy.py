import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

import stylome
from stylome.fingerprint.membership import cumulative, fingerprints
from stylome.fingerprint.published import CLAUSE_LENGTHS, stylometric_symbols
from stylome.text.analysis import analyse
from stylome.text.ngrams import ngram_keys
from stylome.text.rows import Rows
from stylome.text.tokens import token_hashes

AUTHORS = ["Ann", "Ben", "Cat"]
FORMULAS = {
    "linear": lambda i, k: (k - i) / k,
    "pareto": lambda i, k: 1 - 0.8 * i / (0.2 * k) if i < 0.2 * k else 0.2 * (k - i) / (0.8 * k),
    "erfc": lambda i, k: 1 - math.erf(2 * i / k),
}


def obvious_fingerprint(counts, k, membership):
    top = sorted(counts, key=lambda key: (-counts[key], key))[:k]
    return {
        key: np.mean(
            [FORMULAS[membership](i, k) for i, tied in enumerate(top) if counts[tied] == counts[key]]
        )
        for key in top
    }


keys = st.integers(0, 2**32 - 1) | st.integers(0, 20) | st.integers(2**32 - 9, 2**32 - 1)


@given(
    st.lists(st.dictionaries(keys, st.integers(1, 4)), max_size=4),
    st.integers(1, 12),
    st.sampled_from(list(FORMULAS)),
)
def test_ranking_matches_the_obvious_version(authors, k, membership):
    rows = Rows(
        np.cumsum([0, *map(len, authors)]),
        np.array([key for counts in authors for key in counts], np.uint32),
        np.array([count for counts in authors for count in counts.values()], np.float32),
    )
    prints = fingerprints(rows, cumulative(membership, k, k))
    for number, counts in enumerate(authors):
        found = dict(zip(*(array.tolist() for array in prints.row(number)), strict=True))
        assert found == pytest.approx(obvious_fingerprint(counts, k, membership), abs=1e-6)


@pytest.mark.parametrize("membership", FORMULAS)
@pytest.mark.parametrize("k", [1, 30, 10**9])
def test_similarity_is_the_published_one(membership, k):
    def fingerprint(text):
        counts = Counter(re.findall(r"\w+|[^\w\s]", text.lower()))
        return obvious_fingerprint(
            {ngram_keys(token_hashes(word), 1)[0]: n for word, n in counts.items()}, k, membership
        )

    texts, authors = known_texts(AUTHORS, each=2, words=100)
    asked = fingerprint(question := text_by("Ben", 100, 80))
    known = [fingerprint(" ".join(texts[at : at + 2])) for at in (0, 2, 4)]
    expected = [sum(min(own[key], asked[key]) for key in own.keys() & asked.keys()) / k for own in known]
    model = stylome.FuzzyFingerprint(k=k, membership=membership).fit(texts, authors)
    assert model.decision_function([question])[0] == pytest.approx(expected, rel=1e-5)


def test_stylometric_tokens_add_clause_lengths_and_clause_counts():
    symbols = stylometric_symbols(analyse(["One two three four, five. Six!", "", "Seven"]))
    made_up = [sorted(ids[ids < 100].tolist()) for ids in np.split(symbols.ids, symbols.offsets[1:-1])]
    sentence = len(CLAUSE_LENGTHS)
    assert made_up == [[0, 0, 1, sentence + 1, sentence + 2], [], [0, sentence + 1]]


@pytest.mark.parametrize("tokens", ["words", "stylometric", "4grams"])
def test_it_names_the_writer_and_survives_saving(tokens, tmp_path):
    model = stylome.FuzzyFingerprint(tokens, k=300).fit(*known_texts(["Xi", "Yo"]))
    model.predict(["Before it is fitted again."])
    model.fit(*known_texts(AUTHORS)).save(tmp_path / "model")
    questions = [*(text_by(author, 100) for author in AUTHORS), ""]
    assert model.predict(questions)[:3].tolist() == AUTHORS
    assert np.array_equal(
        stylome.load(tmp_path / "model").decision_function(questions), model.decision_function(questions)
    )


def test_texts_with_no_tokens_score_nothing():
    assert (
        not stylome.FuzzyFingerprint("stylometric").fit(["", " "], "Ann").decision_function(["", "a"]).any()
    )


@pytest.mark.parametrize("options", [{"tokens": "letters"}, {"membership": None}, {"k": 0}, {"k": 2.5}])
def test_a_bad_option_is_named(options):
    with pytest.raises(stylome.StylomeError, match=next(iter(options))):
        stylome.FuzzyFingerprint(**options).fit(["a", "b"], ["Ann", "Ben"])
