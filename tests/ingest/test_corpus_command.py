import csv

import pytest
from writers import text_by

import stylome
from stylome.ingest import limits

DISCLAIMER = "This message and all that comes with it are meant only for the person to whom it was addressed."


@pytest.fixture
def messy(folder):
    return folder(
        {
            "Ann_1.txt": f"By Ann Lee\n\n{text_by('Ann', words=600)} {DISCLAIMER}",
            "Ben_1.txt": f"{text_by('Ben', words=600)} So says Ben. {DISCLAIMER}",
            "Cyril_1.txt": "Včera jsme šli do lesa a našli jsme tam hodně hub, které jsme večer usmažili. "
            * 3,
            "Dan_1.pdf": "not a PDF",
        }
    )


def test_the_summary_says_what_would_mislead(cli, messy):
    run = cli("corpus", messy)
    assert run.out.startswith("3 documents by 3 authors")
    for told in (
        "bylines",
        "Dan_1.pdf",
        "style from: Cyril.",
        "Cyril (cs)",
        "away: Ben.",
        "This message and all",
    ):
        assert told in run.out


def test_json_is_data_alone_and_stored_text_stays_whole(cli, messy):
    run = cli("corpus", messy, "--format", "json")
    assert [(row["id"], row["author"], row["language"]) for row in run.json][1:] == [
        ("Ben_1.txt", "Ben", "en"),
        ("Cyril_1.txt", "Cyril", "cs"),
    ]
    assert run.json[0]["text"].endswith(DISCLAIMER)
    assert "Dan_1.pdf" in run.err


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl", "out.csv", "stylo"])
def test_out_reads_back_though_later_batches_bring_new_columns(cli, folder, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "BATCH_DOCUMENTS", 1)
    path = folder(
        {"Ann_1.txt": "- One.", "Ben_1.html": "<b>Two.</b>", "p.csv": "author,text,age\nCat,Three.,3"}
    )
    assert cli("corpus", path, "--out", tmp_path / name).code == 0
    back = stylome.read(tmp_path / name)
    assert (back.authors, back.texts) == (["Ann", "Ben", "Cat"], ["- One.", "Two.", "Three."])
    if name != "stylo":
        assert (back.column("age"), back.column("bold")) == ([None, None, "3"], [None, 1, None])


def test_exports_hold_no_formula_and_no_path(cli, folder, tmp_path):
    path = folder({"p.csv": "author,text\n../a_b,=1+1\na/b,@x\nA-B,y"})
    cli("corpus", path, "--out", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1", "'@x", "y"]
    cli("corpus", path, "--out", tmp_path / "stylo")
    assert len({author.lower() for author in stylome.read(tmp_path / "stylo").authors}) == 3


def test_out_never_replaces_a_source_or_a_full_folder(cli, folder):
    path = folder({"p.csv": "author,text\nAnn,One.", "kept/x.txt": "Mine."})
    for source, out in (
        (path / "p.csv", path / "p.csv"),
        (path, path / "p.csv"),
        (path / "p.csv", path / "kept"),
    ):
        assert cli("corpus", source, "--out", out).code == 2
    assert (path / "p.csv").read_text() == "author,text\nAnn,One."
