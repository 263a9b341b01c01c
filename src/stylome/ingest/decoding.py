"""Bytes into text."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import chardet
from chardet import EncodingEra

from stylome.errors import StylomeError
from stylome.ingest import limits

# The rest of chardet's rare encodings would take short texts from commoner ones, as ISO 8859-15 does from
# cp1252 where ´ is an apostrophe.
_RARE = """iso8859-15 utf-7 hz mac-cyrillic mac-greek mac-iceland mac-latin2 mac-turkish cp437 cp775 cp850
cp852 cp855 cp858 cp860 cp861 cp862 cp863 cp864 cp865 cp869""".split()
_ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC | EncodingEra.DOS
_DECLARATION = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?([a-z][\w:.-]*)",
    re.IGNORECASE | re.DOTALL,
)
_STRAY_BYTES, _STRAY_SHARE = 3, 0.005
_MANY_BYTES, _LEAST_CONFIDENCE = 100, 0.25


class AmbiguousEncoding(StylomeError):
    """The bytes may be damaged text in one encoding, or sound text in another."""


def guessed(data: bytes, **settings: Any) -> tuple[str, float]:
    """chardet's encoding and confidence, unchecked: enough to tell a format, or to read a mail's header."""
    settings = settings or {"encoding_era": _ERAS, "exclude_encodings": _RARE}
    result = chardet.detect(data, max_bytes=len(data) + 1, compat_names=False, **settings)
    if (found := result["encoding"] or settings.get("no_match_encoding")) is None:
        raise StylomeError(
            "it is not text. If it is encrypted, decrypt it; otherwise save it as txt or docx."
        )
    # What starts as ASCII may go on as UTF-8.
    return "utf-8" if found == "ascii" else found, result["confidence"]


def encoding_of(data: bytes, given: str | None) -> str:
    """chardet rules an encoding out for one bad byte, and its next guess would garble the whole text."""
    if given:
        return given
    found, confidence = guessed(data)
    if not found.startswith("utf"):
        _refuse_damaged_utf8(data, found)
        # A sound text earns more confidence the more of its bytes are beyond ASCII.
        beyond = len(data) - len(data.decode("ascii", "ignore"))
        if beyond >= _MANY_BYTES and confidence < _LEAST_CONFIDENCE * beyond / len(data):
            raise AmbiguousEncoding(
                "no common encoding fits it, as happens when a byte is lost or stray. Mend it, or name its "
                "encoding with --encoding, such as cp1251, gb18030 or cp932."
            )
    return found


def _refuse_damaged_utf8(data: bytes, found: str) -> None:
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
        return charset if charset in ("utf-7", "iso-2022-kr", "hz-gb-2312") else None
    return "gb18030" if found.name == "gbk" else found.codec_info.name  # The standard decodes the two alike.


def decoded(data: bytes, encoding: str | None) -> str:
    """A stray byte becomes U+FFFD. Many of them mean that the encoding is the wrong one."""
    encoding = encoding_of(data, encoding)
    text = data.decode(encoding, "replace")
    if text.count("\ufffd") > max(_STRAY_BYTES, _STRAY_SHARE * len(text)):
        text = data.decode(encoding)
    return text.removeprefix("\ufeff")


def markup_encoding(data: bytes) -> str | None:
    """What HTML or XML declares, which chardet alone would set aside for one stray byte."""
    label = next(filter(None, _DECLARATION.findall(data, 0, 4096)), b"")
    declared = meant_by(label.decode().lower())
    if declared == "utf-8":
        return declared
    if declared is None or declared.startswith(("utf", "hz", "x-")):  # Browsers do not obey these either.
        return None
    # A page is often saved as UTF-8 with its old declaration.
    either = [declared, "utf-8", "utf-8-sig"]
    found, _ = guessed(data, include_encodings=either, no_match_encoding=declared)
    if not found.startswith("utf"):
        _refuse_damaged_utf8(data, found)
    return found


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
