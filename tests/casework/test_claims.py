import csv
import io
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from writers import known_texts, text_by

import stylome
from stylome.corpus import Corpus, as_corpus
from stylome.tasks.attribute import batches
from stylome.tasks.names import values_of
from stylome.tasks.verify.claims import verify_claimed
from stylome.tasks.verify.flags import FALSE_FLAGS, MARGIN, flagged, threshold_for
from stylome.tasks.verify.verdict import Verdict

CLASS = [f"Pupil{number}" for number in range(12)]


def write_table(path, rows):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture
def known(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, authors = known_texts(["Ann", "Ben", "Cat"], 3, 300)
    write_table("known.csv", [("author", "text"), *zip(authors, texts, strict=True)])
    posts = [
        (f"{account}-{seed}", account, text_by(writer, 100 + seed, 20))
        for seed in range(20)
        for account, writer in (("new1", "Ben"), ("new2", "Zed"), ("new3", "Ann"))
    ]
    write_table("posts.csv", [("id", "account", "text"), *posts])
    return "known.csv"


def test_a_substitute_is_flagged_and_the_honest_are_not():
    essays = [text_by(name, 100, 300) for name in [*CLASS[1:], "Nobody"]]
    essays.insert(0, text_by("Ghost", 100, 300).lower().replace(".", "!").replace(",", " ..."))
    claims = verify_claimed(as_corpus(*known_texts(CLASS, 3, 200)), essays, [*CLASS, "pupil3"])
    assert [one["author"] for one in claims.data() if one["flagged"]] == ["Pupil0"]
    assert all(one.settings["reference_writers"] < len(CLASS) for one in claims[:-1])
    assert claims[-1].reason == "No known text is by 'pupil3'. Did you mean Pupil3?"
    assert claims.headline().startswith("1 of 12 texts is flagged")
    assert "0.1 false flags" in claims.to_html()


def test_a_low_ratio_is_no_flag_if_the_author_is_still_among_the_closest():
    model = stylome.Attributor().fit(*known_texts(CLASS[:6], 2, 200))
    verdicts = [
        Verdict("essay", text_by("Pupil0", 100), -2.0, "", explain=dict, unbounded=-3.0, author=name)
        for name in CLASS[:6]
    ]
    flags = [one.flagged for one in flagged(verdicts, 6, model.attribute)]
    assert not flags[0] and sum(flags) == 4


@pytest.mark.parametrize("screened", [1, 20, 5000])
def test_no_calibrated_system_gives_more_false_flags_than_stated(screened):
    threshold = threshold_for(screened, is_ranked=False) * np.log(10)
    chances = [NormalDist(mean, np.sqrt(2 * mean)).cdf(threshold) for mean in np.geomspace(0.01, 50, 300)]
    assert screened * max(chances) == pytest.approx(FALSE_FLAGS / MARGIN, rel=0.01)


def test_several_suspects_and_claims_by_column_folder_or_file_name(known, cli):
    for path in ("folders/Ben/essay.txt", "files/Ben_essay.txt"):
        Path(path).parent.mkdir(parents=True)
        Path(path).write_text(text_by("Ben", 100))
    write_table("new.csv", [("student", "text"), ("Ben", text_by("Ben", 100))])
    rows = list(csv.DictReader(io.StringIO(cli("verify", known, "files", "--format", "csv").out)))
    assert rows[0]["author"] == "Ben" and sorted(row["author"] for row in rows) == ["Ann", "Ben", "Cat"]
    for source, column in [("new.csv", "student"), ("folders", "author"), ("files", "author")]:
        [row] = csv.DictReader(
            io.StringIO(cli("verify", known, source, "--claimed", column, "--format", "csv").out)
        )
        assert (row["author"], row["flagged"], row["log10_lr"]) == ("Ben", "False", rows[0]["log10_lr"])
    assert "There is no column 'pupil'" in cli("verify", known, "new.csv", "--claimed", "pupil").err


@pytest.mark.parametrize(
    ("id", "source", "column", "name"),
    [
        ("Ann/2024/a.txt", "new/Ann/2024/a.txt", "folders", "Ann"),
        ("a.txt", "new/Ann/a.txt", "author", "Ann"),
        ("week1/Ann_a.txt", "new/week1/Ann_a.txt", "author", "Ann"),
        ("Ann.docx", "new/Ann.docx", "author", "Ann"),
        ("Zed_a.txt", "new/Zed_a.txt", "names", "Zed"),
    ],
)
def test_paths_name_the_claimed_author(id, source, column, name):
    assert values_of(Corpus([id], ["Text."], [None], {"source": [source]}), column, {"Ann"}) == [name]


def test_an_accounts_posts_are_one_question(known, cli):
    assert "--per" in cli("attribute", known, "posts.csv").err
    answers = cli("attribute", known, "posts.csv", "--per", "account", "--format", "json").json
    assert [one["id"] for one in answers] == ["new1", "new2", "new3"]
    assert (answers[0]["ranking"][0]["author"], answers[1]["author"], answers[2]["author"]) == (
        "Ben",
        None,
        "Ann",
    )
    posts = stylome.read("posts.csv", questioned=True)
    lines = [line for habit in answers[0]["evidence"]["habits"] for line in habit["lines"]]
    assert lines
    for line in lines:
        assert posts.texts[posts.ids.index(line["file"])][line["start"] :].startswith(line["match"])
    stylome.Library("banned").add(stylome.read(known))
    from_library = stylome.Library("banned").attribute(posts, per="account")
    assert [one.author for one in from_library] == [one["author"] for one in answers]


def test_a_large_batch_streams_what_the_whole_would_give(known, cli, monkeypatch):
    write_table(
        "many.csv", [("text",), *([text_by("Ann", seed, 30 if seed < 5 else 5)] for seed in range(120))]
    )
    monkeypatch.setattr(batches, "_PART_TEXTS", 50)
    model, many = stylome.Attributor().fit(stylome.read(known)), stylome.read("many.csv", questioned=True)
    whole = model.attribute(many, top=10)
    assert [one["reason"] for one in cli("attribute", known, "many.csv", "--format", "json").json] == [
        one.reason for one in whole
    ]
    rows = csv.DictReader(io.StringIO(cli("attribute", known, "many.csv", "--format", "csv").out))
    assert [row["id"] for row in rows] == many.ids
    assert whole.headline() in cli("attribute", known, "many.csv").out
    batches_left = iter([many, many])
    assert next(model.stream(batches_left)).reason == whole[0].reason
    assert next(batches_left) is many
