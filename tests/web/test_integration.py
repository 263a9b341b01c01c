"""The workbench with real programs around it."""

import base64
import shutil
import socket
import subprocess
import zipfile

import pypdfium2
from browsing import answer, box, downloaded, give, watched_page
from web.asking import read, started, texts_by, until, waited
from web.firefox import firefox
from writers import text_by

from stylome.text.taggers import place_of
from stylome.web.analyses import MENU

# The location is the manual's.
PROXY = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
  server {
    listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / { proxy_pass %s; proxy_set_header Host $http_host; client_max_body_size 256m; }
  }
}
"""


def test_behind_a_reverse_proxy_with_tls(locked, token, program, files, tmp_path):
    def is_listening():
        assert proxy.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=forum.localhost -keyout key.pem -out cert.pem"
    subprocess.run([program("openssl"), *certify.split()], cwd=tmp_path, capture_output=True, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(PROXY % (port, str(locked.base_url).rstrip("/")))
    address = f"https://forum.localhost:{port}"  # Browsers take such a name for this machine.
    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            until(is_listening)
            with watched_page(program("chromium"), address, ignore_https_errors=True) as page:
                page.goto("/analyse/corpus")
                page.get_by_label("Token").fill(token)
                page.keyboard.press("Enter")
                page.wait_for_url(f"{address}/analyse/corpus")
                assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
                give(page, "texts", files / "known")
                page.get_by_role("button", name="Run the analysis").click()
                assert answer(page).startswith("16 documents by 4 authors")
                assert b"Ann_0.txt" in downloaded(page, page.get_by_role("link", name="CSV"))
        finally:
            proxy.terminate()


def test_folders_and_zips_are_dropped_from_the_disk(page, tmp_path):
    for author in ("Ann", "Ben"):
        (folder := tmp_path / "class" / author).mkdir(parents=True)
        for number in range(110 if author == "Ann" else 2):  # A browser lists 100 entries at a time.
            (folder / f"{number}.txt").write_text(text_by(author, number, 30))
    with zipfile.ZipFile(tmp_path / "late.zip", "w") as archive:
        for author in ("Cat", "Dan"):
            archive.writestr(f"{author}/essay.txt", text_by(author))
    page.goto("/analyse/corpus")
    browser = page.context.new_cdp_session(page)
    for name, tally in (("class", "112 texts by 2 authors"), ("late.zip", "114 texts by 4 authors")):
        place = box(page, "texts").locator(".drop").bounding_box()
        data = {"items": [], "files": [str(tmp_path / name)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            event = {"type": step, "x": place["x"] + 20, "y": place["y"] + 20, "data": data}
            browser.send("Input.dispatchDragEvent", event)
        page.get_by_text(tally).wait_for()


def test_documents_saved_by_libreoffice_keep_their_words(api, upload, program, tmp_path):
    text = "“Příliš žluťoučký kůň,” she said. " + text_by("Ann", 100, 900)  # More than a page.
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
    (tmp_path / "letter.html").write_text(f'<html><meta charset="utf-8">{paragraphs}</html>', "utf-8")
    office = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    for source, kind in (("letter.html", "docx:MS Word 2007 XML"), ("letter.docx", "pdf")):
        subprocess.run([*office, "--convert-to", kind, source], cwd=tmp_path, capture_output=True, check=True)
    for saved in ("letter.docx", "letter.pdf"):
        source = upload(tmp_path / saved)
        [document] = api.post("/api/corpus", json={"texts": source}).json()
        assert (document["text"].split(), read(api, source)["notices"]) == (text.split(), [])
        request = {"known": texts_by("Ann", "Ben", "Cat"), "questioned": source, "evidence": False}
        assert api.post("/api/attribute", json=request).json()[0]["author"] == "Ann"


def test_naming_a_language_uses_its_installed_tagger(api, shared):
    def columns():
        job = waited(api, started(api, "features", texts=[text_by("Ann", 0, 60)], language="pt"))
        return api.get(f"/api/jobs/{job['id']}/result?format=csv").text.partition("\n")[0]

    assert "proper nouns" not in columns()
    (installed := place_of("pt")).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(shared / "taggers" / "pt.udpipe", installed)
    try:
        assert "proper nouns" in columns()
    finally:
        installed.unlink()


def test_the_main_pages_and_a_printed_report_in_firefox(api, files, program, tmp_path):
    with firefox(program("firefox-esr"), tmp_path / "profile") as browser:
        for address in ("", "libraries", "results", *(f"analyse/{name}" for name in reversed(MENU))):
            browser.send("Navigate", url=str(api.base_url.join(address)))
            assert browser.on("h1", "GetElementText")
            spare = "return innerWidth - document.documentElement.scrollWidth"
            assert browser.send("ExecuteScript", script=spare, args=[]) >= 0
        known = "\n".join(map(str, (files / "known").iterdir()))
        browser.on("[data-name=known] [data-part=files]", "ElementSendKeys", text=known)
        browser.on(
            "[data-name=questioned] [data-part=files]", "ElementSendKeys", text=str(files / "letter.txt")
        )
        browser.on("form .primary", "ElementClick")
        report = browser.on(".toolbar .primary", "GetElementAttribute", name="href")
        assert browser.on("h1", "GetElementText").startswith("Ann is the likeliest author")
        (tmp_path / "report.html").write_bytes(api.get(report).content)
        browser.send("Navigate", url=(tmp_path / "report.html").as_uri())
        pdf = pypdfium2.PdfDocument(base64.b64decode(browser.send("Print")))
    printed = " ".join(sheet.get_textpage().get_text_range() for sheet in pdf)
    words = " ".join(printed.split())
    assert all(part in words for part in ("Ann is the likeliest author", "Provenance"))
    assert "SVG" not in words
