import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
from writers import text_by

from stylome.web import limits
from stylome.web.guard import Access

SURVEY = {"texts": "A text."}


@pytest.fixture
def no_sockets(monkeypatch):
    monkeypatch.delenv("STYLOME_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("A socket was opened."))


@pytest.mark.parametrize(
    "options",
    ["--host=0.0.0.0", "--host=::", "--host=", "--host=box.test", "--allow-host=forum.test", "--token=x"],
)
def test_any_address_but_loopback_needs_a_good_token(options, cli, no_sockets):
    run = cli("serve", options)
    assert run.code == 2
    assert "token" in run.err


def test_a_port_in_use_is_named(api, cli):
    run = cli("serve", "--port", api.base_url.port)
    assert run.code == 2
    assert f"port {api.base_url.port}: Address already in use" in run.err


def test_an_empty_token_variable_is_refused(cli, no_sockets, monkeypatch):
    monkeypatch.setenv("STYLOME_TOKEN", "")
    run = cli("serve")
    assert (run.code, "token" in run.err) == (2, True)


@contextmanager
def serving_a_secret(stop):
    """The command, holding one upload, until it gets the signal `stop`. It must leave no process."""
    command = [sys.executable, "-m", "stylome", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as api:
                name = api.post("/api/uploads").json()["id"]
                api.post(f"/api/uploads/{name}/files", files={"files": ("secret.txt", b"A text.")})
            yield name
        finally:
            server.send_signal(stop)
        assert "Traceback" not in server.stderr.read()  # The pipe ends only when the worker has, too.


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_command_serves_on_loopback_and_leaves_no_upload_behind(stop, tmp_path, monkeypatch, request):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    # Under nohup the command would inherit, and rightly keep, an ignored SIGHUP.
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)))
    with serving_a_secret(stop):
        assert list(tmp_path.rglob("secret.txt"))
        assert [folder.stat().st_mode & 0o077 for folder in tmp_path.iterdir()] == [0]
    assert not list(tmp_path.iterdir())


def test_a_server_clears_up_after_a_killed_one_but_not_after_a_living_one(tmp_path, monkeypatch):
    def uploads():
        return {file.parents[1].name for file in tmp_path.rglob("secret.txt")}

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving_a_secret(signal.SIGTERM) as living:
        with serving_a_secret(signal.SIGKILL) as killed:
            pass
        assert uploads() == {living, killed}
        with serving_a_secret(signal.SIGTERM) as later:
            assert uploads() == {living, later}


@pytest.mark.parametrize(
    "elsewhere", ["//other.test", "/\\other.test", "/\t/other.test", "https://other.test"]
)
def test_signing_in_leads_to_no_other_site(locked, token, elsewhere):
    answer = locked.post("/sign-in", params={"next": elsewhere}, data={"token": token})
    locked.cookies.clear()
    assert answer.headers["location"] == "/"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test@localhost"},
        {"Host": "192.0.2.1"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(headers, api):
    assert api.get("/api/libraries", headers=headers).status_code == 403
    assert api.post("/api/corpus", json=SURVEY, headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["localhost:8765", "127.0.0.1", "[::1]:8765"])
def test_its_own_pages_are_answered(host, api):
    assert api.get("/api/libraries", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_on_every_address_it_answers_to_addresses_but_not_to_strangers_names(token):
    access = Access("0.0.0.0", token)
    assert [access.answers_to(host) for host in ("192.0.2.1:80", socket.gethostname(), "other.test", "")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_token_guards_everything_but_signing_in(locked, token):
    for address in ("/", "/openapi.json", "/api/libraries", "/results"):
        assert locked.get(address).status_code == 401
        assert locked.get(address, headers={"Authorization": f"Bearer {token[:-1]}"}).status_code == 401
        right = {"Authorization": f"Bearer {token}", "Host": "forum.test"}
        assert locked.get(address, headers=right).status_code == 200
    assert locked.post("/sign-in", data={"token": "špatně"}).status_code == 401
    cookie = locked.post("/sign-in", data={"token": token}).headers["set-cookie"]
    locked.cookies.clear()
    assert token not in cookie
    assert {"HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))


def test_pages_carry_a_strict_policy(api):
    for address in ("/", "/nowhere", "/api/jobs"):
        policy = api.get(address).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy


def test_a_request_cannot_name_a_file(api, upload, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The private words. " + text_by("Ann"))
    assert [one["text"] for one in api.post("/api/corpus", json={"texts": str(secret)}).json()] == [
        str(secret)
    ]
    for request in ({"texts": {"path": str(secret)}}, SURVEY | {"tagger": str(secret)}):
        assert api.post("/api/features", json=request).status_code == 422
    assert api.post("/api/features", json=SURVEY | {"language": str(secret)}).status_code == 400
    for name in ("../outside", str(tmp_path / "outside"), "..", "a\x00", ""):
        request = {"library": name, "texts": [{"author": "Ann", "text": "A text."}]}
        assert "cannot name a library" in api.post("/api/add", json=request).json()["error"]

    listing = upload(named={"list.csv": f"author,path\nAnn,{secret}\n".encode()})
    assert "private words" not in api.post("/api/corpus", json={"texts": listing}).text
    metadata = {"reading": {"metadata": str(secret)}}
    assert api.patch(f"/api/uploads/{listing['upload']}", json=metadata).status_code == 422


def test_a_files_name_cannot_lead_out_of_its_upload(api, upload, tmp_path):
    names = [str(tmp_path / "a.txt"), "../" * 12 + str(tmp_path / "b.txt")]
    source = upload(named={name: text_by(name).encode() for name in names})
    assert api.get(f"/api/uploads/{source['upload']}").json()["texts"] == 2
    assert not list(tmp_path.iterdir())


def test_requests_past_the_limits_are_refused(api, upload, monkeypatch):
    source = upload(named={"a.txt": text_by("Ann").encode()})
    address = f"/api/uploads/{source['upload']}"
    monkeypatch.setattr(limits, "UPLOAD_FILES", 2)
    assert (
        api.post(f"{address}/files", files=[("files", (f"{n}.txt", b"x")) for n in range(3)]).status_code
        == 400
    )
    for limit in ("JSON_BYTES", "UPLOAD_BYTES", "UPLOAD_CHARACTERS"):
        monkeypatch.setattr(limits, limit, 1000)
    assert api.get(address).status_code == 413
    assert api.post(f"{address}/files", files={"files": ("b.txt", b"x")}).status_code == 413
    assert api.post("/api/corpus", json={"texts": "x" * 1000}).status_code == 413
    of_unstated_length = iter([b'{"texts": "', b"x" * 1000, b'"}'])
    assert api.post("/api/corpus", content=of_unstated_length).status_code == 413
    monkeypatch.setattr(limits, "WAITING_REQUESTS", 0)
    assert api.post("/api/corpus", json=SURVEY).status_code == 429
