import hashlib
import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import typer
from writers import text_by

import stylome
from stylome import records
from stylome.cli.main import app
from stylome.cli.replay import command_line
from stylome.records import archive


@pytest.fixture
def case(tmp_path, monkeypatch):
    (tmp_path / "desk" / "known").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "desk")
    for author in ("Ann", "Ben"):
        for seed in range(2):
            Path("known", f"{author}_{seed}.txt").write_text(text_by(author, seed, 200))
    Path("known", ".secret").write_text("Never read.")
    Path("..", "letter.txt").write_text(text_by("Ann", 100, 200))


@pytest.fixture
def recorded(case, cli):
    run = cli("verify", "known", "../letter.txt", "--author", "Ann", "--record", "case.zip")
    assert run.code == 0, run.err
    with zipfile.ZipFile("case.zip") as file:
        return {name: file.read(name) for name in file.namelist()}


def repacked(members, rehash=True, **fields):
    manifest = json.loads(members[archive.MANIFEST]) | fields
    files = {name: data for name, data in members.items() if name != archive.MANIFEST}
    if rehash:
        manifest["sha256"] = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    with zipfile.ZipFile("changed.zip", "w") as file:
        for name, data in (files | {archive.MANIFEST: json.dumps(manifest)}).items():
            file.writestr(name, data)
    return "changed.zip"


def test_a_record_holds_the_case_and_says_what_differs(recorded, cli):
    digest = hashlib.sha256(Path("known/Ben_1.txt").read_bytes()).hexdigest()
    assert digest in json.loads(recorded[archive.MANIFEST])["sha256"].values()
    assert digest in recorded[archive.REPORT].decode()
    assert not any(".secret" in name for name in recorded)
    shutil.rmtree("known")
    [verdict] = json.loads(recorded[archive.RESULT])
    forged = recorded | {archive.RESULT: json.dumps([verdict | {"log10_lr": 9.0}]).encode()}
    run = cli("rerun", repacked(forged), "--format", "json")
    assert run.code == 1
    assert json.loads(run.out)["differences"] == [
        {"place": "[0].log10_lr", "recorded": 9.0, "rerun": pytest.approx(verdict["log10_lr"], abs=1e-4)}
    ]


def test_a_library_and_standard_input_rerun_the_same(case, cli, monkeypatch):
    stylome.Library("authors").add(stylome.read("known"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text_by("Ben", 100).encode())))
    assert cli("attribute", "authors", "-", "--closed", "--no-evidence", "--record", "case.zip").code == 0
    shutil.rmtree("authors")
    run = cli("rerun", "case.zip")
    assert (run.code, run.out.splitlines()[0]) == (0, "The result is the same.")


def test_python_makes_a_record(case):
    assert records.record(["corpus", "known"], "case.zip") == json.loads(
        zipfile.ZipFile("case.zip").read("result.json")
    )


def test_a_changed_or_foreign_record_is_refused(recorded, cli):
    letter = next(name for name in recorded if name.endswith("letter.txt"))
    for members, options, cause in [
        (recorded | {letter: b"Other words."}, {"rehash": False}, "does not match its hash"),
        (recorded | {"inputs/more.txt": b""}, {"rehash": False}, "added or removed"),
        (recorded | {"inputs/../../out.txt": b""}, {}, "has no place in a record"),
        (recorded | {"stylome/__init__.py": b""}, {}, "has no place in a record"),
        (recorded, {"command": "library remove"}, "not an analysis"),
        (recorded, {"arguments": []}, "damaged"),
        (recorded, {"format": 99}, "newer Stylome"),
    ]:
        run = cli("rerun", repacked(members, **options))
        assert run.code == 2 and cause in run.err
    assert "not a sound case record" in cli("rerun", "../letter.txt").err


@pytest.mark.parametrize(
    "arguments",
    [
        {"report": "report.html"},
        {"save": {"input": "inputs/a"}},
        {"scheduler": "elsewhere"},
        {"unheard_of": 1},
        {"known": "/outside"},
        {"known": ".."},
        {"known": "~"},
        {"encoder": "../outside"},
        {"reference": {"input": "inputs/../../outside"}},
    ],
)
def test_a_rerun_takes_nothing_that_writes_or_leads_outside(arguments, tmp_path):
    with pytest.raises(ValueError, match=r"does not take|not among its files|no place"):
        command_line(archive.Manifest("attribute", arguments), tmp_path)


def test_values_stay_values(tmp_path):
    words = command_line(
        archive.Manifest("verify", {"known": "--report=a", "author": "--report=b"}), tmp_path
    )
    assert words == ["verify", "--confined", "--author", "--report=b", "--", "--report=a"]


def test_every_command_with_the_option_is_an_analysis_or_refuses_it(case, cli):
    def recordable(group, words):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from recordable(command, [*words, name])
            elif any(one.name == "record" and one.param_type_name == "option" for one in command.params):
                yield " ".join([*words, name])

    others = set(recordable(typer.main.get_command(app), [])) - archive.ANALYSES
    assert {name.split()[0] for name in others} <= {"library", "encoder", "crawl"}
    run = cli("library", "add", "authors", "known", "--record", "case.zip")
    assert "not an analysis" in run.err and not Path("authors").exists()
