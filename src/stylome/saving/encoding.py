"""A model's values as JSON and named arrays, and back. What JSON lacks is an object with one `$` key."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError


def encode(value: Any, name: str, arrays: dict[str, np.ndarray]) -> Any:
    """JSON for the value called `name`. Its arrays are added to `arrays`, named by their place in it."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        arrays[name] = value
        return {"$array": name}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Corpus):
        columns = {column: list(map(_cell, cells)) for column, cells in value.columns.items()}
        value = {"ids": value.ids, "texts": value.texts, "authors": value.authors, "columns": columns}
    if isinstance(value, dict):
        if all(isinstance(key, str) and key.isidentifier() for key in value):
            return {key: encode(item, f"{name}/{key}", arrays) for key, item in value.items()}
        return {"$dict": encode([list(pair) for pair in value.items()], name, arrays)}
    if isinstance(value, list | tuple):
        items = [encode(item, f"{name}/{number}", arrays) for number, item in enumerate(value)]
        return items if isinstance(value, list) else {"$tuple": items}
    if value is None or isinstance(value, str | int | float):
        return value
    raise StylomeError(f"A model file cannot hold a {type(value).__name__}. Use text, numbers or lists.")


def decode(value: Any, array: Callable[[str], np.ndarray]) -> Any:
    """The inverse of `encode`, but that a Corpus stays a dict. `array` reads an array by name."""
    match value:
        case {"$array": name}:
            return array(name)
        case {"$dict": pairs}:
            return dict(decode(pairs, array))
        case {"$tuple": items}:
            return tuple(decode(items, array))
        case dict():
            return {key: decode(item, array) for key, item in value.items()}
        case list():
            return [decode(item, array) for item in value]
    return value


def _cell(value: Any) -> Any:
    """A date, for one, is kept as its text."""
    return value if value is None or isinstance(value, str | int | float) else str(value)
