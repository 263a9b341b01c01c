"""Suspects, accounts, chats and the hashes of files."""

import hashlib
import json

import pytest
from browsing import answer, give
from lxml.html import document_fromstring
from web.asking import read, texts_by
from web.chats import messages, telegram, whatsapp
from writers import text_by


def test_each_known_author_is_weighed_as_a_suspect(api):
    request = {"known": texts_by("Ann", "Ben", "Cat"), "questioned": text_by("Ben", 100)}
    answered = api.post("/api/verify", json=request)
    best, *others = answered.json()
    assert (best["author"], len(others)) == ("Ben", 2)
    assert best["log10_lr"] > max(one["log10_lr"] for one in others)
    assert "--" not in answered.headers["stylome-notes"]


def test_the_accounts_of_one_chat_are_found_in_another(api, upload):
    known = upload(named=whatsapp(messages("Ann Lee", "Ben Ode", "Cat Poe")))
    shown = read(api, known, role="known")
    assert (shown["texts"], shown["authors"]) == (36, 3)
    questioned = upload(named=telegram(messages("Ben again", "Ann 2", seed=50)))
    request = {"known": known, "questioned": questioned, "evidence": False}
    assert (
        "“Join per” to author"
        in json.loads(api.post("/api/attribute", json=request).headers["stylome-notes"])[0]
    )
    answers = api.post("/api/attribute", json=request | {"per": "author"}).json()
    found = {one["id"]: one["ranking"][0]["author"] for one in answers}
    assert found == {"Ben again": "Ben Ode", "Ann 2": "Ann Lee"}


def test_links_are_limited_to_accounts_typed_with_their_spaces(page):
    [(name, content)] = whatsapp(messages("Ann Lee", "Ben Ode", "Cat Poe", "Dan Roe")).items()
    page.goto("/analyse/links")
    give(page, "texts", {"name": name, "mimeType": "application/zip", "buffer": content})
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Only", exact=True).fill("Ann Lee, B*")
    page.get_by_label("Against").fill("Dan Roe")
    page.get_by_label("Since").fill("2024-03-01")
    page.get_by_role("button", name="Run the analysis").click()
    answer(page)
    links = page.request.get(page.get_by_role("link", name="JSON").get_attribute("href")).json()
    assert {(one["first"], one["second"]) for one in links} == {
        ("Ann Lee", "Dan Roe"),
        ("Ben Ode", "Dan Roe"),
    }


@pytest.mark.parametrize("analysis", ["attribute", "verify"])
def test_a_report_has_each_files_own_hash_though_two_share_a_name(analysis, api, upload):
    known = {f"{author}_a.txt": text_by(author).encode("utf-16") for author in ("Ann", "Ben")}
    questioned = {"Ann_a.txt": text_by("Ann", 1).encode("utf-16")}
    request = {"known": upload(named=known), "questioned": upload(named=questioned)}
    report = document_fromstring(api.post(f"/api/{analysis}?format=html", json=request).content)
    rows = [[cell.text_content() for cell in row] for row in report.xpath("//tr[contains(., 'file: ')]")]
    assert [(row[0], row[-1]) for row in rows] == [
        (role, f"file: {hashlib.sha256(content).hexdigest()}")
        for role, files in (("Questioned", questioned), ("Known", known))
        for content in files.values()
    ]
