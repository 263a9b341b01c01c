from datetime import date

import pytest
from crawl.sites import MONTHS
from hypothesis import given
from hypothesis import strategies as st

from stylome.ingest.pages.dates import find_date

FORMS = [
    "%Y-%m-%dT10:00:00Z",
    "%d. %m. %Y",
    "%d/%m/%Y",
    "%a, %d %b %Y",
    "%B %d, %Y",
    "/%Y/%m/%d/",
    "%d-%b-%Y",
]


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)))
def test_any_date_in_any_form(day):
    written = [day.strftime(form) for form in FORMS]
    written += [f"{day.day}. {MONTHS['cs'][day.month - 1]} {day.year}"]
    written += [f"{day.day}º de {MONTHS['pt'][day.month - 1].title()} de {day.year}"]
    assert {find_date(f"Ann 77 | {text} | 3 comments") for text in written} == {str(day)}


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Updated 5 May 2021, first published March 3rd, 2020", "2020-03-03"),
        ("Aktualizováno 2. 2. 2022", None),
        ("31 February 2020", None),
        ("January 1, 0001", None),
        ("version 1.2.10", None),
        ("3 May", None),
        ("12/25/20", "2020-12-25"),
    ],
)
def test_what_is_not_the_day_of_publication(text, day):
    assert find_date(text) == day
