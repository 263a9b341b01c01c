import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

from stylome.fingerprint.postings import LEVEL_BITS, MOST_ROWS, VIEWS, Postings
from stylome.fingerprint.scorer import Scorer
from stylome.fingerprint.views import TEXT_VIEWS
from stylome.fingerprint.weightiest import Gains
from stylome.text.analysis import analyse

AUTHORS = [f"Writer {number:02}" for number in range(30)]


@pytest.fixture(scope="module")
def scorer():
    return Scorer.of(*known_texts(AUTHORS))


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 50, 777, MOST_ROWS]), st.integers(0, 400))
def test_postings_act_as_the_matrix_of_levels(seed, rows, size):
    draw = np.random.default_rng(seed)
    keys = np.unique([0, 2**32 - 1, *draw.integers(0, 2 ** draw.choice([10, 32]), size)]).astype(np.uint32)
    shares = draw.choice([0, 0.01, 0.2, 1], (len(keys), 1)) * (size > 0)
    levels = draw.integers(1, 8, (len(keys), rows)) * (draw.random((len(keys), rows)) < shares)
    key, row = np.nonzero(levels)
    packed = keys[key].astype(np.uint64) << 32 | (row << LEVEL_BITS | levels[key, row]).astype(np.uint64)
    postings = Postings.of([packed[::-1]], rows)

    holding, weights = np.zeros(len(keys), np.int32), draw.integers(200, 256, len(keys)).astype(np.uint8)
    sums = np.zeros((1, VIEWS, 5 + postings.width), np.uint32)
    postings.add(np.array([0, len(keys)]), keys, postings.find(keys, holding), weights, sums, 5)
    assert np.array_equal(holding, (levels > 0).sum(axis=1))
    for view in range(VIEWS):
        assert np.array_equal(sums[0, view, 5 : 5 + rows], (weights * (keys % VIEWS == view)) @ levels)
    some = draw.permutation(rows)[:24]
    assert np.array_equal(postings.levels(some, postings.find(keys, holding)), levels[:, some])
    assert np.array_equal(
        np.sort(postings.unpacked(np.arange(rows) - 1)), packed[row > 0] - (1 << LEVEL_BITS)
    )


def test_masking_keeps_short_words_and_hides_the_topic():
    [masked] = [view for view in TEXT_VIEWS if "short words" in view.heading]
    same, alike, other = masked.symbols(
        analyse(["The garden of 12", "The kitchen of 7", "The garden in 12"])
    ).ids.reshape(3, 4)
    assert same.tolist() == alike.tolist() != other.tolist()


@pytest.mark.parametrize("words", [150, 500, 5000])
def test_the_writer_comes_first_at_any_length(scorer, words):
    scores = scorer.scores(analyse([text_by(author, 100, words) for author in AUTHORS]))
    assert np.mean(scores.argmax(axis=1) == np.arange(len(AUTHORS))) >= 0.9


@pytest.mark.parametrize("words", [60, 500, 5000])
def test_how_much_is_known_of_an_author_is_no_evidence(words):
    texts = [text_by(author, 0, 5000 if number % 2 else 600) for number, author in enumerate(AUTHORS)]
    outsiders = analyse([text_by(f"Outsider {number}", 0, words) for number in range(20)])
    scores = Scorer.of(texts, AUTHORS).scores(outsiders)
    assert abs(scores[:, ::2].mean() - scores[:, 1::2].mean()) < scores.std()


def test_a_score_owes_nothing_to_the_batch_or_the_order_of_the_known_texts(scorer):
    texts, authors = known_texts(AUTHORS)
    questions = ["", *(text_by("Ann", seed, 40 + 60 * seed) for seed in range(20))]
    alone = [Scorer.scores(scorer, analyse([text]))[0] for text in questions]
    assert np.array_equal(Scorer.of(texts[::-1], authors[::-1]).scores(analyse(questions)), alone)


def test_the_weightiest_tokens_are_the_authors_own_and_stand_where_they_say():
    texts, authors = known_texts(AUTHORS[:3])
    scorer = Scorer.of([f"{texts[0]} Zounds, zounds.", *texts[1:]], authors)
    analysis = analyse(["Nothing.", "And then zounds the horse left."])
    gains = Gains(scorer, analysis.alone(1), np.array([scorer.number(name) for name in AUTHORS[:2]]))
    tokens = gains.weightiest(count=30)
    [word] = [token for token in tokens if token.spelling == "“zounds”"][:1]
    assert [analysis.texts[1][start:end] for start, end in word.places] == ["zounds"]
    assert [token.weight for token in tokens] == sorted((token.weight for token in tokens), reverse=True)
    assert all("zo" not in token.spelling for token in gains.weightiest(-1, count=30))
