"""What a person does in the forms, in a browser."""

import pytest
from browsing import answer, box, give, refusal, watched_page
from playwright.sync_api import expect
from web.asking import started, texts_by, waited
from writers import text_by

from stylome import Library


def text_files(**texts):
    return [
        {"name": f"{name}.txt", "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in texts.items()
    ]


def run(page):
    page.locator("form .primary").click()


def authors_of(api, library):
    return [one["author"] for one in api.get(f"/api/libraries/{library}").json()]


def test_texts_sent_to_a_library_leave_the_box_at_once(page, api, stall):
    first = stall()
    page.goto("/libraries")
    page.get_by_label("Library", exact=True).fill("Left")
    give(page, "texts", text_files(Lea_a=text_by("Lea"), Max_a=text_by("Max")))
    run(page)
    page.wait_for_url("**/results/*")
    job = {"id": page.url.rpartition("/")[2]}
    page.goto("/libraries")
    give(page, "texts", text_files(Ned_a=text_by("Ned")))
    page.get_by_text("1 text by 1 author").wait_for()
    first.release()
    waited(api, job)

    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/libraries/Left")
    with page.expect_navigation():
        page.get_by_label("Remove Lea").press("Enter")
    expect(page.get_by_label("Remove Max")).to_be_focused()
    give(page, "texts", text_files(Oda_a=text_by("Oda")))
    run(page)
    assert answer(page) == "Added 1 document by 1 author."
    assert authors_of(api, "Left") == ["Max", "Oda"]


def test_the_texts_of_a_cancelled_add_come_back(page, stall):
    stall()
    page.goto("/libraries")
    page.get_by_label("Library", exact=True).fill("Never")
    give(page, "texts", text_files(Ann_a=text_by("Ann")))
    run(page)
    page.get_by_role("button", name="Cancel").click()
    assert answer(page) == "Cancelled."
    page.wait_for_load_state()
    page.get_by_role("link", name="Back to your texts").click()
    page.get_by_label("Author of Ann_a.txt").wait_for()
    assert page.get_by_label("Library", exact=True).input_value() == "Never"


def test_starting_a_library_checks_its_name_and_authors_first(page, api):
    api.post("/api/add", json={"library": "Taken", "texts": texts_by("Ann")})
    page.goto("/libraries")
    name, jobs = page.get_by_label("Library", exact=True), api.get("/api/jobs").json()
    name.fill("a/b")
    give(page, "texts", text_files(letter=text_by("Ben")))
    run(page)
    assert "cannot name a library" in refusal(page, name)
    page.reload()
    assert name.input_value() == "a/b"
    name.fill("Taken")
    run(page)
    assert "no author for letter.txt" in refusal(page, page.get_by_label("Author of letter.txt"))
    page.keyboard.insert_text("Ben")

    page.once("dialog", lambda dialog: dialog.dismiss())
    run(page)
    expect(name).to_be_focused()
    assert "already a library named 'Taken'" in refusal(page, name)
    assert api.get("/api/jobs").json() == jobs
    page.once("dialog", lambda dialog: dialog.accept())
    run(page)
    answer(page)
    page.faults[:] = [fault for fault in page.faults if "status of 409" not in fault]
    assert authors_of(api, "Taken") == ["Ann", "Ben"]


def test_a_damaged_library_is_deleted(page, api):
    library = Library(api.libraries / "Broken.stylome")
    library.add([text_by("Ann")], ["Ann"])
    next(library.path.glob("*.index")).unlink()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/libraries")
    page.get_by_role("link", name="Broken").click()
    page.wait_for_load_state()
    assert "is missing" in page.locator(".caution").first.text_content()
    page.get_by_role("button", name="Delete the library").click()
    page.wait_for_url("**/libraries")
    assert not library.path.exists()


def test_a_damaged_library_is_checked_and_repaired(page, api):
    library = Library(api.libraries / "Ann's.stylome")
    library.add([text_by("Ann")], ["Ann"])
    next(library.path.glob("*.index")).unlink()
    page.goto("/libraries/Ann's")
    assert "stylome library" not in page.locator("main").text_content()
    page.get_by_role("button", name="See what can be repaired").click()
    assert answer(page) == "The library is damaged."
    page.wait_for_load_state()
    assert "Nothing is lost: it can be repaired." in page.locator(".lede").text_content()
    page.get_by_role("button", name="Repair the library").click()
    page.get_by_role("heading", name="Rebuilt 1 damaged file.").wait_for()
    page.goto("/libraries/Ann's")
    page.get_by_role("button", name="Check for damage").click()
    assert answer(page).startswith("The library is sound")
    assert not page.get_by_role("button", name="Repair the library").count()


def test_the_choice_of_a_library_holds(page, api):
    for name in ("First", "Second"):
        api.post("/api/add", json={"library": name, "texts": texts_by("Ann")})
    page.goto("/analyse/attribute?library=First")
    chooser = box(page, "known").get_by_label("From").first
    chooser.select_option("Second")
    page.reload()
    assert chooser.input_value() == "Second"
    api.delete("/api/libraries/Second")
    page.reload()
    assert page.get_by_text("The library Second is no longer there.").is_visible()


def test_the_first_page_takes_its_known_files_as_one_persons_and_uses_the_reference(page, files):
    assert not page.locator(".more:visible").count()
    page.goto("/analyse/verify")
    page.locator("summary", has_text="Reference").click()
    give(page, "reference", files / "posts.csv")
    page.get_by_text("48 texts by 24 authors").wait_for()
    page.goto("/")
    page.get_by_text("48 texts by 24 authors").wait_for()
    give(page, "known", text_files(Holiday_notes=text_by("Ann"), Work_mail=text_by("Ann", 1)))
    give(page, "questioned", files / "letter.txt")
    run(page)
    assert "support for the same author" in answer(page)
    assert "Reference: 48 texts" in page.locator(".given").text_content()


def test_numbers_are_read_as_people_mean_them_and_mistakes_shown_at_their_field(page, files):
    page.goto("/analyse/cluster")
    give(page, "texts", files / "known")
    page.get_by_text("Options", exact=True).click()
    (words := page.get_by_label("Frequent words")).fill("1,500")
    (authors := page.get_by_label("Number of authors")).fill("four")
    run(page)
    assert refusal(page, authors) == "Give a whole number."
    page.reload()
    assert (words.input_value(), authors.input_value()) == ("1,500", "four")
    authors.fill("4")
    run(page)
    answer(page)
    assert "Frequent words: 1,500" in page.locator(".given").text_content()


def test_the_main_button_stays_put_when_the_paste_box_loses_the_focus(page, files):
    for name in ("known", "questioned"):
        give(page, name, files / "letter.txt")
        box(page, name).locator("tbody tr").wait_for()
    page.get_by_label("Known text: paste here").focus()
    place = (button := page.locator("form .primary")).bounding_box()
    button.focus()
    assert button.bounding_box() == place


def test_a_removal_is_undone_and_the_focus_is_kept(page):
    page.goto("/analyse/corpus")
    give(page, "texts", text_files(Ann_a=text_by("Ann"), Ben_a=text_by("Ben")))
    page.get_by_label("Remove Ann_a.txt").press("Enter")
    expect(page.get_by_label("Remove Ben_a.txt")).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_text("Removed Ben_a.txt.").wait_for()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    page.get_by_label("Author of Ben_a.txt").wait_for()
    page.reload()
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("2 texts by 2 authors").wait_for()
    assert box(page, "texts").locator(":focus").count() == 1


def test_many_texts_and_warnings_take_little_room_and_few_keys(page):
    page.goto("/libraries")
    texts = {f"Ann_{number:03}": text_by("Ann", number, 30) for number in range(104)}
    give(page, "texts", text_files(**texts, **{f"Empty_{number}": "" for number in range(20)}))
    page.get_by_text("20 warnings").wait_for()
    assert not page.locator(".problems li:visible").count()
    page.get_by_role("button", name="Choose files").focus()
    assert any(page.keyboard.press("Tab") or page.locator(".primary:focus").count() for _ in range(12))
    page.get_by_label("Author of Ann_000.txt").press("ArrowDown")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Remove Ann_001.txt")).to_be_focused()


def test_results_show_their_inputs_and_whether_they_failed(page, api):
    waited(api, started(api, "links", texts=[{"author": "Ann", "text": "Too few <b>accounts</b>."}], top=7))
    page.goto("/results")
    newest = page.locator(".listing li").first.text_content()
    assert all(part in newest for part in ("Failed", "“Too few <b>accounts</b>.”", "Links to list: 7"))
    assert "stylome verify" not in newest


def test_signing_in_returns_to_the_page_and_signing_out_ends_the_session(locked, token, program):
    def sign_in():
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        page.wait_for_url("/analyse/verify?a=b")

    with watched_page(program("chromium"), str(locked.base_url)) as page:
        page.goto("/analyse/verify?a=b")
        sign_in()
        for name in ("Known", "Questioned"):
            page.get_by_label(f"{name} text: paste here").fill("A private text.")
        locked.state.access.sessions.clear()  # As when the server is started again.
        run(page)
        sign_in()
        assert ["401" in fault for fault in page.faults] == [True]
        page.faults.clear()
        assert page.get_by_label("Known text: paste here").input_value() == "A private text."

        [cookie] = page.context.cookies()
        with_cookie = {"Cookie": f"{cookie['name']}={cookie['value']}"}
        assert locked.get("/api/jobs", headers=with_cookie).status_code == 200
        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Token").wait_for()
        assert page.evaluate("sessionStorage.length") == 0
        assert locked.get("/api/jobs", headers=with_cookie).status_code == 401


@pytest.mark.parametrize(
    ("scheme", "media", "is_dark"), [("dark", "screen", 1), ("dark", "print", 0), ("light", "screen", 0)]
)
def test_pages_follow_the_systems_dark_mode_except_in_print(page, scheme, media, is_dark):
    page.emulate_media(color_scheme=scheme, media=media)
    ground, ink = page.evaluate(
        "['backgroundColor', 'color'].map(name => +getComputedStyle(document.body)[name].match(/\\d+/))"
    )
    assert (ground < 50 and ink > 200) if is_dark else (ground > 200 and ink < 50)
