"""Analyses that run in the background, one at a time, and keep their results on disk."""

import logging
import pickle
import queue
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Literal

from stylome.web import limits, memory
from stylome.web.libraries import Libraries
from stylome.web.limits import Refusal
from stylome.web.submission import Origin, Submission
from stylome.web.worker import FAULT, REQUEST, Worker

JobState = Literal["queued", "running", "done", "failed", "cancelled"]

_ERASED = "It was stopped because an author or a library that it used was deleted."
_TOO_LATE = "The library changed while this ran, so it may hold the texts already."


@dataclass(eq=False)
class Job:
    analysis: str
    folder: Path
    inputs: dict[str, str]
    origin: Origin
    created: float = field(default_factory=time.time)
    state: JobState = "queued"
    stages: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    answer: str = ""
    is_cancelled: bool = False

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def is_finished(self) -> bool:
        return self.state not in ("queued", "running")


class Jobs:
    def __init__(self, folder: Path, libraries: Libraries) -> None:
        self._folder, self._libraries = folder, libraries
        self._jobs: dict[str, Job] = {}
        self._queue: queue.SimpleQueue[Job | Literal["restart"] | None] = queue.SimpleQueue()
        self._lock = threading.Condition()  # Notified whenever a job ends.
        self._worker, self._is_closing = Worker(libraries.folder), False
        self._thread = threading.Thread(target=self._dispatch, name="stylome-jobs", daemon=True)
        self._thread.start()

    def submit(
        self, analysis: str, submission: Submission, files: Mapping[str, IO[bytes]] | None = None
    ) -> Job:
        """`files` are copied to the job's folder."""
        job = Job(analysis, self._folder / secrets.token_hex(12), submission.inputs, submission.origin)
        with self._lock:
            finished = [job for job in self._jobs.values() if job.is_finished]
            if len(self._jobs) - len(finished) >= limits.WAITING_JOBS:
                raise Refusal(429, f"{limits.WAITING_JOBS} jobs are waiting, the limit. Wait, or cancel one.")
            for old in finished[: max(0, len(self._jobs) + 1 - limits.KEPT_JOBS)]:
                self.delete(old.id)
            job.folder.mkdir(parents=True)
            (job.folder / REQUEST).write_bytes(pickle.dumps(submission))
            for name, content in (files or {}).items():
                with (job.folder / name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
            self._jobs[job.id] = job
            self._queue.put(job)
        return job

    def newest_first(self) -> list[Job]:
        with self._lock:
            return list(reversed(self._jobs.values()))

    def get(self, name: str) -> Job:
        if not (job := self._jobs.get(name)):
            raise Refusal(
                404,
                "There is no such job. A result lasts until the server stops, or until an author or a "
                "library that it used is deleted. Run it again.",
            )
        return job

    def done(self, name: str) -> Job:
        if (job := self.get(name)).state != "done":
            raise Refusal(409, job.error or f"The job is {job.state}, so it has no result.")
        return job

    def cancel(self, *jobs: Job) -> None:
        """Returns once they have ended."""
        with self._lock:
            for job in jobs:
                job.is_cancelled = True
                if job.state == "queued":
                    self._finish(job, {"state": "cancelled"})
                elif job.state == "running":
                    self._worker.kill()
            self._lock.wait_for(lambda: all(job.is_finished for job in jobs))

    def delete(self, name: str) -> None:
        with self._lock:
            if not (job := self.get(name)).is_finished:
                raise Refusal(409, "The job has not finished. Cancel it first.")
            del self._jobs[name]
        shutil.rmtree(job.folder, ignore_errors=True)

    def erase_where(self, is_affected: Callable[[Job], bool]) -> None:
        """Delete results. An unfinished job is cancelled instead, and keeps only the reason."""
        with self._lock:
            affected = list(filter(is_affected, self._jobs.values()))
            unfinished = [job for job in affected if not job.is_finished]
            for job in affected:
                if job.is_finished:
                    self.delete(job.id)
            self.cancel(*unfinished)
            for job in unfinished:
                job.inputs, job.notes, job.origin = {}, [_ERASED], Origin()
        if affected:  # The worker keeps the libraries that it has used open.
            self._queue.put("restart")

    def close(self) -> None:
        with self._lock:
            self._is_closing = True
            self.cancel(*self._jobs.values())
        self._queue.put(None)
        self._thread.join()
        self._worker.close()

    def _dispatch(self) -> None:
        for item in iter(self._queue.get, None):
            if isinstance(item, Job):
                try:
                    self._run(item)
                except Exception:  # The queue must go on, or every later job would wait for ever.
                    logging.getLogger("stylome").exception("The job %s failed.", item.analysis)
                    self._finish(item, {"state": "failed", "error": FAULT})
                memory.trim()
            with suppress(OSError):  # The next job tries again, and tells of it.
                self._prepare_worker(restart=item == "restart")

    def _prepare_worker(self, restart: bool = False) -> None:
        with self._lock:
            if not self._is_closing and (restart or not self._worker.is_reusable):
                self._worker.close()
                self._worker = Worker(self._libraries.folder)

    def _run(self, job: Job) -> None:
        with self._lock:
            if job.is_finished:
                return
            self._prepare_worker()
            job.state = "running"
        destination = job.origin.destination
        before = destination and self._libraries.revision(destination)
        outcome: dict[str, Any] = {}
        for event in self._worker.run(job.folder):
            (outcome if "state" in event else vars(job)).update(event)
        with self._lock:
            if job.is_cancelled:
                outcome = {"state": "cancelled"}
            if destination and outcome["state"] != "done":
                self._libraries.discard_unfinished(destination, is_new=before is None)
                if self._libraries.revision(destination) not in (None, before):
                    outcome["notes"] = [*job.notes, _TOO_LATE]
            self._finish(job, outcome)

    def _finish(self, job: Job, outcome: dict[str, Any]) -> None:
        if outcome["state"] != "done":
            shutil.rmtree(job.folder, ignore_errors=True)
        with self._lock:
            vars(job).update(outcome, stages=[])
            self._lock.notify_all()
