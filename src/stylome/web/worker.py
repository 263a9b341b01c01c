"""The process that runs jobs. Ending it stops a job at any step, and returns all of its memory.

It reads a job's folder from each line of its input, and answers with events as lines of JSON.
"""

import json
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import psutil

from stylome import progress
from stylome.errors import StylomeError
from stylome.web import limits, memory
from stylome.web.libraries import Libraries
from stylome.web.submission import Notes, Submission
from stylome.web.wording import reworded

BODY, REQUEST = "body.html", "request.pickle"
FAULT = "Stylome failed on this, which is its own fault. The server's log has the details."
_DIED = "The analysis ended without an answer, most likely for want of memory. Try fewer or shorter texts."
_UPDATE_SECONDS = 0.1


@dataclass(eq=False)
class Stage:
    title: str
    total: int | None
    done: int = 0


class Worker:
    """The server's handle on the process, which stays for further jobs so that small ones start at once."""

    def __init__(self, libraries: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, libraries],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            text=True,
            start_new_session=True,  # The terminal's signals are for the server.
        )
        self._orders, self._events = cast(IO[str], self._process.stdin), cast(IO[str], self._process.stdout)

    @property
    def is_reusable(self) -> bool:
        """Alive, and holding no more memory than small jobs need."""
        with suppress(psutil.Error):
            is_alive = self._process.poll() is None
            return is_alive and psutil.Process(self._process.pid).memory_info().rss < limits.IDLE_WORKER_BYTES
        return False

    def run(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Each event has new values for a job's fields. The last has its `state`."""
        with suppress(OSError, json.JSONDecodeError):  # It can be killed in mid-line.
            print(json.dumps(str(folder)), file=self._orders, flush=True)
            for line in self._events:
                yield (event := json.loads(line))
                if "state" in event:
                    return
        self.kill()
        yield {"state": "failed", "error": _DIED}

    def kill(self) -> None:
        if self._process.poll() is None:
            _kill_with_children(self._process.pid)
        self._process.wait()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


def _kill_with_children(worker: int) -> None:
    """A case record's command runs as a child, in the worker's process group."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(worker, signal.SIGTERM)
        else:
            os.killpg(worker, signal.SIGKILL)


class _Reporter(Notes):
    def __init__(self, events: IO[str], libraries: Path) -> None:
        super().__init__()
        self._events, self._libraries = events, libraries
        self._stages: list[Stage] = []
        self._lock, self._sent = threading.Lock(), 0.0

    def begin(self, title: str, total: int | None) -> Stage:
        self._stages.append(stage := Stage(title, total))
        self.send()
        return stage

    def advance(self, handle: Any, steps: int) -> None:
        handle.done += steps
        if time.monotonic() - self._sent > _UPDATE_SECONDS:
            self.send()

    def end(self, handle: Any) -> None:
        self._stages.remove(handle)
        self.send()

    def note(self, message: str) -> None:
        super().note(reworded(message, self._libraries))
        self.send(notes=self.notes)

    def send(self, **fields: Any) -> None:
        with self._lock:
            stages = list(map(vars, self._stages.copy()))
            print(json.dumps({"stages": stages, **fields}), file=self._events, flush=True)
            self._sent = time.monotonic()


def _run(folder: Path, libraries: Libraries, notes: list[str]) -> str:
    """Leave the result in the folder, as files, and give its opening sentence."""
    submission: Submission = pickle.loads((folder / REQUEST).read_bytes())
    if not submission.asked.command:  # Otherwise a case record needs it.
        (folder / REQUEST).unlink()
    result = submission.run(libraries, folder)
    if isinstance(result, list):
        with progress.stage("Working out the evidence", len(result)) as advance:
            for answer in result:
                answer.data()  # Lazy, and slow enough to need progress.
                advance(1)
    report = submission.report(result, notes)
    for name, content in (
        (BODY, report.body),
        ("result.html", report.document()),
        ("result.json", result.to_json()),
        ("result.csv", "\ufeff" + result.table().to_csv()),  # Excel needs the mark to read UTF-8.
    ):
        (folder / name).write_bytes(content.encode(errors="replace"))
    return report.answer


def _outcome(folder: Path, libraries: Libraries, reporter: _Reporter) -> dict[str, str]:
    try:
        with progress.watched_by(reporter):
            return {"state": "done", "answer": _run(folder, libraries, reporter.notes)}
    except StylomeError as error:
        return {"state": "failed", "error": reworded(str(error), libraries.folder, folder)}
    except Exception:
        logging.getLogger("stylome").exception("A job failed.")
        return {"state": "failed", "error": FAULT}


def _main() -> None:
    def listen() -> None:
        for line in orders:
            folders.put(Path(json.loads(line)))
        _kill_with_children(os.getpid())  # The server is gone, however it ended.

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries get other streams, so that nothing they read or print passes for an order or an event.
    orders, events = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    folders: queue.SimpleQueue[Path] = queue.SimpleQueue()
    threading.Thread(target=listen, daemon=True).start()
    libraries = Libraries(Path(sys.argv[1]))
    while True:
        reporter = _Reporter(events, libraries.folder)
        outcome = _outcome(folders.get(), libraries, reporter)
        memory.trim()
        reporter.send(**outcome)


if __name__ == "__main__":
    _main()
