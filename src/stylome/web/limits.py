"""What one server takes on, and the errors by which it declines."""

from collections.abc import Iterator
from contextlib import contextmanager

from stylome.errors import StylomeError

MB = 1 << 20

JSON_BYTES = 32 * MB
UPLOAD_BYTES = 256 * MB
UPLOAD_FILES = 10_000
UPLOAD_CHARACTERS = 256_000_000  # Once archives are unpacked.
KEPT_UPLOADS, KEPT_UPLOAD_BYTES = 100, 2048 * MB
WAITING_REQUESTS = 64
WAITING_JOBS, KEPT_JOBS = 16, 50
IDLE_WORKER_BYTES = 600 * MB


class Refusal(StylomeError):
    """Bad input that has an HTTP status of its own, and perhaps the request's `field` that is at fault."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.status, self.field = status, field


@contextmanager
def at_field(field: str) -> Iterator[None]:
    try:
        yield
    except StylomeError as error:
        raise Refusal(error.status if isinstance(error, Refusal) else 400, str(error), field) from error
