"""Calendar dates as pages write them. "Yesterday" and dates without a year are not guessed at."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from importlib import import_module

from stylome.ingest.pages.cues import NOT_PUBLICATION, plain

# Where two languages give one name to different months, the earlier language wins.
_LANGUAGES = "en cs pt sk pl de es fr it nl sv da nb fi hu ro tr ru uk el".split()
_MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.?[º°])?"
_NAME = r"(?P<m>[^\W\d_]{3,12})\.?"
_YEAR = r"(?P<y>(?:1[6-9]|20)\d\d)(?!\d)"
_FORMS = [
    re.compile(rf"(?<![^\W_]){form}", re.I)
    for form in (
        rf"{_YEAR}(?:[-/年]|\. ?)(?P<m>\d\d?)(?:[-/月]|\. ?)(?P<d>\d\d?)(?!\d)",
        rf"{_DAY}[-./]? ?(?:de |of )?{_NAME}[-,/]? ?(?:de )?{_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_YEAR}[-. ] ?{_NAME}[- ]{_DAY}(?![\d:])",
        rf"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?{_YEAR}",
        r"(?<![-/.])(?P<a>\d\d?)(?P<gap>[-/])(?P<b>\d\d?)(?P=gap)(?P<y>(?:19|20)?\d\d)(?![\d/-])",
        r"(?<!\.)(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)(?![\d.])",
    )
]
_DIGITS = re.compile(r"\d\d")


def _names(language: str, english: str) -> list[str]:
    return list(map(plain, import_module(f"dateparser.data.date_translation_data.{language}").info[english]))


@cache
def _month_numbers() -> dict[str, int]:
    return {
        name: number
        for language in reversed(_LANGUAGES)
        for number, month in enumerate(_MONTHS, 1)
        for name in _names(language, month)
    }


@cache
def weekdays() -> set[str]:
    """Their names. Most abbreviations are left out, being people's names too."""
    names = {name for language in _LANGUAGES for day in _WEEKDAYS for name in _names(language, day)}
    return {name for name in names if len(name) > 4} | {day[:3] for day in _WEEKDAYS}


def dates_in(text: str, day_first: bool = True) -> Iterator[tuple[re.Match[str], str]]:
    """Each date's place in the text and its ISO form, from left to right."""
    if not _DIGITS.search(text):
        return
    end = 0
    for match in sorted((match for form in _FORMS for match in form.finditer(text)), key=re.Match.start):
        if match.start() >= end and (day := _iso(match.groupdict(), day_first)):
            end = match.end()
            yield match, day


def find_date(text: str, day_first: bool = True) -> str | None:
    """The first date that is not labelled as that of a later edit or of the writer's joining."""
    start = 0
    for match, day in dates_in(text, day_first):
        if not NOT_PUBLICATION.search(plain(text[start : match.start()])[-32:]):
            return day
        start = match.end()
    return None


def order_shown(text: str) -> bool | None:
    """Whether a date such as 25/3/2020 puts the day first; None if the text does not show it."""
    for match, _ in dates_in(text):
        if "a" in match.groupdict() and max(int(match["a"]), int(match["b"])) > 12:
            return int(match["a"]) > 12
    return None


def _iso(parts: dict[str, str], day_first: bool) -> str | None:
    if "a" in parts:
        a, b = parts["a"], parts["b"]
        day, month = (a, b) if int(a) > 12 or (day_first and int(b) <= 12) else (b, a)
    else:
        day, month = parts["d"], parts["m"]
    year = int(parts["y"])
    if year < 100:
        year += 1900 if year >= 70 else 2000
    number = int(month) if month.isdecimal() else _month_numbers().get(plain(month), 0)
    try:
        return date(year, number, int(day)).isoformat()
    except ValueError:
        return None
