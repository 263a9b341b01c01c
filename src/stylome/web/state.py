"""All that one server holds."""

import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, Request

from stylome import parallel
from stylome.corpus import author_name
from stylome.errors import StylomeError
from stylome.results import Result
from stylome.web import limits, memory
from stylome.web.analyses.base import Analysis
from stylome.web.guard import Access
from stylome.web.jobs import Jobs
from stylome.web.libraries import Libraries
from stylome.web.limits import Refusal
from stylome.web.scratch import scratch_folder
from stylome.web.submission import Submission
from stylome.web.uploads import Uploads
from stylome.web.wording import reworded

Out = TypeVar("Out")

_LONG_SECONDS = 1


class AppState:
    """Uploads and results lie in a private folder, which goes when the server stops."""

    def __init__(self, libraries: Path, access: Access) -> None:
        self._closing = ExitStack()
        self.scratch = self._closing.enter_context(scratch_folder())
        self.access, self.libraries = access, Libraries(libraries)
        self.uploads = Uploads(self.scratch / "uploads")
        self.jobs = Jobs(self.scratch / "jobs", self.libraries)
        self._closing.callback(self.jobs.close)
        self._asking, self._writing = anyio.CapacityLimiter(parallel.cores()), anyio.CapacityLimiter(1)
        self._waiting = 0

    def explained(self, error: StylomeError | str) -> str:
        return reworded(str(error), self.libraries.folder)

    def accept(self, asked: Analysis, check: bool = False) -> Submission:
        submission = Submission.of(asked, self.uploads, self.libraries)
        if check:
            submission.check(self.libraries)
        if destination := submission.origin.destination:
            for name in submission.origin.uploads:
                self.uploads.get(name).destinations.add(destination)
        return submission

    async def in_turn(self, work: Callable[[], Out], writes: bool) -> Out:
        """More threads than cores would only contend. A write does not queue behind questions."""
        if self._waiting >= limits.WAITING_REQUESTS:
            raise Refusal(429, f"{limits.WAITING_REQUESTS} requests are waiting, the limit. Try again soon.")
        self._waiting += 1
        start = time.monotonic()
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._writing if writes else self._asking)
        finally:
            self._waiting -= 1
            if not self._waiting and time.monotonic() - start > _LONG_SECONDS:
                memory.trim()

    def remove_authors(self, name: str, authors: Collection[str]) -> Result:
        """From the library, with every upload and result that could quote them."""
        library, path = self.libraries.get(name), self.libraries.path(name)
        names = set(map(author_name, authors))

        def forget() -> None:
            uploads = self.uploads.delete_where(lambda upload: bool(names & upload.authors()))
            self.jobs.erase_where(
                lambda job: (
                    bool(names & job.origin.authors or uploads & job.origin.uploads)
                    or (path in job.origin.libraries and job.state != "queued")
                )
            )

        if all(author in library for author in names):
            forget()  # A waiting add would bring them back.
        removal = library.remove(*authors)
        forget()  # A job may have read the library meanwhile.
        return removal

    def delete_library(self, name: str) -> None:
        """With the uploads that filled it, and the jobs that used it or them."""
        path = self.libraries.existing(name)
        uploads = self.uploads.delete_where(lambda upload: path in upload.destinations)
        self.jobs.erase_where(
            lambda job: (
                path in (*job.origin.libraries, job.origin.destination) or bool(uploads & job.origin.uploads)
            )
        )
        self.libraries.delete(path)

    def close(self) -> None:
        self._closing.close()


async def _state(request: Request) -> AppState:
    return request.app.state.stylome


State = Annotated[AppState, Depends(_state)]
