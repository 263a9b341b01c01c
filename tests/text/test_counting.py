from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stylome.text.analysis import analyse
from stylome.text.ngrams import count_ngrams, ngram_keys
from stylome.text.symbols import character_symbols
from stylome.text.vocabulary import Vocabulary


@given(st.lists(st.text("abč", max_size=40), min_size=1, max_size=4), st.integers(1, 3), st.integers(0, 2))
def test_ngrams_agree_with_a_counter(texts, shortest, more):
    counts = count_ngrams(character_symbols(analyse(texts)), shortest, shortest + more)
    for row, text in enumerate(texts):
        grams = Counter(
            text[at : at + size]
            for size in range(shortest, shortest + more + 1)
            for at in range(len(text) - size + 1)
        )
        expected = {
            ngram_keys(np.array(list(map(ord, gram)), np.uint32), len(gram))[0]: count
            for gram, count in grams.items()
        }
        assert dict(zip(*counts.row(row), strict=True)) == expected


def test_line_breaks_and_quotes_are_read_plainly():
    symbols = character_symbols(analyse(["a \n\n b     “c’s”"]))
    assert "".join(map(chr, symbols.ids)) == 'a\nb  "c\'s"'


def test_vocabulary_numbers_keys_as_they_come():
    keys = np.random.default_rng(0).integers(0, 20_000, 50_000).astype(np.uint32)
    vocabulary, columns = Vocabulary.of(keys)
    assert dict(zip(vocabulary.keys, vocabulary.counts, strict=True)) == Counter(keys)
    assert np.array_equal(vocabulary.keys[columns], keys)
    assert vocabulary.columns(np.array([keys[0], 20_001], np.uint32)).tolist() == [0, -1]
