"""Ranges of word counts and of culling, as stylo's `mfw.min` to `mfw.max` and `culling.min` to its max."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from stylome.errors import StylomeError

MOST_SETTINGS = 100
_STEPS = {"words": 100, "culling": 20}
_EXAMPLES = {"words": "100, or a range such as 100-1000:100", "culling": "20, or a range such as 0-60:20"}
_RANGE = re.compile(r"(\d{1,9})[-–](\d{1,9})(?::([1-9]\d{0,8}))?")


def parsed(option: str, typed: str | None) -> Any:
    """The value of "words" or "culling" as a person types it: a number, or a range for FROM-TO[:STEP]."""
    if typed is None:
        return None
    bare = typed.replace(" ", "")
    if re.fullmatch(r"\d{1,9}" if option == "words" else r"\d{1,9}\.?\d*|\.\d+", bare):
        return int(bare) if option == "words" else float(bare)
    parts = _RANGE.fullmatch(bare)
    if not parts or int(parts[2]) < int(parts[1]):
        raise StylomeError(f"--{option} is {typed!r}. Give a number such as {_EXAMPLES[option]}.")
    return range(int(parts[1]), int(parts[2]) + 1, int(parts[3] or _STEPS[option]))


def is_range(value: Any) -> bool:
    return isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)


def values_of(value: Any) -> Sequence[Any]:
    """The values of a range, or else the one value."""
    return value.tolist() if isinstance(value, np.ndarray) else value if is_range(value) else [value]


def settings_of(options: dict[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the options that are ranges; one empty setting if none is."""
    ranged = {name: values_of(options[name]) for name in _STEPS if is_range(options.get(name))}
    count = int(np.prod([len(values) for values in ranged.values()]))
    if not 0 < count <= MOST_SETTINGS:
        raise StylomeError(
            f"The ranges of words and culling make {count:,} settings. Give from 1 to {MOST_SETTINGS}, "
            "with longer steps if need be."
        )
    settings: list[dict[str, Any]] = [{}]
    for name, values in ranged.items():
        settings = [setting | {name: value} for setting in settings for value in dict.fromkeys(values)]
    return settings


def shown(value: Any) -> str:
    """An option's value, for the record."""
    return ", ".join(map(str, values_of(value)))


def described(setting: dict[str, Any]) -> str:
    """As in "200 words, culling 20%"."""
    forms = {"words": "{} words", "culling": "culling {}%"}
    return ", ".join(forms[name].format(value) for name, value in setting.items())
