import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylome.text import boundaries
from stylome.text.analysis import analyse


def spelled(text):
    analysis = analyse([text])
    return [analysis.spelling(token) for token in range(len(analysis.hashes))]


def ended(text, flag):
    analysis = analyse([text])
    ends = analysis.ends[analysis.flags & flag > 0]
    return [analysis.texts[0][start:end].strip() for start, end in zip([0, *ends], ends, strict=False)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t go, well-read 'cat'!", ["Don’t", "go", ",", "well", "-", "read", "'", "cat", "'", "!"]),
        ("Příliš žluťoučký kůň.", ["Příliš", "žluťoučký", "kůň", "."]),
        ("Ἐν ἀρχῇ ἦν ὁ λόγος", ["Ἐν", "ἀρχῇ", "ἦν", "ὁ", "λόγος"]),
        ("Всё смешалось в доме", ["Всё", "смешалось", "в", "доме"]),
        ("मैं हिन्दी बोलता हूँ।", ["मैं", "हिन्दी", "बोलता", "हूँ", "।"]),
        ("他来了，好。", ["他", "来", "了", "，", "好", "。"]),
        ("น้ำดี", ["น้", "ำ", "ดี"]),
        ("hi 👨‍👩‍👧👍🏽", ["hi", "👨‍👩‍👧", "👍🏽"]),
        ("", []),
    ],
)
def test_any_script_gives_tokens(text, tokens):
    assert spelled(text) == tokens


def test_case_and_apostrophes_do_not_change_a_word():
    hashes = analyse(["Don’t don't DON'T dont"]).hashes
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


@given(st.text("abcXYZ019éž .,!?-\n\t", max_size=80))
def test_tokens_agree_with_a_regular_expression(text):
    assert spelled(text) == re.findall(r"\w+|[^\w\s]", text)


@given(st.text(st.characters(exclude_characters="\r\ufeff"), max_size=60))
def test_how_a_text_was_saved_changes_nothing(text):
    saved = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n")
    one, other = analyse([text]), analyse([saved])
    assert one.texts == other.texts
    assert np.array_equal(one.hashes, other.hashes)


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_a_text_is_analysed_the_same_in_any_batch(texts):
    together, alone = analyse(texts), [analyse([text]) for text in texts]
    for name in ("hashes", "kinds", "starts", "flags"):
        assert np.array_equal(getattr(together, name), np.concatenate([getattr(one, name) for one in alone]))


def test_sentences_and_clauses():
    text = 'Dr. Novak paid 3.50, or 1,000 crowns. "Really?!" She left - at once.'
    assert ended(text, boundaries.SENTENCE) == [
        "Dr. Novak paid 3.50, or 1,000 crowns.",
        '"Really?!"',
        "She left - at once.",
    ]
    assert ended(text, boundaries.CLAUSE) == [
        "Dr. Novak paid 3.50,",
        "or 1,000 crowns.",
        '"Really?!"',
        "She left -",
        "at once.",
    ]


def test_passages_cover_a_text_and_blanking_keeps_places():
    analysis = analyse(["one two three four five six", "seven"])
    assert analysis.cut(*analysis.passage_bounds(2)).texts == ["one two", "three four", "five six", "seven"]
    assert analysis.blanked({0: [(4, 13)]}).texts == ["one           four five six", "seven"]
