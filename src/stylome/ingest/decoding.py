"""Bytes into text."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import chardet
from chardet import EncodingEra

from stylome.errors import StylomeError
from stylome.ingest import limits

# ISO 8859-15 would take texts from cp1252 where ´ is an apostrophe, and the other two from ASCII.
_EXCLUDED = ["iso8859-15", "utf-7", "hz"]
_SETTINGS: dict[str, Any] = {"encoding_era": ~EncodingEra.MAINFRAME, "exclude_encodings": _EXCLUDED}
# They would take a line of English with one curly apostrophe.
_EXCLUDED_IF_FEW = ["mac-latin2", "mac-iceland", "mac-turkish"]
# These win some short texts from cp1252 and cp1251 by chance.
_RARE = re.compile(r"cp(?!866|874|737|857)[478]\d\d|mac-(?!roman)|hp-")
# What chardet answers once a stray byte has ruled out a Windows code page.
_WINDOWS = {
    "iso8859-1": "cp1252",
    "iso8859-2": "cp1250",
    "iso8859-9": "cp1254",
    "mac-cyrillic": "cp1251",
    "mac-greek": "cp1253",
}
_DECLARATION = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?([a-z][\w:.-]*)",
    re.IGNORECASE | re.DOTALL,
)
_ISO_2022 = re.compile(rb"\x1b\$(?:[@B]|\)C)")
_UNTELLING = bytes([*range(0x80), 0xA0])  # Runs of no-break spaces look like Cyrillic in DOS.
_STRAY_BYTES, _STRAY_SHARE = 3, 0.005
_FEW_BYTES, _MANY_BYTES, _LEAST_CONFIDENCE = 16, 100, 0.25


class AmbiguousEncoding(StylomeError):
    """The bytes may be damaged text in one encoding, or sound text in another."""


def _detect(data: bytes, **settings: Any) -> tuple[str, float]:
    result = chardet.detect(data, max_bytes=len(data) + 1, compat_names=False, **(_SETTINGS | settings))
    found = result["encoding"] or settings.get("no_match_encoding")
    if found is None and b"\0" not in data and _ISO_2022.search(data):
        raise AmbiguousEncoding(
            "it looks like ISO-2022 with a bad byte. Mend it, or give --encoding iso2022_jp or iso2022_kr."
        )
    if found is None:
        raise StylomeError(
            "it is not text. If it is encrypted, decrypt it; otherwise save it as txt or docx."
        )
    # What starts as ASCII may go on as UTF-8.
    return "utf-8" if found == "ascii" else found, result["confidence"]


def guessed(data: bytes, is_header: bool = False) -> str:
    """chardet's answer, unchecked: enough to tell a format, or to read a mail's header."""
    common = {"encoding_era": EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO}
    return _detect(data, **(common if is_header else {}))[0]


def encoding_of(data: bytes, given: str | None) -> str:
    """chardet rules an encoding out for one bad byte, and its next guess would garble the whole text."""
    if given:
        return given
    beyond = len(data.translate(None, _UNTELLING))
    found, confidence = _detect(data, exclude_encodings=_EXCLUDED + _EXCLUDED_IF_FEW * (beyond < _FEW_BYTES))
    if not found.startswith("utf"):
        _refuse_damaged_utf8(data, found)
        _refuse_unlikely(found, confidence, beyond, len(data))
        _refuse_damaged_windows(data, found)
    return found


def _refuse_damaged_utf8(data: bytes, found: str) -> None:
    sound = data.decode(errors="ignore")
    bad = len(data.decode(errors="replace")) - len(sound)
    if sound.startswith("\ufeff") or len(sound) - len(sound.encode("ascii", "ignore")) >= bad:
        _refuse_bad_bytes(data, "utf-8", bad, found)


def _refuse_unlikely(found: str, confidence: float, beyond: int, size: int) -> None:
    """A sound text earns more confidence the more of its bytes are beyond ASCII, and a garbled one less."""
    if _RARE.match(found) and beyond < (_MANY_BYTES if found == "mac-cyrillic" else _FEW_BYTES):
        raise AmbiguousEncoding(
            f"it has too few characters beyond ASCII to tell {found} from a commoner encoding, "
            "such as cp1252 or cp1251. Name the right one with --encoding."
        )
    least = _LEAST_CONFIDENCE * min(1, beyond / _MANY_BYTES)
    if beyond >= _FEW_BYTES and confidence < least * beyond / size:
        raise AmbiguousEncoding(
            "no encoding fits it, as happens when a byte is lost or stray. Mend it, or name its encoding "
            "with --encoding, such as gb18030, cp932 or cp949, to read past the damage."
        )


def _refuse_damaged_windows(data: bytes, found: str) -> None:
    if windows := _WINDOWS.get(found):
        bad, used = data.decode(windows, "replace").count("\ufffd"), bytes(set(data))
        pairs = zip(used.decode(windows, "replace"), used.decode(found), strict=True)
        if bad <= _STRAY_BYTES and any(one not in (other, "\ufffd") for one, other in pairs):
            _refuse_bad_bytes(data, windows, bad, found)


def _refuse_bad_bytes(data: bytes, encoding: str, bad: int, found: str) -> None:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        line, name = data.count(b"\n", 0, error.start) + 1, encoding.replace("utf", "UTF")
        raise AmbiguousEncoding(
            f"it looks like {name} with a bad byte, 0x{data[error.start]:02X} on line {line:,}"
            f"{f', and {bad - 1:,} more' * (bad > 1)}. Mend it, or give --encoding {encoding} to read "
            f"past the damage. If it is not {name}, it may be {found}."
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
    found, _ = _detect(data, include_encodings=either, exclude_encodings=None, no_match_encoding=declared)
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
