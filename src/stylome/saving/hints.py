"""Values from a file, checked against type hints."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

# Far above any weight or count, and far enough below float32's limit for a product to be finite.
LARGEST = 1e19


def checked(value: Any, hint: Any) -> Any:
    """The value as the type `hint`, with dataclasses made from dicts. TypeError if it is anything else."""
    origin, inner = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        for option in inner:
            with suppress(TypeError):
                return checked(value, option)
    elif origin is Literal:
        if isinstance(value, str | int) and value in inner:
            return value
    elif origin in (bool, int, float):
        if isinstance(value, (int, float) if origin is float else int) and abs(value) <= LARGEST:
            return value
    elif origin in (list, Sequence) and inner:
        if origin is Sequence and isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, list | tuple):
            return type(value)(checked(item, inner[0]) for item in value)
    elif origin is dict and inner:
        if isinstance(value, dict):
            return {checked(key, inner[0]): checked(item, inner[1]) for key, item in value.items()}
    elif origin is Any or not isinstance(origin, type) or isinstance(value, origin):
        return value
    elif is_dataclass(origin) and isinstance(value, dict):
        fields = get_type_hints(origin)
        return origin(**{name: checked(item, fields.get(name, Any)) for name, item in value.items()})
    raise TypeError(f"{value!r:.60} is not {hint}")
