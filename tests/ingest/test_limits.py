import gzip
import pickle
import random
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from saved_as import WRITERS, ods_rows, zipped
from writers import text_by

import stylome
from stylome import StylomeError
from stylome.corpus import joined
from stylome.ingest import limits
from stylome.ingest.batches import corpus_of
from stylome.ingest.document import Document
from stylome.ingest.listing import list_files
from stylome.ingest.options import Options
from stylome.ingest.reading import read_entries, stream
from stylome.ingest.writing import save


def test_expansion_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1000)
    padding = b" " * 2_000_000
    packed = {
        "a.zip": zipped({"a.txt": padding}),
        "a.docx": zipped({"a": padding}),
        "a.txt.gz": gzip.compress(padding),
        "a.txt.zst": zstandard.compress(padding),
    }
    for name, content in packed.items():
        with pytest.raises(StylomeError, match=f"{name}: it expands more than 200 times"):
            read(name, content)


def test_zstd_of_several_frames_is_whole_and_a_cut_one_is_refused(read):
    packed = zstandard.compress(b"One, ") + zstandard.compress(text_by("Ann").encode())
    assert read("a.zst", packed).texts == ["One, " + text_by("Ann")]
    with pytest.raises(StylomeError, match="cut short"):
        read("a.zst", packed[:-9])


def test_repeated_cells_of_a_spreadsheet_count_only_before_a_value(read):
    cell = (
        '<table:table-cell office:value-type="string" table:number-columns-repeated="{}"><text:p>{}</text:p>'
    )
    row = '<table:table-row table:number-rows-repeated="{}">' + cell + "</table:table-cell></table:table-row>"
    padding = '<table:table-row table:number-rows-repeated="1000000">'
    padding += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    assert read("a.ods", ods_rows(row.format(1, 1, "text") + row.format(1, 1, "One.") + padding)).texts == [
        "One."
    ]
    with pytest.raises(StylomeError, match="limit of 50,000,000 cells"):
        read("a.ods", ods_rows(row.format(1_000_000, 1000, "x")))


def test_a_file_too_large_to_parse_is_refused_unread(tmp_path):
    with (tmp_path / "a.html").open("wb") as file:
        file.truncate(limits.WHOLE_FILE + 1)
    with pytest.raises(StylomeError, match="limit of 256 MB"):
        stylome.read(tmp_path / "a.html")


@pytest.mark.parametrize("name", ["a.xml", "a.html"])
def test_nesting(read, name):
    assert read(name, "<div>" * 240 + "Deep." + "</div>" * 240).texts == ["Deep."]
    for depth in (300, 5000):
        with pytest.raises(StylomeError, match="limit of 256"):
            read(name, "<div>" * depth + "Deep." + "</div>" * depth)


def test_entities(read, tmp_path):
    assert read("a.xml", '<!DOCTYPE p [<!ENTITY e "inner">]><p>An &e; one.</p>').texts == ["An inner one."]
    (other := tmp_path / "other.txt").write_text("other words")
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declared in (f'<!ENTITY e9 SYSTEM "{other.as_uri()}">', f'<!ENTITY e0 "ha">{growing}'):
        with pytest.raises(StylomeError, match="XML"):
            read("a.xml", f"<!DOCTYPE p [{declared}]><p>&e9;</p>")


def test_names_in_an_archive_lead_nowhere(read, tmp_path):
    assert read("a.zip", zipped({"../Ann_x.txt": "One."})).ids == ["Ann_x.txt"]
    assert [path.name for path in tmp_path.rglob("*.*")] == ["a.zip"]


def test_a_huge_text_arrives_in_pieces(folder, monkeypatch):
    for name, size in {"ONE_TEXT": 5000, "PIECE": 2000, "BATCH_CHARACTERS": 4000}.items():
        monkeypatch.setattr(limits, name, size)
    text = "\n\n".join([text_by("Ann")] * 10)
    batches = list(stream(folder({"Ann_all.txt": text.encode("utf-16")})))
    corpus = joined(batches)
    assert len(batches) > 3
    assert "\n\n".join(corpus.texts) == text
    assert (set(corpus.authors), set(corpus.column("work"))) == ({"Ann"}, {"Ann_all.txt"})


def test_shares_of_a_listing_read_as_the_whole_does(folder):
    path = folder({f"A{n}_x.txt": text_by(n) for n in range(6)} | {"p.csv": "author,text,age\nBen,One.,3"})
    entries = pickle.loads(pickle.dumps(list_files([path], Options()).entries))
    shares = joined(batch for share in (entries[:3], entries[3:]) for batch in read_entries(share, Options()))
    assert shares == stylome.read(path)


def test_a_text_file_needs_no_heavy_library(folder):
    code = "import sys, stylome; stylome.read(sys.argv[1]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", code, folder({"a.txt": "Words."})], capture_output=True, text=True
    )
    assert "stylome.ingest.reading" in run.stdout
    assert not {"polars", "lxml", "numba", "scipy", "pypdfium2"} & set(run.stdout.split())


def mutated(data, draw):
    data = bytearray(data)
    for _ in range(draw.randint(1, 4)):
        at, source = draw.randrange(len(data) + 1), draw.randrange(len(data) + 1)
        data[at : at + draw.choice([0, 1, 1, 8, 300])] = draw.choice(
            [b"", draw.randbytes(1), data[source : source + 40], bytes([draw.choice(b'<>{}"\\\n,&9')])]
        )
    return bytes(data)


def damaged(data, draw):
    """Half of the time an archive stays sound, so that the damage reaches the parser inside."""
    if not data.startswith(b"PK") or draw.random() < 0.5:
        return mutated(data, draw)
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = draw.choice(sorted(members))
    return zipped(members | {name: mutated(members[name], draw)})


@pytest.mark.parametrize("suffix", WRITERS)
def test_damaged_files_give_a_corpus_or_one_clear_error(read, suffix):
    sound, draw = WRITERS[suffix](text_by("Ann", words=120).split("\n\n"), "Ann"), random.Random(suffix)
    for _ in range(20):
        try:
            corpus = read(f"a.{suffix}", damaged(sound, draw))
        except StylomeError as error:
            assert f"a.{suffix}" in str(error)
        else:
            assert corpus.table.height == len(corpus) > 0


MARKS = [
    "\n",
    "\n\n",
    "> ",
    "-- ",
    "By Ann",
    "wrote:",
    "From: a@b",
    "Thanks,",
    "<p>",
    "</p>",
    '"',
    "— ",
    " ",
    "word",
]


@given(st.lists(st.sampled_from(MARKS) | st.text(max_size=5)).map("".join), st.booleans())
def test_cleaning_never_fails_or_adds(text, without_speech):
    [cleaned] = corpus_of([Document(text, "Ann")], questioned=True, without_speech=without_speech).texts
    assert len(cleaned.split()) <= len(text.replace("<", " x ").split())


@given(st.lists(st.tuples(*[st.text('=+-@,;"\t aé0', min_size=1).map("{}x".format)] * 2), min_size=1))
def test_what_is_saved_reads_back(tmp_path_factory, pairs):
    corpus = corpus_of([Document(text, author, str(at)) for at, (author, text) in enumerate(pairs)])
    for name in ("a.csv", "a.jsonl", "a.parquet"):
        save(corpus, path := tmp_path_factory.getbasetemp() / name)
        back = stylome.read(path)
        assert (back.ids, back.authors, back.texts) == (corpus.ids, corpus.authors, corpus.texts)
