"""Bytes into text."""

import io
from functools import partial
from typing import IO

import chardet
from chardet import EncodingEra

from stylome.errors import StylomeError
from stylome.ingest import limits

_detect = partial(
    chardet.detect,
    encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO,
    exclude_encodings=["iso8859-15"],  # Rare, and it wins over cp1252 where ´ serves as an apostrophe.
    compat_names=False,
)


def encoding_of(data: bytes, given: str | None) -> str:
    found = given or _detect(data, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise StylomeError("it is not text. Save it in a format that Stylome reads, or give --encoding.")
    # What starts as ASCII may go on as UTF-8.
    return "utf-8" if found == "ascii" and not given else found


def decoded(data: bytes, encoding: str | None) -> str:
    return data.decode(encoding_of(data, encoding)).removeprefix("\ufeff")


def whole(file: IO[bytes]) -> bytes:
    """The bytes of a file in a format that cannot be read in parts."""
    limits.check_size(size_of(file))
    return file.read()


def size_of(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def text_stream(file: IO[bytes], encoding: str | None, newline: str | None = None) -> IO[str]:
    """A file of any size as text, in the encoding of its start."""
    encoding = encoding_of(file.read(limits.PIECE), encoding)
    file.seek(0)
    return io.TextIOWrapper(file, encoding, newline=newline)
