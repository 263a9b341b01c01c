"""Bytes into text."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

import chardet
from chardet import EncodingEra

from stylome.errors import StylomeError
from stylome.ingest import limits

# They would only take texts from commoner ones, as ISO 8859-15 does from cp1252 where ´ is an apostrophe.
_RARE = ["iso8859-15", "mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish"]
_DECLARES_UTF8 = re.compile(rb"<(?:meta|\?xml)\s[^<>]*(?:charset|encoding)\s*=\s*[\"']?utf-?8", re.IGNORECASE)
_STRAY_BYTES, _STRAY_SHARE = 3, 0.005
_detect = partial(
    chardet.detect,
    encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC,
    exclude_encodings=_RARE,
    compat_names=False,
)


class AmbiguousEncoding(StylomeError):
    """The bytes may be damaged UTF-8, or another encoding."""


def guessed(data: bytes) -> str:
    """chardet's answer, unchecked: enough to tell a format or to read a header."""
    found = _detect(data, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise StylomeError(
            "it is not text. If it is encrypted, decrypt it; otherwise save it as txt or docx."
        )
    # What starts as ASCII may go on as UTF-8.
    return "utf-8" if found == "ascii" else found


def encoding_of(data: bytes, given: str | None) -> str:
    found = given or guessed(data)
    if not (given or found.startswith("utf")):
        _refuse_damaged_utf8(data, found)
    return found


def _refuse_damaged_utf8(data: bytes, found: str) -> None:
    """chardet rules UTF-8 out for one bad byte, and its next guess would garble every accent."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        sound = data.decode(errors="ignore")
        bad = len(data.decode(errors="replace")) - len(sound)
        if sound.startswith("\ufeff") or len(sound) - len(sound.encode("ascii", "ignore")) >= bad:
            line = data.count(b"\n", 0, error.start) + 1
            raise AmbiguousEncoding(
                f"it looks like UTF-8 with a bad byte, 0x{data[error.start]:02X} on line {line:,}"
                f"{f', and {bad - 1:,} more' * (bad > 1)}. Mend it, or give --encoding utf-8 to read "
                f"past the damage. If it is not UTF-8, it may be {found}."
            ) from error


def meant_by(charset: str | None) -> str | None:
    """The encoding that browsers and mail programs take a label for, by the WHATWG table."""
    import webencodings

    # Programs that know no better write us-ascii over anything.
    found = webencodings.lookup(charset) if charset and "ascii" not in charset else None
    if found is None or found.name == "replacement":
        return charset if charset == "utf-7" else None
    return "gb18030" if found.name == "gbk" else found.codec_info.name  # The standard decodes the two alike.


def decoded(data: bytes, encoding: str | None) -> str:
    """A stray byte becomes U+FFFD. Many of them mean that the encoding is the wrong one."""
    encoding = encoding_of(data, encoding)
    text = data.decode(encoding, "replace")
    if text.count("\ufffd") > max(_STRAY_BYTES, _STRAY_SHARE * len(text)):
        text = data.decode(encoding)
    return text.removeprefix("\ufeff")


def markup_encoding(data: bytes) -> str | None:
    """UTF-8 where HTML or XML declares it: chardet sets a declaration aside for one stray byte."""
    return "utf-8" if _DECLARES_UTF8.search(data, 0, 4096) else None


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
    return io.TextIOWrapper(file, encoding, "replace", newline)


def lines_of(stream: IO[str]) -> Iterator[str]:
    while line := stream.readline(limits.RECORD + 1):
        limits.check_size(len(line), limits.RECORD, "one of its lines")
        yield line
