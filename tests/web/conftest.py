import csv
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from browsing import watched_tab, window
from web.asking import Stalled, status, until, waited
from writers import text_by

from stylome.web.guard import Access
from stylome.web.server import Server

AUTHORS = ("Ann", "Ben", "Cat", "Dan")


@contextmanager
def running(libraries, access):
    server = Server(libraries, access, 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with httpx.Client(base_url=server.address, timeout=300, trust_env=False) as client:
            client.get("/static/icon.svg")  # It answers once it has started.
            client.libraries, client.state = libraries, server.app.state.stylome
            client.scratch = client.state.scratch
            yield client
    finally:
        server.stop()
        thread.join()


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """A client of a real server on loopback."""
    with running(tmp_path_factory.mktemp("libraries"), Access()) as client:
        yield client


@pytest.fixture(scope="session")
def token():
    return "a token for the tests"


@pytest.fixture(scope="session")
def locked(tmp_path_factory, token):
    with running(
        tmp_path_factory.mktemp("libraries"), Access(token=token, names=["forum.test", "forum.localhost"])
    ) as client:
        yield client


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "known").mkdir()
    for author in AUTHORS:
        for seed in range(4):
            (folder / "known" / f"{author}_{seed}.txt").write_text(text_by(author, seed))
    (folder / "letter.txt").write_text(text_by("Ann", 100))
    (folder / "diary.txt").write_text(text_by("Ann", 101))
    (folder / "essay.txt").write_text(text_by("Ann", 102, 900) + "\n\n" + text_by("Ben", 102, 900))
    (folder / "new").mkdir()
    for claimed, writer in zip(AUTHORS, ("Ann", "Ben", "Cat", "Ann"), strict=True):
        (folder / "new" / f"{claimed}_essay.txt").write_text(text_by(writer, f"for {claimed}"))
    with (folder / "posts.csv").open("w", newline="") as table:
        kinds = [("human", "machine")[row % 2] for row in range(48)]
        rows = [(f"user{row % 24}", text_by(kind, row, 120), kind) for row, kind in enumerate(kinds)]
        csv.writer(table).writerows([("author", "text", "label"), *rows])
    return folder


@pytest.fixture
def upload(api):
    """Sends {name: bytes} or paths as one drop, and gives the source that names it."""

    def send(*paths, named=()):
        address = f"/api/uploads/{(name := api.post('/api/uploads').json()['id'])}"
        found = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
        parts = [(file.name, file.read_bytes()) for file in found] + list(dict(named).items())
        api.post(f"{address}/files", files=[("files", part) for part in parts]).raise_for_status()
        return {"upload": name}

    return send


@pytest.fixture(scope="session")
def shared_window(api, program):
    """A window is costly, and the workbench remembers nothing beyond a tab."""
    with window(program("chromium"), str(api.base_url)) as context:
        context.new_page()  # It would close with its last tab.
        yield context


@pytest.fixture
def page(shared_window):
    with watched_tab(shared_window) as page:
        page.goto("/")
        yield page


@pytest.fixture
def stall(api, tmp_path):
    """Starts a job that runs until it is released, and gives it once it is under way."""

    def start(**fields):
        flag = tmp_path / f"release {len(stalled)}"
        asked = Stalled(texts="A text.", release=str(flag), **fields)
        job = {"id": api.state.jobs.submit("corpus", api.state.accept(asked)).id}
        stalled.append(one := SimpleNamespace(job=job, release=flag.touch))
        one.pid = int(until(lambda: status(api, job)["notes"])[0])
        return one

    stalled = []
    yield start
    for one in stalled:
        one.release()
        waited(api, one.job)
