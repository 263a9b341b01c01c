import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import text_by

from stylome.engine.repeats import repeats
from stylome.text.analysis import analyse


@pytest.mark.parametrize("edit", ["", "changed", "two more"])
@pytest.mark.parametrize("every", [6, 15])
def test_a_reworded_copy_is_found(edit, every):
    source = text_by("Ann", 0, 200)
    copy = " ".join(edit if at % every == every - 1 else word for at, word in enumerate(source.split()))
    analysis = analyse([source, text_by("Ben", 0, 100) + " " + copy])
    found = repeats(analysis)
    assert {(one.text, one.source) for one in found} == {(1, 0)}
    assert sum(one.words for one in found) == pytest.approx(analysis.words[1] - 100, abs=12)


def test_one_writers_own_habits_are_no_copy():
    assert repeats(analyse([text_by("Ann", seed, 2000) for seed in range(5)])) == []


@given(
    st.lists(st.lists(st.sampled_from(["alpha", "omega", "!", "中"]), max_size=60).map(" ".join), max_size=4)
)
def test_passages_lie_within_their_texts_and_apart(texts):
    analysis, last = analyse(texts), (-1, 0)
    for one in repeats(analysis):
        assert last <= (one.text, one.start) and one.start < one.end <= len(analysis.texts[one.text])
        assert one.source <= one.text
        last = (one.text, one.end)
