"""Numbers as people type them into a form. A request's own JSON numbers pass unchanged."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator
from pydantic_core import PydanticCustomError

# In a list, "1,500" and "10,000" are one number each, but "50,100" and "100,200" are two.
_THOUSANDS_IN_LIST = re.compile(r"(?<!\d)(?:([1-9])[,.\s](?=\d{3}(?!\d))|(\d\d)[,.\s](?=0\d\d(?!\d)))")
_GROUPED = re.compile(r"\d{1,3}(?:[,.\s]\d{3})+")
_RANGE = re.compile(r"(\d{1,6})(?:-(\d{1,6})(?::([1-9]\d{0,5}))?)?")
_SHARE = re.compile(r"(\d+[.,]?\d*|[.,]\d+)\s*(%?)")
_STEP, _MOST_COUNTS = 100, 100


def _whole(typed: Any) -> Any:
    return re.sub(r"\D", "", typed) if isinstance(typed, str) and _GROUPED.fullmatch(typed.strip()) else typed


def _probability(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    if parts := _SHARE.fullmatch(typed.strip()):
        number = float(parts[1].replace(",", "."))
        if not parts[2] and number <= 1:
            return number
        if (parts[2] or number >= 2) and number <= 100:  # 1.5 is more likely a slip than 1.5%.
            return round(number / 100, 10)
    raise PydanticCustomError("probability", "Give a probability, such as 0.8 or 80%")


def _counts(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    plain = re.sub(r"\s*(?:[-–]|to)\s*", "-", _THOUSANDS_IN_LIST.sub(r"\1\2", typed))
    counts: list[int] = []
    for item in re.findall(r"[^\s,;]+", plain):
        parts = _RANGE.fullmatch(item)
        found = parts and range(int(parts[1]), int(parts[2] or parts[1]) + 1, int(parts[3] or _STEP))
        if not found or found[0] < 1 or len(counts) + len(found) > _MOST_COUNTS:
            raise PydanticCustomError(
                "counts", f"Give up to {_MOST_COUNTS} counts, such as 500, or 100 200 300, or 100-1000"
            )
        counts += found
    return counts


Whole = Annotated[int, BeforeValidator(_whole)]
Probability = Annotated[float, BeforeValidator(_probability)]
Counts = Annotated[list[int], BeforeValidator(_counts)]
