"""Verdicts and saved figures can be read on their own."""

import numpy as np
import pytest
from lxml import etree
from writers import known_texts, text_by

import stylome
from stylome.corpus import as_known
from stylome.report.charts.drawing import drawing
from stylome.report.page import Report
from stylome.report.pages.evaluation import confusion_chart
from stylome.tasks.attribute.classics import ClassicAttributor
from stylome.tasks.attribute.policy import DecisionPolicy, Prediction
from stylome.tasks.classic.files import read_wordlist

KNOWN = as_known(*known_texts(["Ann", "Ben", "Cat"], 3))
LETTER = text_by("Ann", 100, 400)


def lettering(svg):
    return " ".join(" ".join(text.itertext()) for text in etree.fromstring(str(svg)).iter("{*}text"))


def test_impostors_show_the_share_that_decides():
    result = stylome.impostors(KNOWN, LETTER, "Ann", iterations=20)
    [score] = result.scores
    assert score.score > 0.5
    assert score.verdict == "undecided"
    assert score.adjusted == pytest.approx((score.strangers * 18 + 1) / 19)
    assert f"{score.adjusted:.1%}" in score.reason
    assert score.reason in result.summary()
    assert "no score can count as support" in result.cautions[0]


def test_a_saved_figure_names_its_text_in_a_folder_made_for_it(cli, tmp_path):
    KNOWN.table.write_csv(tmp_path / "known.csv")
    (letter := tmp_path / "R&D letter.txt").write_text(LETTER)
    cli("impostors", tmp_path / "known.csv", letter, "--figures", tmp_path / "a/b", "--figure-format", "svg")
    assert "R&D letter.txt" in lettering((tmp_path / "a/b/impostors.svg").read_text())


def test_a_confusion_matrix_names_its_axes():
    assert "Truth Answer" in lettering(confusion_chart({("Ann", "Ben"): 1}, "").svg)


def test_a_grey_tree_has_dark_branches_and_heads_its_numbers():
    with drawing(greyscale=True) as charts:
        Report.of(stylome.Clusterer().cluster(KNOWN))
    [tree] = [chart.svg for chart in charts if chart.name == "dendrogram"]
    branches = etree.fromstring(str(tree)).xpath("//*[@stroke-width='1.4']/@stroke")
    assert max(int(colour[1:3], 16) for colour in branches) < 0x80
    assert "Group" in lettering(tree)


def test_zeta_shows_apostrophes_and_saves_stylos_spelling(tmp_path):
    result = stylome.contrast(["I'm here now. " * 100] * 2, ["We are here now. " * 100] * 2, segment=50)
    result.write(tmp_path)
    assert [one.word for one in result.preferred] == ["i'm"]
    assert read_wordlist(tmp_path / "words_preferred.txt") == ["i^m"]


@pytest.mark.parametrize(("probability", "shown"), [(0.677, "68%"), (0.797, "79%"), (0.803, "80%")])
def test_an_answer_gives_one_percentage(probability, shown):
    prediction = Prediction(["Ann", "Ben"], np.array([probability, 1 - probability]))
    answer = DecisionPolicy(closed=True).answer("a", "", prediction)
    assert f"({shown})" in answer.reason
    assert answer.summary()[1].rows[0] == ("Ann", shown)


def test_a_text_counts_once_over_a_range():
    answers = ClassicAttributor("burrows", {"words": range(20, 61, 10)}).fit(KNOWN).attribute([LETTER])
    assert len(answers) == 6
    assert " of 1 text got" in answers.headline()


def test_closed_rolling_ranks_every_window_and_names_only_likely_authors():
    windows = stylome.rolling(KNOWN, text_by("Zoe", 0, 1500), 100, 100, closed=True).windows
    assert any(one.author is None for one in windows)
    assert all((one.author is not None) == (one.ranking[0][1] >= 0.8) for one in windows)
