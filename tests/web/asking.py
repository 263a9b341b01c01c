"""What the tests of the server share. The process that runs jobs imports this too, to run `Stalled`."""

import os
import time
from pathlib import Path

from writers import text_by

from stylome import progress
from stylome.web.analyses.corpora import Survey

_hoard = []


class Stalled(Survey):
    """A survey that waits for the file `release`, looks for no cancelling, and never frees `megabytes`."""

    release: str
    megabytes: int = 0

    def run(self, held):
        _hoard.append(b"x" * (self.megabytes << 20))
        progress.note(str(os.getpid()))
        with progress.stage("Counting sheep", 4) as advance:
            time.sleep(0.2)  # Progress is told at intervals.
            advance(1)
            while not Path(self.release).exists():
                time.sleep(0.02)
        return super().run(held)


def texts_by(*authors, each=3):
    return [{"author": author, "text": text_by(author, seed)} for author in authors for seed in range(each)]


def until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def status(api, job):
    return api.get(f"/api/jobs/{job['id']}").json()


def waited(api, job):
    """The job's status once it has finished."""
    until(lambda: status(api, job)["state"] not in ("queued", "running"))
    return status(api, job)


def started(api, analysis, **request):
    return api.post(f"/api/jobs/{analysis}", json=request).raise_for_status().json()


def read(api, source, **query):
    return api.get(f"/api/uploads/{source['upload']}", params=query).json()
