import textwrap

from hypothesis import given
from hypothesis import strategies as st
from writers import text_by

from stylome.text.normal import normalized


@given(st.integers(0, 50), st.integers(45, 110))
def test_hard_wrapped_prose_flows_again(seed, width):
    text = text_by(f"writer {seed}", seed)
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in text.split("\n\n"))
    assert normalized(wrapped) == text


def test_verse_and_lists_keep_their_lines():
    verse = (
        "The river keeps the morning in its hands,\nAnd turns it over slowly, like a stone\n"
        "That someone left beside the empty lands\nFor winter to consider on its own."
    )
    shopping = "two loaves of the brown bread from the market\nmilk\nsome apples\nstring"
    assert normalized(verse) == verse
    assert normalized(shopping) == shopping


def test_spacing_habits_survive():
    assert normalized("Two spaces.  Always , and a gap !") == "Two spaces.  Always , and a gap !"
