"""One Chromium for all the tests of reports and of the workbench, and the steps that they share."""

import atexit
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Without a graphics card, a waiting job's moving bar costs more than the job.
_STILL = """{
    const still = new CSSStyleSheet();
    still.replaceSync("progress:indeterminate { display: none !important }");
    document.adoptedStyleSheets = [still];
}"""
PATIENCE = 120_000  # The first analysis may have to compile.
PHONE = {"width": 360, "height": 740}


@cache
def _browser(chromium):
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=PATIENCE)
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


@contextmanager
def window(chromium, own_address, **options):
    """Its requests to any other address are stopped, and listed in its `faults`."""
    with _browser(chromium).new_context(base_url=own_address, **options) as context:
        context.faults = faults = []
        context.route(
            re.compile(f"^(?!{re.escape(own_address)}|data:|blob:)"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        context.add_init_script(_STILL)
        yield context


@contextmanager
def watched_tab(context):
    """A page that must end with no error in its console and no request to another address."""
    with context.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.faults = faults = context.faults
        faults.clear()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
        assert not faults


@contextmanager
def watched_page(chromium, own_address, **options):
    with window(chromium, own_address, **options) as context, watched_tab(context) as page:
        yield page


def box(page, name):
    return page.locator(f".texts[data-name={name}]")


def give(page, name, files):
    """A folder, or whatever Playwright takes for files."""
    chooser = "folder" if isinstance(files, Path) and files.is_dir() else "files"
    box(page, name).locator(f"[data-part={chooser}]").set_input_files(files)


def answer(page):
    page.wait_for_url("**/results/*")
    page.locator("main .primary").wait_for()
    return page.locator("h1").text_content()


def refusal(page, control):
    """The mistake that is shown at a control, which must have the focus."""
    expect(control).to_be_focused()
    told = page.locator(".option, .texts").filter(has=control).locator(".mistake").text_content()
    page.faults[:] = [fault for fault in page.faults if "status of 4" not in fault]
    return told


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_bytes()


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
