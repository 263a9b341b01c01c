import re

import pytest
from browsing import PHONE, answer, box, downloaded, fits_its_window, give
from lxml.html import document_fromstring
from writers import text_by

from stylome.web.analyses import MENU

# The files for each field, and a part of the answer.
RUNS = {
    "attribute": ({"known": "known", "questioned": "letter.txt"}, "Ann is the likeliest author"),
    "verify": ({"known": "diary.txt", "questioned": "letter.txt"}, "support for the same author"),
    "claims": ({"known": "known", "questioned": "new"}, "of 4 texts are flagged"),
    "cluster": ({"texts": "known"}, "The 16 texts fall into"),
    "changes": ({"document": "essay.txt"}, "The writer seems to change"),
    "links": ({"texts": "posts.csv"}, "Among 24 accounts"),
    "estimate": ({"texts": "letter.txt"}, "No sign of a machine"),
    "profile": ({"texts": "posts.csv"}, "The model recognises label"),
    "describe": ({"texts": "known"}, "4 of 4 authors"),
    "compare": ({"a": "diary.txt", "b": "letter.txt"}, "The texts are most alike"),
    "evaluate": ({"texts": "known"}, "names the right author for 100%"),
    "features": ({"texts": "known"}, "features of 16 texts"),
    "corpus": ({"texts": "known"}, "16 documents by 4 authors"),
    "rolling": ({"known": "known", "text": "essay.txt"}, "Ann"),
    "pca": ({"texts": "known"}, "16 texts"),
    "contrast": ({"a": "diary.txt", "b": "essay.txt"}, "words"),
    "impostors": ({"known": "known", "questioned": "letter.txt"}, "Ann"),
    "unmask": ({"known": "known", "text": "essay.txt"}, "curve"),
}
TYPED = {"profile": {"Label": "label"}, "unmask": {"Chunk": "100", "Rounds": "2"}}
COMMAND_LINE = re.compile(r"(?<!\S)--[a-z]+|\bstylome [a-z]+")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("analysis", MENU)
def test_every_analysis_goes_from_upload_to_report_at_phone_width(analysis, page, files):
    sources, expected = RUNS[analysis]
    page.set_viewport_size(PHONE)
    page.get_by_role("link", name=MENU[analysis].question).click()
    page.wait_for_load_state()
    for name, source in sources.items():
        give(page, name, files / source)
        box(page, name).locator("tbody tr").first.wait_for()
    if analysis in TYPED:
        page.get_by_text("Options", exact=True).click()
    for label, value in TYPED.get(analysis, {}).items():
        page.get_by_label(label, exact=True).fill(value)
    assert fits_its_window(page)
    page.get_by_role("button", name="Run the analysis").click()
    assert expected in answer(page)
    assert fits_its_window(page)
    assert not COMMAND_LINE.findall(page.locator("main").text_content())
    report = downloaded(page, page.get_by_role("link", name="Download the report"))
    assert expected in document_fromstring(report).find(".//h1").text_content()


def test_a_verdict_takes_three_actions(page):
    page.get_by_label("Known text: paste here").fill(text_by("Ann"))
    page.get_by_label("Questioned text: paste here").fill(text_by("Ann", 1))
    page.get_by_role("button", name="Weigh the evidence").click()
    assert "support for the same author" in answer(page)
    assert downloaded(page, page.get_by_role("button", name="PNG").first).startswith(b"\x89PNG")


def test_the_keyboard_is_enough(page):
    def tab_to(selector):
        assert any(page.keyboard.press("Tab") or page.locator(f"{selector}:focus").count() for _ in range(12))

    for author in ("Ann", "Ben"):
        tab_to("textarea")
        page.keyboard.insert_text(text_by(author))
    tab_to(".primary")
    page.keyboard.press("Enter")
    assert "The style gives" in answer(page)


def test_one_click_runs_the_demo(page):
    page.get_by_role("button", name="run the demo").click()
    assert answer(page) == "1 of 2 texts got a name."
    assert page.get_by_role("cell", name="Barack Obama", exact=True).first.is_visible()


def test_a_missing_text_is_asked_for(page):
    page.get_by_role("button", name="Weigh the evidence").click()
    page.get_by_text("Known text: nothing has been given").wait_for()
    assert page.locator("textarea:focus").count() == 1


def test_dropped_files_are_shown_corrected_and_survive_a_reload(page):
    page.get_by_role("link", name=MENU["corpus"].question).click()
    page.wait_for_load_state()
    dropped = {
        f"{MARKUP}_a.txt": text_by("Ann"),
        "Ben_a.txt": text_by("Ben"),
        "Cat_a.txt": "Meow.",
        "bad.pdf": "no",
    }
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const name in files) transfer.items.add(new File([files[name]], name));
            return transfer;
        }""",
        dropped,
    )
    box(page, "texts").dispatch_event("drop", {"dataTransfer": transfer})
    assert page.locator(".problems li").text_content().startswith("bad.pdfNot read: ")
    page.get_by_label("Author of Ben_a.txt").fill(MARKUP)
    page.keyboard.press("Enter")
    page.get_by_label("Remove Cat_a.txt").click()
    page.get_by_text("2 texts by 1 author").wait_for()
    page.reload()
    assert page.get_by_label("Author of Ben_a.txt").input_value() == MARKUP
    page.get_by_role("button", name="Run the analysis").click()
    assert answer(page).startswith("2 documents by 1 author")
    assert page.get_by_role("cell", name=MARKUP).is_visible()
    assert "bad.pdf" in page.locator(".record").text_content()


def test_many_texts_get_their_author_at_once(page, files):
    page.get_by_role("link", name=MENU["describe"].question).click()
    page.wait_for_load_state()
    give(page, "texts", files / "known")
    page.get_by_label("Find a text or an author").fill("ben")
    page.get_by_label("Author of all 4").fill("Ann")
    page.keyboard.press("Enter")
    page.get_by_text("16 texts by 3 authors").wait_for()


def test_a_job_shows_progress_survives_a_reload_and_is_cancelled(page, stall):
    page.goto(f"/results/{stall().job['id']}")
    page.reload()
    page.get_by_text("Counting sheep").wait_for()
    page.wait_for_selector("progress[value]:not([value='0'])")
    page.get_by_role("button", name="Cancel").click()
    assert answer(page) == "Cancelled."


def test_a_library_is_started_asked_and_deleted(page, api, files):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{api.base_url}/libraries")
    page.get_by_label("Library", exact=True).fill("Our class")
    give(page, "texts", files / "known")
    page.get_by_role("button", name="Paste").click()
    page.keyboard.insert_text(text_by("Eve"))
    page.get_by_label("Author", exact=True).fill(MARKUP)
    page.get_by_role("button", name="Add to the library").click()
    assert answer(page) == "Added 17 documents by 5 authors."
    page.wait_for_load_state()

    page.goto(f"{api.base_url}/libraries/Our class")
    with page.expect_navigation():
        page.get_by_label(f"Remove {MARKUP}").click()
    assert page.locator(".tall td:first-child").all_text_contents() == ["Ann", "Ben", "Cat", "Dan"]
    assert not page.locator(".documents tbody tr").count()
    page.get_by_role("link", name="Attribute a text").click()
    page.wait_for_load_state()
    page.get_by_label("Questioned texts: paste here").fill(text_by("Cat", 100))
    page.get_by_role("button", name="Run the analysis").click()
    assert answer(page).startswith("Cat is the likeliest")

    page.goto(f"{api.base_url}/libraries/Our class")
    page.get_by_role("button", name="Delete the library").click()
    page.wait_for_url("**/libraries")
    assert not (api.libraries / "Our class.stylome").exists()
