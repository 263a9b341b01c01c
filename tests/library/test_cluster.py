"""A real scheduler and two worker processes, on the loopback address."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from writers import known_texts, text_by

import stylome
from stylome import Library, StylomeError, progress
from stylome.store import adding, contents, workers

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
AUTHORS = [f"Writer{number:02}" for number in range(12)]
QUESTIONS = [text_by(author, 100) for author in AUTHORS]


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, **LOOPBACK}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    for number, (text, author) in enumerate(zip(*known_texts(AUTHORS, each=3), strict=True)):
        (folder / f"{author}_{number}.txt").write_text(text)
    (folder / "Writer00_z.txt").write_text(text_by("Writer00") + " Nearly a repeat.")
    return folder


@pytest.fixture(scope="module")
def alone(known, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("alone"))
    library.add_files(known)
    return library


def test_bulk_questions_get_the_answers_of_one_process(client, alone):
    spread = Library(alone.path, scheduler=client)
    assert spread.rank(QUESTIONS) == alone.rank(QUESTIONS)
    answers, expected = spread.attribute(QUESTIONS[:2]), alone.attribute(QUESTIONS[:2])
    assert [(one.id, one.author, one.evidence.candidate) for one in answers] == [
        (one.id, one.author, one.evidence.candidate) for one in expected
    ]


def test_workers_tag_and_encode_with_files_named_from_here(client, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(shared / "taggers" / "en.udpipe", "tagger.udpipe")
    shutil.copy(Path(stylome.__file__).parent / "encoder" / "built_in.encoder", "own.encoder")
    few = Library("few")
    few.add(*known_texts(AUTHORS[:3], each=2))
    options = {"tagger": "tagger.udpipe", "encoder": "own.encoder", "evidence": False}
    spread = Library("few", scheduler=client).attribute(QUESTIONS[:2], **options)
    for ours, theirs in zip(spread, few.attribute(QUESTIONS[:2], **options), strict=True):
        assert dict(ours.ranking) == pytest.approx(dict(theirs.ranking), rel=1e-4)
    untagged = few.attribute(QUESTIONS[:1])[0]
    assert dict(spread[0].ranking) != pytest.approx(dict(untagged.ranking), rel=1e-4)


def test_workers_take_the_style_vectors(client, known, alone, tmp_path, monkeypatch):
    monkeypatch.delattr(contents, "vectors_of")  # From this process alone.
    Library(tmp_path, scheduler=client).add_files(known)
    ours, theirs = (one.snapshot().contents.roster.vectors for one in (Library(tmp_path), alone))
    assert ours.any()
    assert ours.tolist() == theirs.tolist()


def test_workers_sketch_a_prolific_author_in_pieces(client, tmp_path, monkeypatch):
    monkeypatch.setattr(adding, "MOST_RECOUNTED", 3000)
    monkeypatch.setattr(adding, "_BUNDLE_CHARACTERS", 1000)
    library = Library(tmp_path, scheduler=client)
    library.add(*known_texts(AUTHORS[:3]))
    assert library.snapshot().contents.tally(0).words == 2000
    assert [ranking[0][0] for ranking in Library(tmp_path).rank(QUESTIONS[:3])] == AUTHORS[:3]


def test_the_command_takes_an_address(client, known, alone, cli, tmp_path):
    assert (
        cli(
            "library", "add", tmp_path, known, "--sketches-only", "--scheduler", client.scheduler.address
        ).code
        == 0
    )
    assert Library(tmp_path).listing().data() == alone.listing().data()


def test_a_build_that_loses_a_worker_equals_one_process(client, known, alone, tmp_path):
    class Killer(progress.Watcher):
        def begin(self, title, total):
            return title

        def advance(self, title, steps):
            if title == "Reading on the workers" and len(processes) == 2:
                os.kill(processes.pop(), signal.SIGKILL)

    processes = list(client.run(os.getpid).values())
    with progress.watched_by(Killer()):
        Library(tmp_path, scheduler=client).add_files(known)
    built = Library(tmp_path)
    assert len(processes) == 1
    assert vars(built.snapshot().documents(AUTHORS)) == vars(alone.snapshot().documents(AUTHORS))
    assert built.rank(QUESTIONS) == alone.rank(QUESTIONS)


def test_the_death_of_the_last_worker_is_told_and_ends_the_wait(monkeypatch, caplog):
    monkeypatch.setattr(workers, "_POLL", 0.05)
    monkeypatch.setattr(workers, "_RESTART", 0.2)
    with distributed.LocalCluster(**LOOPBACK, n_workers=0) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--no-nanny", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as worker:
            try:
                monkeypatch.setattr(workers, "_PATIENCE", 60)
                with (
                    workers.connected(cluster.scheduler_address) as spread,
                    pytest.raises(StylomeError, match="has had no workers"),
                ):
                    list(spread.map(os._exit, [1]))
            finally:
                worker.kill()
    assert "has lost its last worker" in caplog.text


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(StylomeError, match=f"No Dask scheduler answers at {address}"):
            Library(tmp_path / "library", scheduler=address).add(["Text."], "Ann")
