"""One Chromium for all the tests of reports and of the workbench."""

import atexit
from contextlib import contextmanager
from functools import cache

from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 360, "height": 740}


@cache
def _browser(chromium):
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


@contextmanager
def watched_page(chromium, own_address):
    """A page that must end with no error in its console and no request to another address."""
    with _browser(chromium).new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)  # The first analysis may have to compile.
        page.faults = faults = []
        own = (own_address, "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        context.route(
            lambda url: not url.startswith(own),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        yield page
        assert not faults


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_bytes()


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
