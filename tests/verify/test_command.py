import hashlib

import pytest
from writers import text_by

import stylome


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verify")
    (folder / "known").mkdir()
    for author in ["Ann", "Ben", *(f"Writer{number}" for number in range(8))]:
        for seed in range(3):
            (folder / "known" / f"{author}_{seed}.txt").write_text(text_by(author, seed, 150))
    (folder / "letter.txt").write_text(text_by("Ann", 100, 150))
    for part in ("train", "test"):
        answers = {f"{part}{number:02}": "YN"[number % 2] for number in range(12 if part == "train" else 4)}
        for name, answer in answers.items():
            (folder / part / name).mkdir(parents=True)
            (folder / part / name / "known01.txt").write_text(text_by(name, 0, 200))
            (folder / part / name / "unknown.txt").write_text(text_by(name + answer.strip("Y"), 1, 200))
        (folder / part / "truth.txt").write_text("".join(f"{name} {one}\n" for name, one in answers.items()))
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_two_texts_get_a_marked_answer_that_names_no_author(cli):
    run = cli("verify", "known/Ann_0.txt", "letter.txt")
    assert run.code == 0
    assert "support for the same author" in run.out and "Not validated" in run.out
    assert "It is not the odds" in run.out


def test_an_author_of_a_corpus_or_a_library_is_weighed_against_the_rest(cli, folder):
    stylome.Library("authors").add(stylome.read("known"))
    for source in ("known", "authors"):
        [ann], [ben] = (
            cli("verify", source, "letter.txt", "--author", name, "--format", "json").json
            for name in ("Ann", "Ben")
        )
        assert ann["log10_lr"] > 0 > ben["log10_lr"]
        assert (ann["id"], ann["settings"]["reference_writers"]) == ("letter.txt", 9)
    expected = hashlib.sha256((folder / "letter.txt").read_bytes()).hexdigest()
    assert ann["settings"]["file_sha256"]["letter.txt"] == expected


def test_the_suspect_is_taken_out_of_a_given_reference(cli):
    [verdict] = cli(
        "verify", "known/Ann_0.txt", "letter.txt", "--reference", "known", "--format", "json"
    ).json
    assert verdict["validated"] and verdict["settings"]["reference_writers"] == 9


def test_pan_folders_get_an_answer_file(cli, folder):
    assert cli("verify", "test", "--calibrate", "train", "--answers", "answers.txt").code == 0
    answers = dict(line.split() for line in (folder / "answers.txt").read_text().splitlines())
    assert [*answers] == ["test00", "test01", "test02", "test03"]
    scores = [*map(float, answers.values())]
    assert 1 > min(scores[::2]) > max(0.5, *scores[1::2]) and 0 < scores[1] < 0.5


def test_one_author_overrides_the_file_names(cli):
    assert cli("verify", "known", "letter.txt", "--one-author").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("known letter.txt --claimed author --author Ann", "leave out --author"),
        ("known letter.txt --author Anne", "Did you mean Ann?"),
        ("known", "Name the questioned text"),
        ("letter.txt missing.txt", "missing.txt"),
        ("letter.txt letter.txt --calibrate known", "no PAN verification problems"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    run = cli("verify", *arguments.split())
    assert run.code == 2 and message in run.err
