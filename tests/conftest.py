import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of evaluation corpora, taggers and stylo output beside the checkout."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("needs the evaluation material in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def program():
    """Find a system program by name, or skip."""
    return lambda name: shutil.which(name) or pytest.skip(f"needs the program {name}")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep tests out of the user's own models, caches and libraries."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLOME_HOME", str(home))
        yield


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the real command line in this process."""
    from stylome.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("STYLOME_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, which is a failure here: {report.longrepr}"
    return report
