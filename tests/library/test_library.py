import json
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from writers import known_texts, text_by

import stylome
from stylome import Library, StylomeError
from stylome.fingerprint import cohort
from stylome.fingerprint.scorer import Scorer
from stylome.fingerprint.tally import MOST_RECOUNTED
from stylome.store import adding, packs
from stylome.text.analysis import analyse

AUTHORS = ["Ann", "Ben", "Cat", "Dan"]
# What the release gave the first two questions, from the library in format-1/.
RELEASED_SCORES = [[-3.1814, -3.494], [-3.4895, -3.0142]]
QUESTIONS = [text_by(author, 100) for author in AUTHORS]
either_kind = pytest.mark.parametrize("keep_texts", [True, False])


def firsts(library, texts=QUESTIONS):
    return [ranking[0][0] for ranking in library.rank(texts)]


def scores(library):
    return library.snapshot().scores(analyse(QUESTIONS))


def on_disk(library):
    return b"".join(path.read_bytes() for path in library.path.iterdir())


def reading(monkeypatch):
    """A list that every stored text joins when it is read for indexing from now on."""
    seen, read = [], packs.Bundle.texts
    monkeypatch.setattr(packs.Bundle, "texts", lambda bundle: seen.extend(own := read(bundle)) or own)
    return seen


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "authors")
    library.add(*known_texts(AUTHORS))
    return library


def test_a_library_ranks_as_a_scorer_in_memory_does(library):
    reopened = Library(library.path)
    assert reopened.authors == firsts(reopened) == AUTHORS
    assert np.array_equal(scores(reopened), Scorer.of(*known_texts(AUTHORS)).scores(analyse(QUESTIONS)))
    assert [len(ranking) for ranking in reopened.rank([QUESTIONS[0], "", "🙂"], top=3)] == [3, 0, 0]


@either_kind
def test_answers_name_the_writer(tmp_path, keep_texts):
    library = Library(tmp_path, keep_texts)
    library.add(*known_texts(AUTHORS))
    assert [answer.ranking[0][0] for answer in library.attribute(QUESTIONS, evidence=False)] == AUTHORS


@either_kind
def test_a_text_counts_once_however_it_was_saved(tmp_path, keep_texts):
    library, text = Library(tmp_path, keep_texts), "Příliš žluťoučký kůň.\nÚpěl ódy."
    assert (
        library.add([text, text, " "], "Ann").data().items()
        >= {"added": 1, "duplicates": 1, "empty": 1}.items()
    )
    stamp = library.snapshot().stamp
    assert (
        library.add(["\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n")], "Ann").added == 0
    )
    assert library.snapshot().stamp == stamp
    assert library.add([text], "Ben").added == 1
    assert library.listing().data()[0] == {"author": "Ann", "documents": 1, "words": 5}


@either_kind
def test_history_does_not_show_in_the_scores(tmp_path, keep_texts):
    texts, authors = known_texts(AUTHORS, each=3)
    at_once, by_steps = Library(tmp_path / "one", keep_texts), Library(tmp_path / "two", keep_texts)
    at_once.add(texts, authors)
    by_steps.add(*known_texts(["Eve"]))
    for row in np.random.default_rng(0).permutation(len(texts)):
        by_steps.add([texts[row]], [authors[row]])
    by_steps.remove("Eve")
    assert by_steps.listing().data() == at_once.listing().data()
    assert scores(by_steps) == pytest.approx(scores(at_once), abs=1e-4)
    assert len(list(by_steps.path.iterdir())) < 10


def test_an_author_joins_a_large_library_without_touching_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(cohort, "SIZE", 32)
    texts, authors = known_texts([f"Writer {number}" for number in range(300)], each=1, words=300)
    library = Library(tmp_path / "grown")
    library.add(texts, authors)
    before = library.snapshot().contents
    seen = reading(monkeypatch)
    library.add(*known_texts(["Ann"]))
    after = library.snapshot().contents
    assert set(seen) == set(known_texts(["Ann"])[0])
    assert (after.segments[0].path, after.cohort.path) == (before.segments[0].path, before.cohort.path)
    assert firsts(library)[0] == "Ann"
    ann, ann_names = known_texts(["Ann"])
    whole = Scorer.of(texts + ann, authors + ann_names).scores(analyse(QUESTIONS))
    assert scores(library) == pytest.approx(whole, abs=0.2, rel=0.05)


def test_a_new_member_of_the_cohort_reads_no_other_authors_texts(library, monkeypatch):
    seen = reading(monkeypatch)
    library.add([text_by("Eve")], "Eve")
    assert set(seen) == {text_by("Eve")}


@either_kind
def test_small_batches_and_segments_give_the_same_library(tmp_path, monkeypatch, keep_texts):
    texts, authors = known_texts(AUTHORS, each=12, words=100)
    whole, streamed = Library(tmp_path / "one", keep_texts), Library(tmp_path / "two", keep_texts)
    whole.add(texts, authors)
    monkeypatch.setattr(adding, "_BATCH_BYTES", dict.fromkeys(adding._BATCH_BYTES, 3000))
    monkeypatch.setattr(adding, "_SEGMENT_POSTINGS", 5000)
    order = np.random.default_rng(0).permutation(len(texts))
    streamed.add_stream(stylome.Corpus([str(row)], [texts[row]], [authors[row]]) for row in [*order, 0])
    assert streamed.listing().data() == whole.listing().data()
    assert scores(streamed) == pytest.approx(scores(whole), abs=1e-4)


def test_a_prolific_author_is_kept_as_sketches_too(library, monkeypatch):
    novel = text_by("Eve", 0, 20_000) * (MOST_RECOUNTED // 100_000)
    library.add([novel, novel[1:]], "Eve")
    seen = reading(monkeypatch)
    library.add([text_by("Eve", 1)], "Eve")
    assert seen == [text_by("Eve", 1)]
    assert library.listing().data()[-1] == {
        "author": "Eve",
        "documents": 3,
        "words": 2 * 20_000 * (MOST_RECOUNTED // 100_000) + 400,
    }
    assert firsts(library, [*QUESTIONS, text_by("Eve", 100)]) == [*AUTHORS, "Eve"]
    assert len(" ".join(library.snapshot().documents(["Eve"], words=1000).texts).split()) == pytest.approx(
        1000, rel=0.5
    )


def test_documents_come_back_as_they_were_added(tmp_path):
    corpus = stylome.Corpus(
        ["a", "b"], [" Žluť\r\n\ud800 ", "Plain."], ["Ann", 7], {"date": ["2020-01-02", None]}
    )
    library = Library(tmp_path)
    library.add(corpus)
    found = library.snapshot().documents(["Ann", "7"])
    assert (found.ids, found.texts, found.columns) == (corpus.ids, corpus.texts, corpus.columns)


@either_kind
def test_a_removed_author_leaves_nothing_on_disk(tmp_path, keep_texts):
    never, library = Library(tmp_path / "never", keep_texts), Library(tmp_path / "once", keep_texts)
    never.add(*known_texts(AUTHORS))
    library.add(*known_texts([*AUTHORS, "Zenobia"]))
    library.add(["Quixotic zebras jinx wombats."], "Zenobia")
    traces = [b"Zenobia", cohort.name_hashes(["Zenobia"]).tobytes()]
    assert all(trace in on_disk(library) for trace in traces)
    library.remove("Zenobia")
    assert not any(trace in on_disk(library) for trace in traces)
    assert sorted(file.size for file in library.snapshot().contents.files()) == pytest.approx(
        sorted(file.size for file in never.snapshot().contents.files()), abs=64
    )
    library.remove(*AUTHORS)
    assert sorted(path.name for path in library.path.iterdir() if path.stat().st_size) == ["library.json"]
    library.add(*known_texts(AUTHORS))
    assert firsts(library) == AUTHORS


def test_a_library_of_sketches_holds_no_text_and_stays_one(tmp_path):
    Library(tmp_path, keep_texts=False).add(stylome.Corpus(["secret-id"], [text_by("Ann")], ["Ann"]))
    library = Library(tmp_path)
    library.add(*known_texts(AUTHORS))
    assert not any(pack["blobs"].size for pack in library.snapshot().contents.packs)
    with pytest.raises(StylomeError, match="keeps no texts"):
        library.snapshot().documents(["Ann"])
    with pytest.raises(StylomeError, match="cannot take texts"):
        Library(tmp_path, keep_texts=True).add(["More."], "Ann")


def test_a_snapshot_outlives_later_writes(library):
    snapshot, before = library.snapshot(), scores(library)
    library.remove("Ann")
    assert len(snapshot.documents(["Ann"])) == 5
    assert np.array_equal(snapshot.scores(analyse(QUESTIONS)), before)
    assert library.snapshot().stamp != snapshot.stamp


def test_readers_and_writers_share_a_library(library):
    def write(name):
        for seed in range(3):
            Library(library.path).add([text_by(name, seed)], name)

    def read(shared):
        return {tuple(firsts(library if shared else Library(library.path))) for _ in range(40)}

    with ThreadPoolExecutor(6) as pool:
        writes, reads = pool.map(write, ["Eve", "Fay"]), pool.map(read, [True, True, False, False])
        assert list(reads) == [{tuple(AUTHORS)}] * 4
        list(writes)
    assert library.listing().documents == [5, 5, 5, 5, 3, 3]


@either_kind
def test_merged_libraries_equal_one_built_whole(tmp_path, keep_texts):
    texts, authors = known_texts(AUTHORS)
    left, right, whole, merged = (Library(tmp_path / name, keep_texts) for name in "abcd")
    left.add(texts[:8], authors[:8])
    right.add(texts[8:], authors[8:])
    whole.add(texts, authors)
    assert Library(merged.path).merge(left, right.path).added == 20
    assert merged.merge(left).duplicates == 8
    assert merged.listing().data() == whole.listing().data()
    assert scores(merged) == pytest.approx(scores(whole), abs=1e-4)


def test_sketches_that_share_only_some_documents_are_not_merged(tmp_path, library):
    left, right = Library(tmp_path / "a", keep_texts=False), Library(tmp_path / "b", keep_texts=False)
    left.add(["One.", "Two."], "Ann")
    right.add(["Two.", "Three."], "Ann")
    with pytest.raises(StylomeError, match="some of Ann's documents"):
        left.merge(right)
    with pytest.raises(StylomeError, match="cannot take sketches"):
        library.merge(right)


def test_bad_requests_are_named_and_make_nothing(library, tmp_path):
    missing = Library(tmp_path / "missing")
    for request, message in [
        (lambda: missing.rank(["Text."]), "no library at"),
        (lambda: missing.remove("Ann"), "no library at"),
        (lambda: missing.add(["Text."]), "has no author"),
        (lambda: missing.add_files(tmp_path / "nowhere.csv"), "nowhere.csv"),
        (lambda: library.remove("Ben", "Anne"), "Did you mean 'Ann'"),
        (lambda: library.rank("One text."), "list of texts"),
        (lambda: library.rank(["Text."], top=0), "top is 0"),
        (lambda: library.merge(library.path), "itself"),
        (lambda: Library(tmp_path), "not a library"),
        (lambda: Library(library.path / "library.json"), "is a file"),
    ]:
        with pytest.raises(StylomeError, match=message):
            request()
    assert not missing.path.exists()
    assert library.authors == AUTHORS


def test_a_library_of_format_1_still_opens_and_grows(tmp_path):
    """It holds known_texts(["Ann", "Ben"], each=2, words=16). Never make it again."""
    library = Library(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old"))
    texts, authors = known_texts(["Ann", "Ben"], each=2, words=16)
    assert sorted(library.snapshot().documents(["Ann", "Ben"]).texts) == sorted(texts)
    assert library.add([*texts, text_by("Cat")], [*authors, "Cat"]).added == 1


def test_a_library_of_format_1_gains_vectors_and_keeps_its_fingerprints(tmp_path, cli):
    path = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    before, manifest = scores(Library(path)), (path / "library.json").read_bytes()
    assert (path / "library.json").read_bytes() == manifest
    assert "stored the style vectors of 2 authors" in cli("library", "upgrade", path).out
    assert cli("library", "upgrade", path).out == "The library is up to date: there was nothing to upgrade.\n"
    store = Library(path).snapshot()
    assert json.loads(store.manifest)["format"] == 2 and scores(Library(path)) == pytest.approx(before)
    fresh = Scorer.of(*known_texts(["Ann", "Ben"], each=2, words=16))
    assert np.array_equal(store.contents.roster.vectors, fresh.styles.vectors)
    store.styles = None
    assert store.scores(analyse(QUESTIONS[:2])) == pytest.approx(np.array(RELEASED_SCORES), abs=1e-3)


@pytest.mark.parametrize("name", ["format-1-sketches", "format-2"])
def test_the_other_stored_libraries_open_and_grow(tmp_path, name):
    """They hold the same texts. Never make them again."""
    library = Library(shutil.copytree(Path(__file__).with_name(name), tmp_path / "old"))
    assert library.rank(known_texts(["Ann", "Ben"], each=1, words=16)[0], top=1)[1][0][0] == "Ben"
    assert library.add([text_by("Cat")], ["Cat"]).added == 1
    assert (library.snapshot().styles is None) == (name == "format-1-sketches")
