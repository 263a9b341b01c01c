import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import known_texts, text_by

from stylome import Library, StylomeError
from stylome.store import adding, files, transaction

AUTHORS = ["Ann", 'Ben "the pen" \\', "Cát", "Dan", "Eve"]
QUESTIONS = [text_by(author, 100) for author in AUTHORS]


def contents_of(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def harm(file, how="overwrite", place=0.5):
    data = file.read_bytes()
    at = int(place * len(data))
    file.unlink()  # Another test's library may have it mapped.
    if how != "delete":
        rest = bytes(byte ^ 0x55 for byte in data[at : at + 64]) + data[at + 64 :]
        file.write_bytes(data[:at] + rest * (how == "overwrite"))


def assert_same(path, expected):
    found = Library(path)
    assert found.listing().data() == expected.listing().data()
    for ours, theirs in zip(found.rank(QUESTIONS), expected.rank(QUESTIONS), strict=True):
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-3)
    assert Library.check(path).faults == []
    assert len(contents_of(path)) == Library.check(path).files + 1  # And the lock.


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """With several segments, one of which holds a row that a later one supersedes."""
    library = Library(tmp_path_factory.mktemp("original"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transaction, "_MOST_SUPERSEDED", 1)
        patch.setattr(transaction, "_STEP", 0)
        library.add(*known_texts(AUTHORS[:3], each=2))
        library.add(*known_texts(AUTHORS[3:], each=2))
        library.add([text_by("Ann", 7)], ["Ann"])
    assert len(library.snapshot().contents.segments) == 3
    return library.path


@pytest.fixture(scope="module")
def fresh(original, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("fresh"))
    library.merge(original)
    return library


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original, tmp_path / "library")


def named(path, *suffixes):
    """In the manifest's order, which unlike the names is the same in every run."""
    names = json.loads((path / "library.json").read_text())["files"]
    return [path / name for name in names if name.endswith(suffixes)]


@settings(max_examples=25)
@given(
    st.sets(st.integers(0, 4), min_size=1),
    st.sampled_from(["overwrite", "cut", "delete"]),
    st.floats(0, 0.99),
)
def test_a_repair_restores_every_answer_or_changes_nothing(
    original, fresh, tmp_path_factory, which, how, place
):
    path = shutil.copytree(original, tmp_path_factory.mktemp("damaged") / "library")
    harmed = [named(path, ".index", ".authors", ".cohort")[number] for number in which]
    for file in harmed:
        harm(file, how, place)
    before, checkup = contents_of(path), Library.check(path)
    assert {fault.file for fault in checkup.faults} == {file.name for file in harmed}
    assert (checkup.is_sound, contents_of(path)) == (False, before)
    if checkup.is_repairable:
        assert Library.repair(path).faults == checkup.faults
        assert_same(path, fresh)
    else:
        assert {".index", ".authors"} <= {file.suffix for file in harmed}  # Both copies of some name.
        with pytest.raises(StylomeError, match="only copy of some authors' names"):
            Library.repair(path)
        assert contents_of(path) == before


def test_the_commands_find_and_mend_a_damaged_index(path, fresh, cli):
    assert "is sound: " in cli("library", "check", path).out
    index = named(path, ".index")[-1]
    harm(index)
    assert "stylome library check" in cli("library", "list", path).err
    run = cli("library", "check", path)
    assert (run.code, index.name in run.err, "stylome library repair" in run.out) == (2, True, True)
    assert json.loads(cli("library", "check", path, "--format", "json").out)["faults"] == [
        {"file": index.name, "fault": "is not as it was written", "loss": None}
    ]
    assert "Rebuilt 1 damaged file" in cli("library", "repair", path).out
    assert_same(path, fresh)
    before = contents_of(path)
    assert not cli("library", "repair", path, "--format", "json").json["repaired"]
    assert contents_of(path) == before


def test_an_open_library_checks_the_disk_and_not_its_memory(path):
    library = Library(path)
    harm(named(path, ".index")[0])
    assert not library.check().is_sound
    assert library.repair().is_sound
    assert [ranking[0][0] for ranking in library.rank(QUESTIONS)] == AUTHORS


@pytest.mark.parametrize("suffix", [".texts", ".json"])
def test_what_has_no_other_copy_is_not_repaired(path, cli, suffix):
    file = next(path.glob(f"*{suffix}"))
    harm(file, "cut")
    before, run = contents_of(path), cli("library", "repair", path)
    assert (run.code, f"cannot be repaired: {file.name}" in run.err, contents_of(path)) == (2, True, before)


def test_a_pack_that_the_manifest_omits_is_not_swept_away(path):
    manifest = json.loads((path / "library.json").read_text())
    harm(named(path, ".index")[0])
    del manifest["files"][named(path, ".texts")[0].name]
    (path / "library.json").write_text(json.dumps(manifest))
    before = contents_of(path)
    with pytest.raises(StylomeError, match="cannot be repaired: library"):
        Library.repair(path)
    assert contents_of(path) == before


@pytest.mark.parametrize("kind", ["sketches", "events"])
def test_without_texts_all_but_the_sketches_can_be_rebuilt(tmp_path, kind):
    library = Library(tmp_path, keep_texts=False)
    if kind == "events":
        library.add_events([(actor, event) for actor in AUTHORS for event in "abc"])
    else:
        library.add(*known_texts(AUTHORS, each=2))
    before = library.listing().data()
    for file in named(tmp_path, ".authors", ".cohort"):
        harm(file, "delete")
    Library.repair(tmp_path)
    assert Library(tmp_path).listing().data() == before
    harm(named(tmp_path, ".index")[0])
    assert [fault.loss for fault in Library.check(tmp_path).faults] == ["the only copy of some sketches"]


@pytest.mark.parametrize("suffix", [".index", ".authors"])
def test_a_library_of_the_first_format_is_repaired(tmp_path, suffix):
    stored = Path(__file__).with_name("format-1")
    path = shutil.copytree(stored, tmp_path / "library")
    harm(named(path, suffix)[0])
    Library.repair(path)
    assert Library(path).listing().data() == Library(stored).listing().data()


def test_a_prolific_author_is_sketched_again(tmp_path, monkeypatch):
    monkeypatch.setattr(adding, "MOST_RECOUNTED", 3000)
    Library(tmp_path).add(*known_texts(AUTHORS[:2]))
    before = Library(tmp_path).snapshot().contents.tally(0)
    harm(named(tmp_path, ".index")[0])
    Library.repair(tmp_path)
    after = Library(tmp_path).snapshot().contents.tally(0)
    assert after.words == before.words
    np.testing.assert_array_equal(after.sketches[0].counts, before.sketches[0].counts)


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_repair_that_is_stopped_can_be_run_again(path, fresh, monkeypatch, stop):
    def sync(descriptor):
        if any(path.glob(f"*.authors{files.DRAFT}")):
            raise stop

    harm(named(path, ".index")[0])
    before = contents_of(path)
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, StylomeError)):
        patch.setattr(os, "fsync", sync)
        Library.repair(path)
    assert contents_of(path).items() >= before.items()
    Library.repair(path)
    assert_same(path, fresh)


@pytest.mark.parametrize("command", ["check", "repair"])
def test_a_folder_that_is_no_library_is_left_alone(cli, tmp_path, command):
    for folder in (tmp_path, tmp_path / "nowhere"):
        assert "There is no library at" in cli("library", command, folder).err
    assert contents_of(tmp_path) == {}


def flip_in_place(file):
    before = file.stat()
    with file.open("r+b") as opened:
        opened.write(bytes(byte ^ 0x55 for byte in file.read_bytes()[:4096]))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("suffix", [".index", ".authors", ".cohort", ".texts"])
@pytest.mark.parametrize("damage", [flip_in_place, lambda file: os.truncate(file, 10), Path.unlink])
def test_damage_under_an_open_library_stops_its_answers_until_it_is_mended(original, path, suffix, damage):
    library, file = Library(path), named(path, suffix)[0]
    before, store = library.rank(QUESTIONS), library.snapshot()
    assert library.snapshot() is store
    time.sleep(0.02)  # A tick of the file system's clock.
    damage(file)
    for ask in (library.rank, library.attribute):
        with pytest.raises(StylomeError, match=f"damaged: {file.name}"):
            ask(QUESTIONS)
    Path(shutil.copy2(original / file.name, path / "restored")).replace(file)
    assert library.rank(QUESTIONS) == before


def test_a_failed_check_stops_answers_where_damage_moved_no_time(path, monkeypatch):
    file, status = named(path, ".index")[0], files._status
    monkeypatch.setattr(files, "_status", lambda path: ())
    library = Library(path)
    flip_in_place(file)
    unnoticed = status(file)
    time.sleep(0.02)
    assert not library.check().is_sound
    assert status(file) != unnoticed  # Which is how other processes learn of it.
    with pytest.raises(StylomeError, match=f"damaged: {file.name}"):
        library.rank(QUESTIONS)
    library.repair()
    assert [ranking[0][0] for ranking in library.rank(QUESTIONS)] == AUTHORS
