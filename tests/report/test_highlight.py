from hypothesis import given
from hypothesis import strategies as st

from stylome.report.highlight import highlighted, runs

PLACES = st.tuples(st.integers(0, 40), st.integers(0, 40)).map(sorted)


@given(st.text(max_size=30), st.lists(st.tuples(PLACES, st.sampled_from("abc")), max_size=6))
def test_each_character_gets_exactly_the_marks_over_it(text, marks):
    cut = list(runs(text, [(start, end, name) for (start, end), name in marks]))
    assert "".join(run for run, _ in cut) == text
    assert [set(classes.split()) for run, classes in cut for _ in run] == [
        {name for (start, end), name in marks if start <= at < end} for at in range(len(text))
    ]


def test_a_mark_goes_on_into_the_next_paragraph_and_a_cut_is_counted():
    shown = highlighted("One two.\n\nThree four.", [(4, 15, "for1")], limit=18)
    assert shown.paragraphs == [[("One ", ""), ("two.", "for1")], [("Three", "for1"), (" fo", "")]]
    assert shown.omitted == 3
