import csv
import io

import pytest
from writers import text_by


@pytest.fixture
def case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "known").mkdir()
    for author in ("Ann", "Ben", "=Cat"):
        for seed in range(4):
            (tmp_path / "known" / f"{author}_{seed}.txt").write_text(text_by(author, seed))
    (tmp_path / "letter.txt").write_text(text_by("=Cat", 100))
    (tmp_path / "empty.txt").touch()


def test_json_has_the_promised_keys(case, cli):
    named, empty = cli("attribute", "known", "letter.txt", "empty.txt", "--format", "json").json
    assert (named["id"], named["author"], empty["author"]) == ("letter.txt", "=Cat", None)
    assert named["ranking"][0] == {
        "author": "=Cat",
        "probability": pytest.approx(1 - named["other"], abs=0.05),
    }
    assert "empty" in empty["reason"]


def test_table_and_csv(case, cli):
    out = cli("attribute", "known", "letter.txt").out
    assert all(
        part in out for part in ("=Cat is the likeliest", "someone else", "Habits for and against =Cat")
    )
    [row] = csv.DictReader(io.StringIO(cli("attribute", "known", "letter.txt", "--format", "csv").out))
    assert row["author"] == "'=Cat"


def test_a_library_a_saved_model_and_a_corpus_agree(case, cli):
    cli("library", "add", "authors", "known")
    [direct] = cli("attribute", "known", "letter.txt", "--save", "model", "--format", "json").json
    for known in ("authors", "model"):
        [answer] = cli("attribute", known, "letter.txt", "--format", "json").json
        assert answer["ranking"][0] == pytest.approx(direct["ranking"][0])


@pytest.mark.parametrize("method", ["fingerprint", "burrows", "cosine", "bayes"])
def test_classic_methods_answer_and_decline(case, cli, method):
    named, empty = cli(
        "attribute", "known", "letter.txt", "empty.txt", "--method", method, "--format", "json"
    ).json
    assert (named["author"], named["settings"]["method"], empty["author"]) == ("=Cat", method, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["known", "missing.txt"], "missing.txt"),
        (["nowhere", "letter.txt"], "nowhere"),
        (["known", "letter.txt", "--method", "magic"], "magic"),
        (["known", "letter.txt", "--words", "50"], "--method"),
        (["known", "letter.txt", "--events"], "not a library"),
        (["letter.txt", "letter.txt"], "no author"),
        (["known", "letter.txt", "--report", "letter.txt"], "being read"),
        (["known", "letter.txt", "--save", "known/Ann_0.txt"], "being read"),
        (["known", "letter.txt", "--save", "one", "--report", "one"], "both"),
        (["known", "letter.txt", "--report", "nowhere/report.html"], "does not exist"),
    ],
)
def test_bad_input_exits_2_with_its_cause(case, cli, arguments, cause):
    run = cli("attribute", *arguments)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_a_frequency_table_needs_a_delta_and_names_nobody_for_an_empty_file(case, cli):
    cli("attribute", "known", "letter.txt", "--method", "burrows", "--save-stylo", "stylo")
    table = "stylo/table_with_frequencies.txt"
    answers = cli(
        "attribute", table, "letter.txt", "empty.txt", "--method", "eder", "--closed", "--format", "json"
    ).json
    assert [answer["author"] for answer in answers] == ["=Cat", None]
    assert "--closed" in cli("attribute", table, "letter.txt", "--method", "eder").err
    assert "holds no texts" in cli("attribute", table, "letter.txt").err
    assert "holds no texts" in cli("attribute", "known", table).err
    again = ("--method", "eder", "--wordlist", "stylo/wordlist.txt", "--save-stylo", "stylo")
    assert "being read" in cli("attribute", "known", "letter.txt", *again).err


def test_the_demo_names_a_candidate_and_declines_an_outsider(cli):
    run = cli("demo", "--format", "json")
    assert [answer["author"] for answer in run.json] == ["Barack Obama", None]
    assert "ghostwriters" in run.err
