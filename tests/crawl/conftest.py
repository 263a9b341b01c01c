from contextlib import ExitStack

import pytest
from crawl.serving import serving


@pytest.fixture(autouse=True)
def no_earlier_crawls(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLOME_HOME", str(tmp_path / "home"))


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *pages, **keywords: servers.enter_context(serving(*pages, **keywords))
