"""PCA, contrast, rolling attribution, impostors and unmasking."""

import numpy as np
import polars as pl
import pytest
from classic import obvious
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import known_texts, text_by

import stylome
from stylome import StylomeError
from stylome.corpus import as_known
from stylome.tasks.classic.distances import Metric
from stylome.tasks.classic.files import read_wordlist
from stylome.tasks.classic.frequencies import frequency_table

KNOWN = as_known(*known_texts(["Ann", "Ben", "Cat", "Dan"], 5))
ANN, BEN = KNOWN[:5], KNOWN[5:10]
SPLICED = text_by("Ann", 100, 1000) + "\n\n" + text_by("Cat", 100, 1000)


@pytest.fixture
def files(tmp_path):
    KNOWN.table.write_csv(tmp_path / "known.csv")
    (tmp_path / "text.txt").write_text(SPLICED)
    return tmp_path / "known.csv", tmp_path / "text.txt"


@pytest.mark.parametrize("matrix", ["correlation", "covariance"])
@pytest.mark.parametrize("words", [12, 80])
def test_pca_is_prcomp(matrix, words):
    ours = stylome.pca(KNOWN, matrix, words=words)
    slow = obvious.prcomp(frequency_table(KNOWN, words).percentages, matrix, 10)
    for one, other in zip((ours.scores, ours.loadings, ours.explained), slow, strict=True):
        assert one == pytest.approx(other, abs=1e-9)


def test_pca_from_the_command_line_and_beside_the_map(cli, files, tmp_path):
    alone = cli("pca", files[0], "--format", "json", "--out", tmp_path / "loadings.csv").json
    assert alone == cli("cluster", files[0], "--pca", "correlation", "--format", "json").json["pca"]
    assert pl.read_csv(tmp_path / "loadings.csv").to_dicts() == alone["loadings"]


@settings(max_examples=20)
@given(
    st.sampled_from(["craig", "eder", "chisquare"]),
    st.integers(20, 400),
    st.integers(0, 19),
    st.integers(0, 9),
)
def test_zeta_is_opposes(variant, size, overlap, rare):
    result = stylome.contrast(ANN, BEN, variant=variant, segment=size, overlap=overlap, rare=rare)
    slow = obvious.zeta(ANN.texts, BEN.texts, variant, size, overlap, rare)
    assert {one.word: one.zeta for one in result.words} == pytest.approx(slow, abs=1e-9)
    preferred, points = {one.word for one in result.preferred}, [one.markers for one in result.segments]
    least = 3.8415 if variant == "chisquare" else 0.1 + 1e-9
    assert preferred == {word for word in slow if slow[word] > least}
    slices = obvious.slices(ANN.texts + BEN.texts, size, overlap)
    assert points == pytest.approx([100 * len(one & preferred) / max(1, len(preferred)) for one in slices])


def test_questioned_texts_are_placed_and_have_no_say():
    result = stylome.contrast(ANN, BEN, [text_by("Ben", 100), "Too short."], segment=100)
    assert result.data() == stylome.contrast(ANN, BEN, segment=100).data()
    assert result.placed().rows == [("1", 4, 0, 4)] and "Not placed" in result.cautions[0]
    assert result.held_out_accuracy > 0.9


def test_two_halves_of_one_writer_do_no_better_than_chance():
    texts = known_texts(["Ann"], 20)[0]
    result = stylome.contrast(texts[:10], texts[10:], segment=100)
    assert result.preferred and result.held_out_accuracy < 0.65
    assert stylome.contrast(texts[0], texts[1]).held_out_accuracy is None


def test_short_texts_are_joined():
    a, b = (known_texts([name], 40, 20)[0] for name in ("Ann", "Ben"))
    joined = stylome.contrast(" ".join(a), " ".join(b), segment=100)
    assert stylome.contrast(a, b, segment=100).data() == joined.data()


def test_hamilton_prefers_upon(cli, shared, tmp_path):
    options = ["--within", shared / "corpora/federalist.parquet", "--out", tmp_path, "--format", "json"]
    rows = cli("contrast", "Hamilton", "Madison", *options).json
    assert rows[0]["word"] == read_wordlist(tmp_path / "words_preferred.txt")[0] == "upon"
    assert rows[0]["zeta"] > 0 > rows[-1]["zeta"]


@pytest.mark.parametrize("options", [[], ["--closed", "--method", "cosine", "--sample", 200]])
def test_rolling_names_each_part(cli, files, options):
    rows = cli("rolling", *files, "--window", 400, "--step", 300, "--format", "json", *options).json
    assert [(row["start"], row["end"]) for row in rows] == [(at, at + 400) for at in range(0, 1501, 300)]
    clear = rows[:3] + rows[4:]
    expected = ["Ann"] * 3 + ["Cat"] * 2
    assert [row["ranking"][0]["author"] for row in clear] == [row["author"] for row in clear] == expected


def test_a_window_is_attributed_as_its_text_would_be(tmp_path):
    model = stylome.Attributor().fit(KNOWN)
    result = stylome.rolling(model, SPLICED, 1000, 1000)
    [whole] = model.attribute([text_by("Cat", 100, 1000)])
    assert dict(result.windows[1].ranking) == pytest.approx(dict(whole.ranking), rel=1e-4)
    assert [(one.start, one.end, one.author) for one in result.stretches] == [
        (0, 1000, "Ann"),
        (1000, 2000, "Cat"),
    ]
    (library := stylome.Library(tmp_path / "library")).add(KNOWN)
    for method in ("default", "cosine"):
        assert stylome.rolling(library, SPLICED, 1000, 1000, method, closed=True).windows[0].author == "Ann"


def test_rolling_names_nobody_in_a_strangers_text():
    assert {one.author for one in stylome.rolling(KNOWN, text_by("Zoe", 0, 1600), 400, 400).windows} == {None}


@pytest.mark.parametrize("distance", ["burrows", "minmax"])
def test_impostors_scores_as_the_plain_loop_does(distance):
    text, draw, wins = text_by("Zoe", 0, 200), np.random.default_rng(0), 0
    result = stylome.impostors(KNOWN, text, distance=distance, iterations=400, words=40)
    best, table = result.scores[0], frequency_table(KNOWN, 40)
    asked = frequency_table([*KNOWN.texts, text], wordlist=table.words).percentages[-1:]
    own = np.array(KNOWN.authors) == best.candidate
    for _ in range(400):
        words = draw.choice(40, 20, replace=False)
        known = table.percentages[:, words]
        [distances] = Metric.of(distance, known).between(asked[:, words], known)
        wins += distances[own].min() < draw.choice(distances[~own], 8, replace=False).min()
    assert best.score == pytest.approx(wins / 400, abs=0.1)


def test_impostors_supports_the_author_but_no_stranger_and_no_copy():
    known = as_known(*known_texts([f"Writer{number}" for number in range(10)], 4))
    planted = as_known([*known.texts, text_by("Zoe")], [*known.authors, "Writer1"])
    result = stylome.impostors(planted, [text_by("Writer0", 100), text_by("Zoe"), "Hi."], "Writer0")
    assert [one.verdict for one in result.scores] == ["supported", "rejected"]
    assert "too short" in result.cautions[0] and "copies" in result.cautions[1]
    assert stylome.impostors(planted, text_by("Zoe"), "Writer1").scores[0].score < 0.9


def test_testing_every_author_asks_more_of_a_score():
    text = text_by("Zoe", 0, 200)
    best = stylome.impostors(KNOWN, text).scores[0]
    [named] = stylome.impostors(KNOWN, text, best.candidate).scores
    assert named.score == best.score and named.strangers < best.strangers


def test_two_rivals_give_a_score_but_no_support(cli, tmp_path):
    KNOWN[[0, 1, 5, 6, 10, 11]].table.write_csv(known := tmp_path / "known.csv")
    (letter := tmp_path / "letter.txt").write_text(text_by("Ann", 100))
    [row] = cli("impostors", known, letter, "--candidate", "Ann", "--format", "json").json
    assert (row["score"], row["verdict"]) == (1, "undecided")


def test_the_authors_curve_falls_lowest(cli, files):
    files[1].write_text(text_by("Ben", 100, 2000))
    first, *others = cli(
        "unmask", *files, "--chunk", 100, "--rounds", 3, "--remove", 15, "--format", "json"
    ).json
    assert first["candidate"] == "Ben" and len(first["accuracies"]) == 4
    assert first["mean"] < 0.7 < min(one["mean"] for one in others)
    assert np.mean([one["accuracies"][0] - one["accuracies"][-1] for one in others]) > 0


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: stylome.pca(KNOWN[:2]), "three texts"),
        (lambda: stylome.pca([SPLICED] * 3), "too few words"),
        (lambda: stylome.pca(KNOWN, "pcr"), "correlation or covariance"),
        (lambda: stylome.contrast(ANN, []), "Set B has 0 words"),
        (lambda: stylome.contrast("", ""), "Set A has 0 words"),
        (lambda: stylome.contrast(ANN, BEN, segment=5000), "lower --segment"),
        (lambda: stylome.contrast(ANN, BEN, segment=100, overlap=100), "overlap is 100"),
        (lambda: stylome.contrast(ANN, BEN, variant="burrows"), "craig"),
        (lambda: stylome.rolling(KNOWN, SPLICED, 3000), "2,000 words"),
        (lambda: stylome.rolling(KNOWN, SPLICED, 100, 0), "step is 0"),
        (lambda: stylome.rolling(KNOWN, SPLICED * 6, 100, 1), "Raise --step"),
        (lambda: stylome.rolling(KNOWN, SPLICED, words=50), "classic method"),
        (lambda: stylome.rolling(KNOWN, SPLICED, method="eder", words=[50, 60]), "one count"),
        (lambda: stylome.impostors(KNOWN[:10], SPLICED), "two rivals"),
        (lambda: stylome.impostors(KNOWN, SPLICED, "Zoe"), "Ann, Ben"),
        (lambda: stylome.impostors(KNOWN, SPLICED, features=0), "share of features"),
        (lambda: stylome.impostors(KNOWN, ""), "is empty"),
        (lambda: stylome.unmask(KNOWN, SPLICED), "4 chunks"),
        (lambda: stylome.unmask(KNOWN, ""), "0 chunks"),
        (lambda: stylome.unmask(KNOWN, SPLICED * 3), "No candidate"),
        (lambda: stylome.unmask(KNOWN, SPLICED, chunk=100, words=50), "remove all"),
    ],
)
def test_bad_requests_are_explained(work, cause):
    with pytest.raises(StylomeError, match=cause):
        work()
