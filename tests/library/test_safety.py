import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

from stylome import Library, StylomeError, progress
from stylome.store import adding, files, folder, segments, transaction

AUTHORS, LATER = ["Ann", "Ben"], ["Cat", "Dan", "Eve"]


def contents_of(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def is_sound(path, authors):
    library = Library(path)
    ranked = library.rank([text_by(author, 100) for author in authors])
    return library.authors == [ranking[0][0] for ranking in ranked] == authors


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("original"))
    library.add(*known_texts(AUTHORS))
    return library.path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copytree(original, tmp_path / "library")


def test_a_write_stopped_at_any_step_happens_whole_or_not_at_all(original, tmp_path, monkeypatch):
    def sync(descriptor):
        if next(steps) == last:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", sync)
    for last in count():
        steps, path = count(), shutil.copytree(original, tmp_path / str(last))
        try:
            Library(path).add(*known_texts(LATER))
            break
        except KeyboardInterrupt:
            assert is_sound(path, AUTHORS) or is_sound(path, AUTHORS + LATER)
        Library(path).add(*known_texts(LATER))
        assert is_sound(path, AUTHORS + LATER)
        named = {file.path.name for file in Library(path).snapshot().contents.files()}
        assert set(contents_of(path)) - named <= {"library.json", "writer.lock"}
    assert last > 5


@pytest.mark.parametrize("keep_texts", [True, False])
def test_an_interrupted_add_goes_on_where_it_stopped(tmp_path, monkeypatch, keep_texts):
    def build(owners, authors, real=segments.segment_arrays):
        built.append(owners[0])
        if len(built) == 3:
            raise KeyboardInterrupt
        return real(owners, authors)

    built = []
    monkeypatch.setattr(adding, "MOST_ROWS", 1)
    monkeypatch.setattr(segments, "segment_arrays", build)
    with pytest.raises(KeyboardInterrupt):
        Library(tmp_path, keep_texts).add(*known_texts(LATER))
    assert Library(tmp_path).authors == []
    Library(tmp_path, keep_texts).add(*known_texts(LATER))
    assert built[3:] == [built[2]]
    assert is_sound(tmp_path, LATER)


def test_a_killed_writer_frees_the_lock_and_loses_nothing(path):
    script = (
        "import os, sys, stylome\n"
        "def batches():\n"
        "    yield stylome.Corpus(['1'], ['Never finished.'], ['Zed'])\n"
        "    os.kill(os.getpid(), 9)\n"
        "stylome.Library(sys.argv[1]).add_stream(batches())"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == -signal.SIGKILL
    Library(path).add(*known_texts(LATER))
    assert is_sound(path, AUTHORS + LATER)


def test_a_disk_that_fills_up_leaves_the_library_as_it_was(path):
    before, known = contents_of(path), known_texts(LATER)
    Library(path.with_name("compiled")).add(*known)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(StylomeError, match="Make room"):
            Library(path).add(*known)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents_of(path) == before


def test_a_second_writer_waits_and_says_so(path):
    class Listener(progress.Watcher):
        def note(self, message):
            if "Waiting" in message:
                waiting.set()

    def write():
        with progress.watched_by(Listener()):
            Library(path).add(*known_texts(LATER))

    waiting, writer = threading.Event(), threading.Thread(target=write)
    with folder.locked(path):
        writer.start()
        assert waiting.wait(60)
        assert is_sound(path, AUTHORS)
    writer.join()
    assert is_sound(path, AUTHORS + LATER)


def test_a_newer_library_is_refused_and_left_alone(path, cli, tmp_path):
    manifest = path / "library.json"
    manifest.write_text(json.dumps({"format": folder.FORMAT + 1}))
    (tmp_path / "Ann_letter.txt").write_text(text_by("Ann", 9))
    before, run = contents_of(path), cli("library", "add", path, tmp_path / "Ann_letter.txt")
    assert (run.code, "Upgrade Stylome" in run.err, contents_of(path)) == (2, True, before)


@given(st.integers(0, 4), st.sampled_from(["flip", "cut", "delete"]), st.floats(0, 0.99), st.integers(1, 255))
def test_damage_to_any_file_is_an_error_and_nothing_is_written(
    original, tmp_path_factory, which, harm, place, bits
):
    path = shutil.copytree(original, tmp_path_factory.mktemp("damaged") / "library")
    file = sorted((file for file in path.iterdir() if file.stat().st_size), key=lambda file: file.suffix)[
        which
    ]
    data = bytearray(file.read_bytes())
    at = int(place * len(data))
    data[at] ^= bits
    file.write_bytes(data[:at] if harm == "cut" else data)
    if harm == "delete":
        file.unlink()
    before = contents_of(path)
    try:
        Library(path).add(*known_texts(LATER, each=2))
    except StylomeError as error:
        assert "damaged" in str(error) or "newer" in str(error)
        assert contents_of(path) == before
    else:  # Parts of the manifest, such as its stamp, may be anything.
        assert file.name == "library.json"
        assert is_sound(path, AUTHORS + LATER)


def test_damage_that_keeps_the_time_of_a_large_file_is_found_and_named(tmp_path):
    written = files.ArrayFile.written(tmp_path / "large.index", {"numbers": np.arange(1_500_000)})
    for at in (0, written.size // 2, written.size - 5000):
        damaged = Path(shutil.copy2(written.path, tmp_path / f"{at}.index"))
        with damaged.open("r+b") as file:
            file.seek(at)
            file.write(b"\xff" * 4096)
        os.utime(damaged, ns=(written.modified, written.modified))
        with pytest.raises(StylomeError, match=f"damaged: {damaged.name} is not as it was written"):
            files.ArrayFile.opened(damaged, written.size)


@pytest.mark.parametrize("removed", [["Ann"], AUTHORS])
def test_a_removal_killed_before_its_sweep_is_finished_by_the_next_writer(path, monkeypatch, removed):
    def killed(*_):
        raise KeyboardInterrupt

    [pack] = path.glob("*.texts")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transaction, "sweep", killed)
        Library(path).remove(*removed)
    assert pack.exists()
    with transaction.writing(path, Library(path).snapshot) as write:
        assert not pack.exists()
        assert list(filter(write.has_recovered, [*AUTHORS, "Zoe"])) == removed
    assert not list(path.glob(".*"))


def test_a_removal_killed_before_its_sweep_can_be_run_again(path, monkeypatch, cli):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transaction, "sweep", killed)
        Library(path).remove("Ann")
    assert "removal is unfinished" in cli("library", "check", path).out
    assert "Removed Ann" in cli("library", "remove", path, "Ann").out
    assert cli("library", "check", path, "--format", "json").json["unfinished_removal"] is False
    assert not any(b'"Ann"' in content for content in contents_of(path).values())


def test_a_manifest_that_omits_a_file_is_damaged(path):
    manifest = json.loads((path / "library.json").read_text())
    for name in manifest["files"]:
        rest = {other: facts for other, facts in manifest["files"].items() if other != name}
        (path / "library.json").write_text(json.dumps(manifest | {"files": rest}))
        with pytest.raises(StylomeError, match="damaged"):
            Library(path)
