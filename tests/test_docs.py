"""The manual's examples run, its links lead somewhere, and no command is left out of it."""

import csv
import re
import shlex
from pathlib import Path

import pytest
import typer
from writers import text_by

import stylome
from stylome.cli.main import app
from stylome.features import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "FAMILIES", list(catalogue.FAMILIES))
    others = [f"Writer{number}" for number in range(30)]
    for folder, authors, each in (("known", ["Ann", "Ben", "Cat", "Dan"], 5), ("population", others, 3)):
        Path(folder).mkdir()
        for author in authors:
            for seed in range(each):
                Path(folder, f"{author}_Text{seed}.txt").write_text(text_by(author, seed))
    Path("letter.txt").write_text(text_by("Ann", 100))
    Path("essay.txt").write_text(text_by("Ann", 101, 900) + "\n\n" + text_by("Ben", 101, 900))
    Path("new").mkdir()
    for author, writer in (("Ann", "Ann"), ("Ben", "Ben"), ("Cat", "Zed")):
        Path("new", f"{author}_Essay.txt").write_text(text_by(writer, 102))
    with Path("new_posts.csv").open("w", newline="") as file:
        rows = [(f"new{user}", post(user, seed), "2025-02-01") for user in (3, 40) for seed in (10, 11)]
        csv.writer(file).writerows([("account", "text", "date"), *rows])
    with Path("posts.csv").open("w", newline="") as file:
        rows = [
            (
                f"{number}-{seed}",
                f"user{number}",
                post(number, seed),
                f"2024-0{seed + 1}-10",
                "ab"[number % 2],
            )
            for number in range(24)
            for seed in range(4)
        ]
        csv.writer(file).writerows([("id", "author", "text", "date", "label"), *rows])


def post(user, seed):
    return text_by(f"user{user}", seed, 200) + " " + text_by("ab"[user % 2], f"{user} {seed}", 100)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, desk, cli):
    names = {}
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("stylome "):
                command, _, target = line.partition(" > ")
                run = cli(*shlex.split(command, comments=True)[1:])
                assert run.code == 0, f"{line}\n{run.err}"
                if target:
                    Path(shlex.split(target, comments=True)[0]).write_text(run.out)


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
                assert anchor in [
                    re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
                ], page.name


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)

    def commands(group, words):
        for name, command in group.commands.items():
            yield from (
                commands(command, f"{words} {name}") if hasattr(command, "commands") else [f"{words} {name}"]
            )

    assert [name for name in commands(typer.main.get_command(app), "stylome") if name not in manual] == []


@pytest.mark.parametrize("name", stylome.__all__)
def test_every_public_name_is_in_the_api_page_and_has_an_example(name):
    assert f"`{name}" in next(page for page in PAGES if page.name == "api.md").read_text()
    assert name == "StylomeError" or ">>>" in getattr(stylome, name).__doc__
