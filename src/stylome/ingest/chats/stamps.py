"""The date and time that open a line of a chat log, as any locale writes them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from stylome.ingest.dates import date_order, iso_date

_DATE = re.compile(
    r"(?<![\d:])(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])\.?"
    r"|\d\d?[- ][^\W\d]{3,9}\.?[- ]\d{4}|[^\W\d]{3,9} \d\d?, \d{4}"
)
_TIME = re.compile(r"(?<!\d)(\d\d?)(?:[:.]| h )(\d\d)(?:[:.](\d\d))?(?!\d)")
_NOT_LETTERS = re.compile(r"[\W_]+")
# The names of the parts of the day, without dots and spaces.
_BEFORE_NOON = frozenset(
    "am vorm morgens vormittags dop öö ص صباحا 上午 凌晨 清晨 早上 午前 오전 πμ sa pg damanhã damadrugada "
    "delamañana inthemorning".split()
)
_AFTER_NOON = frozenset(
    "pm nachm mittags nachmittags abends odp ös م مساء 下午 中午 傍晚 晚上 午後 오후 μμ ch ptg datarde "
    "danoite delatarde delanoche intheafternoon intheevening".split()
)
_FILLERS = frozenset(["", *"klo kl à às um om at alle alas ч гч г น be h uhr".split()])
_BUDDHIST_ERA = 543


class Stamp(NamedTuple):
    day: str
    """As written, but for its digits and calendar."""
    time: str
    """`T09:30:00`, or nothing where the words beside it leave the hour in doubt."""


@lru_cache(maxsize=1024)
def parse_stamp(text: str) -> Stamp | None:
    """None unless the text is a date, a time and at most a few short words."""
    if not text.isascii():
        shown = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
        text = "".join(str(unicodedata.decimal(c, c)) for c in shown)
    date = _DATE.search(text)
    time = date and _TIME.search(rest := f"{text[: date.start()]} {text[date.end() :]}")
    if not (date and time and (date.start() == 0 or text[0].isdigit())):
        return None
    words = _NOT_LETTERS.sub("", rest[: time.start()] + rest[time.end() :]).casefold()
    if len(words) > 14 or int(time[1]) > 24 or int(time[2]) > 59:
        return None
    return Stamp(_day(date), _time(time, words))


def _day(date: re.Match[str]) -> str:
    if not date[1]:
        return date[0]
    first, second, third = (
        str(int(part) - _BUDDHIST_ERA) if int(part) > 2400 else part for part in date.group(1, 3, 4)
    )
    return f"{first}-{second:0>2}-{third:0>2}" if len(first) == 4 else date[2].join((first, second, third))


def _time(time: re.Match[str], words: str) -> str:
    hour = int(time[1])
    if hour <= 12 and (words in _BEFORE_NOON or words in _AFTER_NOON):
        hour = hour % 12 + 12 * (words in _AFTER_NOON)
    elif hour <= 12 and words not in _FILLERS:
        return ""
    return f"T{hour % 24:02}:{time[2]}:{time[3] or '00'}"


@lru_cache(maxsize=1024)
def iso_day(day: str, order: str | None) -> str | None:
    """None for a year of another calendar."""
    found = iso_date(day, order)
    return found if found and len(found) == 10 and "1990" < found < "2050" else None


def order_of(days: Iterable[str]) -> str | None:
    """Day or month first: by a number over 12, or else by which reading keeps the log in order."""
    distinct: dict[str, None] = {}
    for day in days:
        if day not in distinct and (order := date_order([day])):
            return order
        distinct[day] = None
    readings = {order: [iso_day(day, order) or "" for day in distinct] for order in ("dmy", "mdy")}
    ordered = [order for order, reading in readings.items() if reading == sorted(reading)]
    return ordered[0] if len(ordered) == 1 else None
