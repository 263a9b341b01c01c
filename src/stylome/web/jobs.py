"""Analyses that run in the background, one at a time, and keep their results on disk."""

import logging
import queue
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from stylome import progress
from stylome.errors import StylomeError
from stylome.report.page import Report
from stylome.results import Result
from stylome.web import limits
from stylome.web.limits import Refusal

State = Literal["queued", "running", "done", "failed", "cancelled"]

BODY = "body.html"
FAULT = "Stylome failed on this, which is its own fault. The server's log has the details."
_MOST_NOTES = 50


class Cancelled(BaseException):
    """Not an Exception, which a reader of files would take for a damaged file."""


class Notes(progress.Watcher):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(message)
        else:
            self.notes[_MOST_NOTES:] = ["There are more notes like these."]


@dataclass(eq=False)
class Stage:
    title: str
    total: int | None
    done: int = 0


class Job(Notes):
    def __init__(self, analysis: str, work: Callable[[], Result], folder: Path) -> None:
        super().__init__()
        self.id, self.analysis, self.created = secrets.token_hex(12), analysis, time.time()
        self.folder = folder / self.id
        self.state: State = "queued"
        self.error: str | None = None
        self.answer = ""
        self.is_cancelled = False
        self._work: Callable[[], Result] | None = work
        self._stages: list[Stage] = []

    @property
    def is_finished(self) -> bool:
        return self.state not in ("queued", "running")

    def status(self) -> dict[str, Any]:
        stages = [vars(stage).copy() for stage in self._stages.copy()]
        told = ("id", "analysis", "state", "error", "notes")
        return {name: getattr(self, name) for name in told} | {"stages": stages}

    def begin(self, title: str, total: int | None) -> Stage:
        self._stop_if_cancelled()
        self._stages.append(stage := Stage(title, total))
        return stage

    def advance(self, handle: Any, steps: int) -> None:
        handle.done += steps
        self._stop_if_cancelled()

    def end(self, handle: Any) -> None:
        self._stages.remove(handle)

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.state == "queued":
            self.state, self._work = "cancelled", None

    def run(self, explained: Callable[[StylomeError], str]) -> None:
        work, self._work = self._work, None
        if not work:
            return
        self.state = "running"
        try:
            with progress.watched_by(self):
                self._stop_if_cancelled()
                self._keep(work())
            self.state = "done"
        except Cancelled:
            self.state = "cancelled"
        except StylomeError as error:
            self.error, self.state = explained(error), "failed"
        except Exception:
            logging.getLogger("stylome").exception("The job %s failed.", self.analysis)
            self.error, self.state = FAULT, "failed"

    def _keep(self, result: Result) -> None:
        """As files, since a result can hold a whole fitted model."""
        if isinstance(result, list):
            with progress.stage("Working out the evidence", len(result)) as advance:
                for answer in result:
                    answer.data()  # Lazy, and slow enough to need progress and a way to cancel.
                    advance(1)
        report = Report.of(result, self.notes)
        self.folder.mkdir(parents=True)
        for name, content in (
            (BODY, report.body),
            ("result.html", report.document()),
            ("result.json", result.to_json()),
            ("result.csv", "\ufeff" + result.table().to_csv()),  # Excel needs the mark to read UTF-8.
        ):
            (self.folder / name).write_bytes(content.encode(errors="replace"))
        self.answer = report.answer

    def _stop_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise Cancelled


class Jobs:
    def __init__(self, folder: Path, explained: Callable[[StylomeError], str]) -> None:
        self._folder, self._explained = folder, explained
        self._jobs: dict[str, Job] = {}
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._lock = threading.RLock()
        # A daemon, so that Ctrl-C does not wait for a long job.
        threading.Thread(target=self._work, name="stylome-jobs", daemon=True).start()

    def submit(self, analysis: str, work: Callable[[], Result]) -> Job:
        with self._lock:
            finished = [job for job in self._jobs.values() if job.is_finished]
            if len(self._jobs) - len(finished) >= limits.WAITING_JOBS:
                raise Refusal(429, f"{limits.WAITING_JOBS} jobs are waiting, the limit. Wait, or cancel one.")
            for old in finished[: max(0, len(self._jobs) + 1 - limits.KEPT_JOBS)]:
                self.delete(old.id)
            job = Job(analysis, work, self._folder)
            self._jobs[job.id] = job
        self._queue.put(job)
        return job

    def newest_first(self) -> list[Job]:
        with self._lock:
            return list(reversed(self._jobs.values()))

    def get(self, name: str) -> Job:
        if not (job := self._jobs.get(name)):
            raise Refusal(404, "There is no such job. Results last until the server stops: run it again.")
        return job

    def delete(self, name: str) -> None:
        with self._lock:
            if not (job := self.get(name)).is_finished:
                raise Refusal(409, "The job has not finished. Cancel it first.")
            del self._jobs[name]
        shutil.rmtree(job.folder, ignore_errors=True)

    def close(self) -> None:
        for job in self.newest_first():
            job.cancel()
        self._queue.put(None)

    def _work(self) -> None:
        for job in iter(self._queue.get, None):
            job.run(self._explained)
