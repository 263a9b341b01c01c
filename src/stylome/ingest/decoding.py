"""Bytes into text."""

import io
from functools import partial
from typing import IO

import chardet
from chardet import EncodingEra

from stylome.errors import StylomeError
from stylome.ingest import limits

# They would only take texts from commoner ones, as ISO 8859-15 does from cp1252 where ´ is an apostrophe.
_RARE = ["iso8859-15", "mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish"]
_MEANT = {"us-ascii": None, "unknown-8bit": None, "iso-8859-1": "cp1252"}
_detect = partial(
    chardet.detect,
    encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC,
    exclude_encodings=_RARE,
    compat_names=False,
)


def encoding_of(data: bytes, given: str | None) -> str:
    found = given or _detect(data, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise StylomeError("it is not text. Save it in a format that Stylome reads, or give --encoding.")
    # What starts as ASCII may go on as UTF-8.
    return "utf-8" if found == "ascii" and not given else found


def meant_by(charset: str | None) -> str | None:
    """The encoding that browsers and mail programs take a declared one for."""
    return _MEANT.get(charset or "", charset)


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
