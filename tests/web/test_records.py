"""Case records, made of results and run again."""

import hashlib
import json
import time
import zipfile
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
from browsing import answer, downloaded, give
from web.asking import started, texts_by, until, waited
from web.chats import messages, telegram, whatsapp
from writers import text_by

from stylome.web.analyses import ANALYSES
from stylome.web.analyses.records import command_line, differences
from stylome.web.sources import Holdings

CASE = {"known": "known", "questioned": "letter.txt"}
# The files for each field, and options that are not the defaults.
REQUESTS = {
    "attribute": (CASE | {"questioned": "new"}, {"per": "author", "evidence": False, "threshold": 0.5}),
    "verify": (CASE, {"author": "Ann", "seed": 2}),
    "claims": (CASE | {"questioned": "new"}, {}),
    "cluster": ({"texts": "known"}, {"words": "50-150:50", "authors": 4}),
    "changes": ({"document": "essay.txt"}, {"style_only": True}),
    "links": ({}, {"texts": {"library": "Posts"}, "only": ["user1*"], "top": 3}),
    "estimate": ({"texts": "letter.txt"}, {}),
    "describe": ({"texts": "known"}, {"author": "Ben"}),
    "compare": ({"a": "letter.txt", "b": "diary.txt"}, {}),
    "evaluate": ({"texts": "known"}, {"methods": ["burrows", "eder"], "folds": 2}),
    "features": ({"texts": "new"}, {}),
    "rolling": ({"known": "known", "text": "essay.txt"}, {"method": "burrows", "closed": True, "step": 500}),
    "pca": ({"texts": "known"}, {"matrix": "covariance", "culling": 20}),
    "contrast": ({"a": "known", "b": "new", "questioned": "letter.txt"}, {"variant": "eder"}),
    "impostors": (CASE, {"candidate": "Ann", "iterations": 10}),
    "unmask": ({"known": "known", "text": "essay.txt"}, {"candidate": "Ann", "chunk": 100, "rounds": 2}),
}


def recording(api, job):
    return api.post(f"/api/jobs/{job['id']}/record").json()


@pytest.fixture
def differences_in(api, cli, tmp_path, monkeypatch):
    """Between a request's result and its command's, without the cost of another process."""

    def compare(analysis, request):
        submission = api.state.accept(asked := ANALYSES[analysis](**request))
        words = command_line(asked.command, asked, Holdings(submission.uploaded, api.state.libraries))
        shown = json.loads(submission.run(api.state.libraries).to_json())
        return differences(shown, cli(*words, "--format=json").json)

    monkeypatch.chdir(tmp_path)
    return compare


@pytest.mark.parametrize("analysis", [name for name, one in ANALYSES.items() if one.command])
def test_a_requests_command_gives_its_result(analysis, api, files, upload, differences_in):
    sources, options = REQUESTS[analysis]
    request = {field: upload(files / name) for field, name in sources.items()} | options
    if analysis == "links":
        api.post("/api/add", json={"library": "Posts", "texts": upload(files / "posts.csv")})
    assert not differences_in(analysis, request)


def test_the_command_has_pasted_texts_and_chats_as_they_were_read(upload, differences_in):
    reply = f"{text_by('Ann', 1)} &amp; *so* on\n\nOn Monday, Ben wrote:\n> {text_by('Ben', 1, 40)}"
    pasted = {"known": text_by("Ann"), "questioned": reply, "one_author": True}
    assert not differences_in("verify", pasted)
    known, questioned = whatsapp(messages("Ann", "Ben", "Cat")), telegram(messages("Ben 2", seed=50))
    chats = {"known": upload(named=known), "questioned": upload(named=questioned), "per": "author"}
    assert not differences_in("attribute", chats | {"file_habits": True})


def test_a_corrected_result_is_recorded_downloaded_and_run_again(page, api, files):
    page.goto("/analyse/pca")
    give(page, "texts", files / "known")
    page.get_by_label("Author of known/Ben_0.txt").fill("--help")
    page.get_by_label("Remove known/Cat_0.txt").click()
    page.get_by_role("button", name="Run the analysis").click()
    answer(page)
    page.wait_for_load_state()
    page.get_by_role("button", name="Make a case record").click()
    record = downloaded(page, page.get_by_role("link", name="Download the case record"))
    assert hashlib.sha256(record).hexdigest() in page.locator("main").text_content()
    with zipfile.ZipFile(BytesIO(record)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    authors = [json.loads(line)["author"] for line in members["inputs/case/texts.jsonl"].splitlines()]
    assert (len(authors), authors.count("--help")) == (15, 1)
    assert not any(api.scratch.parent.name in member for member in members.values())

    page.goto("/results")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Rerun a case record").click()
    chooser.value.set_files({"name": "case.zip", "mimeType": "application/zip", "buffer": record})
    assert answer(page) == "The result is the same."


def test_no_record_is_made_of_a_library_that_has_changed(api):
    library = {"library": "Changing"}
    api.post("/api/add", json=library | {"texts": texts_by("Ann", "Ben")})
    job = waited(api, started(api, "attribute", known=library, questioned=text_by("Ann", 9), evidence=False))
    api.post("/api/add", json=library | {"texts": texts_by("Cat")})
    failed = waited(api, recording(api, job))
    assert "would differ from this result" in failed["error"]
    api.delete("/api/libraries/Changing")
    assert api.get(f"/api/jobs/{failed['id']}").status_code == 404


def test_a_cancelled_record_leaves_no_process_and_no_file(api):
    def commands():
        return [one for one in worker.children() if "--format=json" in one.cmdline()]

    job = waited(api, started(api, "pca", texts=texts_by("Ann", "Ben")))
    worker, making = psutil.Process(api.state.jobs._worker._process.pid), recording(api, job)
    [command] = until(commands)
    assert api.post(f"/api/jobs/{making['id']}/cancel").json()["state"] == "cancelled"
    time.sleep(0.1)  # Far less than it needs to finish.
    with suppress(psutil.NoSuchProcess):
        assert command.status() == psutil.STATUS_ZOMBIE
    assert not (api.scratch / "jobs" / making["id"]).exists()


def test_what_is_no_record_is_refused(api):
    failed = waited(api, api.post("/api/jobs/rerun", files={"record": ("case.zip", b"no")}).json())
    assert failed["error"].startswith("The file is not a sound case record")
    survey = waited(api, started(api, "corpus", texts="A text."))
    assert "has no case record" in recording(api, survey)["error"]
    links = waited(api, started(api, "links", texts=texts_by("Ann", "Ben", "Cat", each=1)))
    assert "needs a library" in recording(api, links)["error"]
    assert api.get(f"/api/jobs/{survey['id']}/result?format=zip").status_code == 409
