import json
import unicodedata

import pytest
import saved_as
from saved_as import zipped
from writers import text_by

import stylome
from stylome import StylomeError
from stylome.ingest.pan import Problem, problems_in
from stylome.ingest.writing import save


@pytest.mark.parametrize(
    "names",
    [
        ("Ann_One.txt", "Ann_Two_More.txt", "Ben_One.txt"),
        ("Ann_-_One.txt", "Ann_-_Two.TXT", "Ben_-_Vol. 2"),
        ("Ann/essay_1.txt", "Ann/old/essay_2.txt", "Ben/essay_1.txt"),
        ("Ann/Bleak_Days.txt", "Ann/The_Mill.txt", "Ben/The_Pond.txt"),
        ("corpus/Ann_One.txt", "corpus/Ann_Two.txt", "corpus/Ben_One.txt"),
        ("download/Ann_One.txt", "download/Ann_Two.txt", "download/Ben_One.txt"),
        ("download/Ann/1.txt", "download/Ann/2.txt", "download/Ben/1.txt"),
        ("primary_set/Ann_One.txt", "primary_set/Ann_Two.txt", "secondary_set/Ben_One.txt"),
        ("Ann_One.txt", "old/Ann_Two.txt", "old/Ben_One.txt"),
        ("2019/Ann_One.txt", "2020/Ann_Two.txt", "2020/Ben_One.txt"),
    ],
)
def test_authors_from_paths_in_a_folder_and_in_an_archive(folder, tmp_path, names):
    files = dict.fromkeys(names, "Some words.")
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for source in (folder(files), tmp_path / "all.zip"):
        corpus = stylome.read(source)
        assert (corpus.ids, corpus.authors) == (list(names), ["Ann", "Ann", "Ben"])


def test_a_kind_of_text_is_no_author(folder):
    assert stylome.read(folder({"essay_1.txt": "One.", "Letter_2.txt": "Two."})).authors == [None, None]


def test_folders_or_names_is_asked_when_both_could_be_authors(folder):
    path = folder(
        {f"{kind}/{name}_x.txt": "Words." for kind in ("novels", "poems") for name in ("Ann", "Ben")}
    )
    with pytest.raises(StylomeError, match="--authors-from"):
        stylome.read(path)
    assert stylome.read(path, authors_from="names").authors == ["Ann", "Ben"] * 2
    assert set(stylome.read(path, authors_from="folders").authors) == {"novels", "poems"}


def test_the_path_and_the_file_both_name_an_author(folder):
    files = {
        "Ann_typed.docx": saved_as.docx(["Words."], "The Secretary"),
        "Capek_RUR.xml": saved_as.xml(["Words."], "Karel Čapek"),
        "Pride_and_Fall.xml": saved_as.xml(["Words."], "Ben Ode"),
    }
    corpus = stylome.read(folder(files))
    assert corpus.authors == ["Ann", "Capek", "Ben Ode"]
    assert [notice.source for notice in corpus.notices] == ["Pride_and_Fall.xml"]


@pytest.mark.parametrize(
    "table",
    [
        "File;Author;Genre\ndoc_1.txt;Ann;a\nC:\\x\\doc_2.txt;007;b",
        "no,author,genre\ndoc_1,Ann,a\ndoc_2,007,b",
    ],
)
def test_labels_in_a_table(folder, tmp_path, table):
    path = folder({"doc_1.txt": "One.", "doc_2.txt": "Two.", "doc_3.txt": "Three."})
    (tmp_path / "labels.csv").write_text(table)
    given = stylome.read(path, metadata=tmp_path / "labels.csv")
    for corpus in (given, stylome.read(folder({"metadata.csv": table}))):
        assert (corpus.authors, corpus.column("genre")) == (["Ann", "007", None], ["a", "b", None])
        assert "no row for doc_3.txt" in corpus.notices[0].message


def test_jgaap_list(folder, tmp_path):
    (tmp_path / "outside.txt").write_text("Far.")
    rows = "Ann,t/a.txt,First\nBen,/home/other/t/b.txt,\nBen,t/gone.txt,\n"
    rows += f"Cat,{tmp_path}/outside.txt,\n,t/q.txt,"
    path = folder({"list.csv": rows, "t/a.txt": "One.", "t/b.txt": "Two.", "t/q.txt": "Who?"}) / "list.csv"
    corpus = stylome.read(path)
    assert (corpus.authors, corpus.texts) == (["Ann", "Ben", "Cat", None], ["One.", "Two.", "Far.", "Who?"])
    assert "gone.txt" in corpus.notices[0].message
    assert stylome.read(path, known=True, confined=True).authors == ["Ann", "Ben"]


def test_pan_attribution(folder):
    truth = {"ground_truth": [{"unknown-text": "unknown00001.txt", "true-author": "candidate00001"}]}
    problem = {
        "problem-info.json": "{}",
        "ground-truth.json": json.dumps(truth),
        "candidate00001/known00001.txt": text_by("Ann"),
        "unknown/unknown00001.txt": text_by("Ann"),
    }
    path = folder({f"problem{n}/{name}": text for n in (1, 2) for name, text in problem.items()})
    corpus = stylome.read(path)
    assert corpus.authors == ["problem1/candidate00001"] * 2 + ["problem2/candidate00001"] * 2
    assert corpus.column("problem") == ["problem1", "problem1", "problem2", "problem2"]
    assert (corpus.column("split"), corpus.notices) == (["train", "test"] * 2, [])
    assert stylome.read(path / "problem1", known=True).ids == ["candidate00001/known00001.txt"]
    assert stylome.read(path / "problem1", questioned=True).ids == ["unknown/unknown00001.txt"]


def test_pan_verification(folder):
    files = {
        f"EN{n}/{name}.txt": f"{name} {n}" for n in (1, 2, 3) for name in ("known01", "known02", "unknown")
    }
    problems = problems_in(stylome.read(folder(files | {"truth.txt": "\ufeffEN1 Y\r\nEN2 N\r\n"})))
    assert problems[0] == Problem("EN1", ["known01 1", "known02 1"], "unknown 1", True)
    assert [problem.same for problem in problems] == [True, False, None]


MESSY = {
    "Ann_1.txt": text_by("Ann"),
    "Ann_2.txt": text_by("Ann"),
    "Ann_3.txt": " \n",
    "Ben_1.txt": "Five words are in here.",
}


def test_nothing_is_dropped_silently(folder):
    strays = {"Ben_2.docx": "not a zip", "Ben_3.jpg": b"\xff\xd8", ".DS_Store": b"\0", "README.md": "About."}
    corpus = stylome.read(folder(MESSY | strays))
    assert corpus.ids == ["Ann_1.txt", "Ben_1.txt"]
    told = " ".join(notice.message for notice in corpus.notices)
    assert all(name in told for name in ("Ann_2.txt", "Ann_3.txt", *strays))


def test_every_questioned_text_is_kept_or_is_an_error(folder):
    corpus = stylome.read(folder(MESSY), questioned=True)
    assert (corpus.ids, set(corpus.authors)) == (list(MESSY), {None})
    with pytest.raises(StylomeError, match=r"broken\.docx"):
        stylome.read(folder({"broken.docx": "not a zip"}), questioned=True)


def test_thousands_of_five_word_files(folder):
    corpus = stylome.read(folder({f"A{n % 7}_{n}.txt": "Five words are in here." for n in range(2000)}))
    assert (len(corpus), len(set(corpus.authors))) == (2000, 7)


def test_files_of_one_name_get_different_ids(folder):
    path = folder({"a/x.txt": "One.", "b/x.txt": "Two."})
    assert len(set(stylome.read(path / "a/x.txt", path / "b/x.txt").ids)) == 2


def test_a_folder_that_links_to_itself_is_read_once(folder):
    path = folder({"Ann_1.txt": "One."})
    (path / "again").symlink_to(path)
    assert stylome.read(path).ids == ["Ann_1.txt"]


def test_missing_and_empty_sources_and_unknown_options(tmp_path):
    with pytest.raises(StylomeError, match="nowhere: no such file"):
        stylome.read(tmp_path / "nowhere")
    with pytest.raises(StylomeError, match="no texts in"):
        stylome.read(tmp_path)
    with pytest.raises(StylomeError, match="no option 'colour'"):
        stylome.read(tmp_path, colour=1)


def test_a_zip_made_on_a_mac(read):
    name = unicodedata.normalize("NFD", "Čapek").encode()
    blank = "x" * len(name)  # zipfile would flag the real name as UTF-8, which a Mac does not.
    archive = zipped({f"k/{blank}_RUR.txt": "Words.", f"__MACOSX/k/._{blank}_RUR.txt": "\0"})
    assert read("k.zip", archive.replace(blank.encode(), name)).authors == ["Čapek"]


def test_editors_backups_are_no_texts(folder):
    names = ("Ann/a.txt", "Ann/a.txt~", "Ann/#a.txt#", "Ann/~$a.docx", "Ann/.~lock.a.odt#")
    corpus = stylome.read(folder(dict.fromkeys(names, "Words.")))
    assert (corpus.ids, len(corpus.notices)) == (["Ann/a.txt"], 4)


def test_a_particle_is_not_the_whole_name(folder):
    path = folder({"de_Quincey_Opium.txt": "One.", "de_Vere_Poems.txt": "Two."})
    assert stylome.read(path).authors == ["de Quincey", "de Vere"]


def test_a_path_may_start_at_home(folder, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder({"Ann_a.txt": "Words."})))
    assert stylome.read("~/Ann_a.txt").authors == ["Ann"]


def test_a_saved_stylo_folder_invents_no_author(read, tmp_path):
    save(read("a.csv", "author,text\nAnn,One.\n,Two.\n"), tmp_path / "stylo")
    assert stylome.read(tmp_path / "stylo").authors == ["Ann", None]


def test_authors_folders_given_one_by_one(folder):
    path = folder(dict.fromkeys(("Ann/Old_Tale.txt", "Ann/New_Tale.txt", "Ben/The_Pond.txt"), "Words."))
    sources = path / "Ann", path / "Ben"
    assert "--authors-from folders" in stylome.read(*sources).notices[0].message
    corpus = stylome.read(*sources, authors_from="folders")
    assert (corpus.authors, corpus.notices) == (["Ann", "Ann", "Ben"], [])
