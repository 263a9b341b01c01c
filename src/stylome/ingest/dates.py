"""Dates as people write them, into ISO 8601."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any

_PARTIAL = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?")
_NUMERIC = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)\b")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d\d?-[A-Za-z]{3}-\d\d\b")
_TIME = re.compile(r"\d:\d\d")
_UNIX = re.compile(r"(\d{9,10})(\d{3})?(\.\d+)?")
_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)


def date_order(values: Iterable[Any]) -> str | None:
    """The order of day and month, where dates such as 25/03/2024 give it away."""
    orders = set()
    for value in values:
        if isinstance(value, str) and (match := _NUMERIC.match(value.strip())):
            if int(match[1]) > 12:
                orders.add("dmy")
            if int(match[3]) > 12:
                orders.add("mdy")
    return orders.pop() if len(orders) == 1 else None


def iso_date(value: Any, order: str | None = None) -> str | None:
    """The date, with the time only if it has one. None if it is no date, or could be two."""
    if isinstance(value, date):
        return value.isoformat()
    text = "" if value is None else str(value).strip()
    if _PARTIAL.fullmatch(text):
        return text
    try:
        return _parsed(text, order) if 0 < len(text) < 64 else None
    except (ValueError, ArithmeticError):
        return None


def date_doubt(written: Any) -> str:
    """Why a date was left blank."""
    if iso_date(written, "dmy") != iso_date(written, "mdy"):
        return f"The date {written!r} can be read two ways, so such dates are blank. Give --date-order."
    return f"{str(written)[:40]!r} is no date that Stylome knows, so it is blank. Write it as 2024-03-25."


def _parsed(text: str, order: str | None) -> str | None:
    if match := _UNIX.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC).isoformat()
    if match := _SERIAL.fullmatch(text):  # A spreadsheet's count of days.
        return _shown(_SERIAL_ZERO + timedelta(seconds=round(float(text) * 86400)), bool(match[1]))
    try:
        return _shown(datetime.fromisoformat(text), len(text) > 10)
    except ValueError:
        return _written(text, order)


def _written(text: str, order: str | None) -> str | None:
    from dateutil.parser import parse

    if numeric := _NUMERIC.match(text):
        order = date_order([text]) or order or ("dmy" if numeric[2] == "." else None)
        if order is None and int(numeric[1]) != int(numeric[3]):
            return None
        text = f"{numeric[0].replace(' ', '')} {text[numeric.end() :]}"
    elif not _YEAR.search(text):
        return None
    # The parser fills what the text lacks from a default; two defaults show what that was.
    first, second = (
        parse(text, default=default, dayfirst=bool(numeric) and order == "dmy", tzinfos=_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first.year != second.year:
        return None
    if first.day != second.day:
        return first.isoformat()[: 7 if first.month == second.month else 4]
    return _shown(first, bool(_TIME.search(text)))


def _offset(zone: str | None, seconds: int | None) -> int | None:
    """Names of time zones are ambiguous: only an offset counts."""
    return seconds


def _shown(moment: datetime, has_time: bool) -> str:
    return moment.isoformat() if has_time else moment.date().isoformat()
