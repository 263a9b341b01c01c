from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylome.engine.sampling import Samples
from stylome.engine.scoring.lambdag import LambdaG
from stylome.features.choice import FeatureChoice
from stylome.learn.kneser_ney import END, log10_probabilities

SENTENCES = st.lists(st.lists(st.integers(1, 4), max_size=8), min_size=1, max_size=6)


def flat(sentences):
    return np.array([symbol for sentence in sentences for symbol in (*sentence, END)], np.uint32)


def longest_grams(sentences, order):
    padded = [("start", *sentence, END) for sentence in sentences]
    return [one[max(0, stop - order) : stop] for one in padded for stop in range(2, len(one) + 1)]


def slow_probability(learnt, gram, order):
    counts = Counter(longest_grams(learnt, order))
    for size in range(order, 1, -1):
        counts.update([one[1:] for one in counts if len(one) == size])
    probability = 1 / 5
    for size in range(1, len(gram) + 1):
        if after := [count for one, count in counts.items() if one[:-1] == gram[-size:-1]]:
            probability = (max(counts[gram[-size:]] - 0.75, 0) + 0.75 * len(after) * probability) / sum(after)
    return probability


@given(SENTENCES, SENTENCES, st.integers(1, 10))
def test_the_kernel_is_interpolated_kneser_ney(learnt, asked, order):
    expected = [slow_probability(learnt, gram, order) for gram in longest_grams(asked, order)]
    assert 10 ** log10_probabilities(flat(learnt), flat(asked), order, 0.75, 5) == pytest.approx(
        expected, rel=1e-4
    )


@given(SENTENCES, st.lists(st.integers(1, 4), max_size=5))
def test_probabilities_after_any_context_sum_to_one(learnt, context):
    asked = (np.array([*context, symbol], np.uint32) for symbol in range(5))
    assert sum(
        10 ** log10_probabilities(flat(learnt), one, 10, 0.75, 5)[-1] for one in asked
    ) == pytest.approx(1)


def test_a_tagger_masks_even_a_common_noun(shared):
    texts = ["The dog is in the house.", "The cat is in the garden.", "The cat is on the garden."]

    def masked(features):
        samples = Samples(features.analyse(texts), np.arange(4))
        return LambdaG(samples, seed=0).sentences(samples).ids.reshape(3, -1).tolist()

    dog, cat, other_preposition = masked(FeatureChoice(tagger=shared / "taggers" / "en.udpipe"))
    assert dog == cat != other_preposition
    assert masked(FeatureChoice())[0] != masked(FeatureChoice())[1]
