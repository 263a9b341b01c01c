"""What one server takes on, and the errors by which it declines."""

from stylome.errors import StylomeError

MB = 1 << 20

JSON_BYTES = 32 * MB
UPLOAD_BYTES = 256 * MB
UPLOAD_FILES = 10_000
UPLOAD_CHARACTERS = 256_000_000  # Once archives are unpacked.
KEPT_UPLOADS, KEPT_UPLOAD_BYTES = 100, 2048 * MB
WAITING_REQUESTS = 64
WAITING_JOBS, KEPT_JOBS = 16, 50


class Refusal(StylomeError):
    """Bad input that has an HTTP status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
