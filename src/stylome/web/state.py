"""All that one server holds."""

import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, Request

from stylome import parallel
from stylome.errors import StylomeError
from stylome.web import limits
from stylome.web.guard import Access
from stylome.web.jobs import Jobs
from stylome.web.libraries import Libraries
from stylome.web.limits import Refusal
from stylome.web.sources import Holdings
from stylome.web.uploads import Uploads

Out = TypeVar("Out")

_FLAG = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)")


class Desk:
    """Uploads and results lie in a private folder, which goes when the server stops."""

    def __init__(self, libraries: Path, access: Access) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="stylome-", ignore_cleanup_errors=True)
        self.access, self.libraries = access, Libraries(libraries)
        self.uploads = Uploads(Path(self._scratch.name, "uploads"))
        self.holdings = Holdings(self.uploads, self.libraries)
        self.jobs = Jobs(Path(self._scratch.name, "jobs"), self.explained)
        self._asking, self._writing = anyio.CapacityLimiter(parallel.cores()), anyio.CapacityLimiter(1)
        self._waiting = 0

    def explained(self, error: StylomeError | str) -> str:
        """The message without the server's own paths, and with options as a form has them."""
        message = str(error).replace(f"{self.libraries.folder}{os.sep}", "")
        return _FLAG.sub(lambda flag: f"the option “{flag[1].replace('-', ' ')}”", message)

    async def in_turn(self, work: Callable[[], Out], writes: bool) -> Out:
        """More threads than cores would only contend. A write does not queue behind questions."""
        if self._waiting >= limits.WAITING_REQUESTS:
            raise Refusal(429, f"{limits.WAITING_REQUESTS} requests are waiting, the limit. Try again soon.")
        self._waiting += 1
        try:
            return await anyio.to_thread.run_sync(work, limiter=self._writing if writes else self._asking)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self.jobs.close()
        self._scratch.cleanup()


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


OwnDesk = Annotated[Desk, Depends(_desk)]
