"""Jobs run what was submitted, stop when told, and leave nothing behind."""

import os
import signal

import psutil
import pytest
from web.asking import read, started, status, texts_by, until, waited
from writers import text_by

from stylome import Library
from stylome.store.folder import locked
from stylome.web import limits


def files_of(api):
    return [file for file in api.scratch.rglob("*") if file.is_file()]


def test_a_job_has_the_texts_that_it_was_given(api, upload, stall):
    first = stall()
    source = upload(named={"Ann_1.txt": text_by("Ann").encode()})
    address = f"/api/uploads/{source['upload']}"
    jobs = [started(api, "corpus", texts=source), started(api, "add", library="as given", texts=source)]
    api.patch(address, json={"remove": [read(api, source)["documents"][0]["key"]]})
    api.post(f"{address}/files", files={"files": ("Ben_2.txt", text_by("Ben").encode())})
    jobs.append(started(api, "corpus", texts=source))
    api.delete(address)
    first.release()
    assert [waited(api, job)["inputs"]["Texts"] for job in jobs[::2]] == ["Ann_1.txt", "Ben_2.txt"]
    results = [api.get(f"/api/jobs/{job['id']}/result").json() for job in jobs[::2]]
    assert [[one["id"] for one in result] for result in results] == [["Ann_1.txt"], ["Ben_2.txt"]]
    assert [one["author"] for one in api.get("/api/libraries/as given").json()] == ["Ann"]


def test_jobs_queue_to_a_limit_and_stop_even_if_they_never_look(api, stall, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_JOBS", 3)
    running = stall()
    second, third, refused = (api.post("/api/jobs/corpus", json={"texts": "A text."}) for _ in range(3))
    assert refused.status_code == 429
    for job in (second.json(), running.job):
        assert api.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
        assert not list(api.scratch.rglob(job["id"]))
    assert not psutil.pid_exists(running.pid)
    assert waited(api, third.json())["state"] == "done"


def test_the_worker_stays_for_small_jobs_and_goes_with_its_memory_after_a_large_one(api, stall):
    small = stall()
    small.release()
    large = stall(megabytes=limits.IDLE_WORKER_BYTES // limits.MB)
    assert large.pid == small.pid
    large.release()
    assert waited(api, large.job)["state"] == "done"
    until(lambda: not psutil.pid_exists(large.pid))


def test_a_job_that_the_system_kills_fails_alone(api, stall):
    killed, following = stall(), started(api, "corpus", texts="A text.")
    os.kill(killed.pid, signal.SIGKILL)
    assert "memory" in waited(api, killed.job)["error"]
    assert waited(api, following)["state"] == "done"


@pytest.mark.parametrize("is_first", [True, False])
def test_a_cancelled_add_leaves_nothing(api, is_first):
    name = f"cancelled {is_first}"
    path = api.libraries / f"{name}.stylome"
    if not is_first:
        api.post("/api/add", json={"library": name, "texts": texts_by("Ann")})
    before = set(path.glob("*"))
    many = [{"author": f"Writer {number}", "text": text_by("Ann", 0, 100)} for number in range(6000)]
    job = started(api, "add", library=name, texts=many)
    until(lambda: set(path.glob("*.texts")) - before)
    assert api.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    assert (path.exists(), set(path.glob("*"))) == (not is_first, before)


def test_an_add_that_waits_for_another_writer_can_be_cancelled(api):
    api.post("/api/add", json={"library": "shared", "texts": texts_by("Ann")})
    with locked(api.libraries / "shared.stylome"):
        job = started(api, "add", library="shared", texts=texts_by("Ben"))
        until(lambda: status(api, job)["stages"])
        assert api.post(f"/api/jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    assert len(api.get("/api/libraries/shared").json()) == 1


def test_deleting_a_library_cancels_its_adds_and_takes_its_results_and_uploads(api, upload, stall):
    filling, other = (upload(named={f"{name}_a.txt": text_by(name).encode()}) for name in ("Gus", "Hal"))
    api.post("/api/add", json={"library": "doomed", "texts": filling})
    sources = {"library": "doomed"}, filling, other
    results = [waited(api, started(api, "corpus", texts=source)) for source in sources]
    first, queued = stall(), started(api, "add", library="doomed", texts=texts_by("Ben"))
    api.delete("/api/libraries/doomed").raise_for_status()
    first.release()
    assert (waited(api, queued)["state"], waited(api, first.job)["state"]) == ("cancelled", "done")
    assert not (api.libraries / "doomed.stylome").exists()
    assert ["id" in status(api, job) for job in results] == [False, False, True]
    assert ("error" in read(api, filling), "error" in read(api, other)) == (True, False)


def test_nothing_of_a_removed_author_is_kept_or_served(api, upload, stall):
    secret = "Xylophones quiver beneath marzipan. " + text_by("Ivy")
    named = {"Ivy_a.txt": secret.encode(), "Jon_a.txt": text_by("Jon").encode()}
    filling, unread, other = upload(named=named), upload(named=named), upload(named={"Jon_a.txt": b"A text."})
    api.post("/api/add", json={"library": "club", "texts": filling})
    sources = {"library": "club"}, filling, [{"author": "Ivy", "text": secret}], other
    results = [waited(api, started(api, "corpus", texts=source)) for source in sources]
    assert api.delete("/api/libraries/club/authors", params={"author": ["Ivy", "Zoe"]}).status_code == 400
    assert any(b"Xylophones" in file.read_bytes() for file in files_of(api))

    first = stall()
    again = started(api, "add", library="club", texts=[{"author": "Ivy", "text": secret}])
    unrelated = started(api, "add", library="club", texts=texts_by("Kim"))
    api.delete("/api/libraries/club/authors", params={"author": "Ivy"}).raise_for_status()
    first.release()
    assert [waited(api, job)["state"] for job in (again, unrelated)] == ["cancelled", "done"]
    assert [one["author"] for one in api.get("/api/libraries/club").json()] == ["Jon", "Kim"]
    assert ["id" in status(api, job) for job in results] == [False, False, False, True]
    assert ["error" in read(api, source) for source in (filling, unread, other)] == [True, True, False]
    assert not any(b"Xylophones" in file.read_bytes() for file in files_of(api))
    assert "Xylophones" not in api.get("/api/jobs").text


@pytest.mark.parametrize("name", ["O'Brien", "Class (2024) #1 & 50%"])
def test_a_library_that_the_command_named_is_listed(api, name):
    Library(api.libraries / f"{name}.stylome").add([text_by("Ann")], ["Ann"])
    assert name in [one["name"] for one in api.get("/api/libraries").json()]
    assert api.post("/api/corpus", json={"texts": {"library": name}}).json()[0]["author"] == "Ann"


def test_a_result_names_its_library(api):
    api.post("/api/add", json={"library": "Named", "texts": texts_by("Ann")})
    job = waited(api, started(api, "corpus", texts={"library": "Named"}))
    for address in ("/results", f"/results/{job['id']}", f"/api/jobs/{job['id']}/result?format=html"):
        assert "the library Named" in api.get(address).text
