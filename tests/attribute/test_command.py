import csv
import io
import re
from pathlib import Path

import pytest
from writers import text_by

from stylome.tasks.attribute.answer import Answer, Answers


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


def test_people_see_the_named_first_and_data_keeps_its_order(case, cli):
    posts = [(f"new{at}", "Hello." if at < 14 else text_by("Ann", 100 + at)) for at in range(28)]
    with Path("posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("account", "text"), *posts])
    asked, accounts = ("attribute", "known", "posts.csv", "--per", "account"), list(dict(posts))
    assert re.findall(r"new\d+", cli(*asked, "--report", "r.html").out) == accounts[14:] + accounts[:14]
    cases = Path("r.html").read_text().split('<div id="case-')[1:]
    assert [re.search(r"new\d+", one)[0] for one in cases] == accounts[14:]
    assert [one["id"] for one in cli(*asked, "--format", "json", "--no-evidence").json] == accounts


def test_variants_follow_their_text_and_hidden_candidates_are_counted():
    kinds = [(None, False), ("Ann", True), ("Ann", False), (None, True)]
    answers = Answers(
        Answer(str(at), "", name, "", 0, [("Ann", 0.1)] * 8, is_variant=is_variant)
        for at, (name, is_variant) in enumerate(kinds)
    )
    assert [one.id for one in answers.in_order()] == ["2", "3", "0", "1"]
    assert "and 3 more" in answers[0].summary()[-1]


@pytest.mark.parametrize(("header", "options"), [("account", ()), ("nom", ("--author-column", "nom"))])
def test_the_hint_to_join_posts_gives_an_option_that_works(case, cli, header, options):
    with Path("posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([(header, "text"), *(("new", text_by("Ann", at, 40)) for at in (7, 8, 9))])
    asked = ("attribute", "known", "posts.csv", "--format", "json", "--no-evidence", *options)
    assert f"add --per {header}." in cli(*asked).err
    assert [one["id"] for one in cli(*asked, "--per", header).json] == ["new"]
