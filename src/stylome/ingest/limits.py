"""The sizes past which input is refused, and those at which it is cut up."""

from stylome.errors import StylomeError

MB = 1 << 20

WHOLE_FILE = 256 * MB  # Formats that are parsed whole. Text, CSV, JSON Lines, Parquet and mbox stream.
WORKBOOK = 1024 * MB  # Unpacked.
CELLS = 50_000_000
RECORD = 64 * MB  # One row of a table, or one message.
EXPANSION = 200  # Compressed data may grow this many times...
FREE_EXPANSION = 64 * MB  # ...or to this size, whichever is more.
ARCHIVE_FILES = 1_000_000
NESTING = 256  # libxml2's own limit.

ONE_TEXT = 32 * MB  # A longer plain text arrives in pieces.
PIECE = 4 * MB
BATCH_CHARACTERS = 8 * MB
BATCH_DOCUMENTS = 20_000


def check_size(size: int, limit: int = WHOLE_FILE, what: str = "it") -> None:
    if size > limit:
        raise StylomeError(f"{what} is larger than the limit of {limit // MB} MB. Split it into parts.")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, EXPANSION * packed):
        raise StylomeError(
            f"it expands more than {EXPANSION} times, which is the limit. If you trust it, unpack it first."
        )
