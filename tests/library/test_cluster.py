"""A real scheduler and two worker processes, on the loopback address."""

import os
import signal
import socket

import pytest
from writers import known_texts, text_by

from stylome import Library, StylomeError, progress
from stylome.store import adding, workers

distributed = pytest.importorskip("distributed")

AUTHORS = [f"Writer{number:02}" for number in range(12)]
QUESTIONS = [text_by(author, 100) for author in AUTHORS]


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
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


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(StylomeError, match=f"No Dask scheduler answers at {address}"):
            Library(tmp_path / "library", scheduler=address).add(["Text."], "Ann")
