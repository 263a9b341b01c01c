"""The stored state of a model, which gives out only values that it has checked."""

from collections.abc import Callable, Iterator
from typing import Any, get_type_hints

import numpy as np

from stylome.corpus import Corpus
from stylome.saving.files import Damaged
from stylome.saving.hints import LARGEST, checked
from stylome.saving.paths import Paths

Label = str | float


class State:
    """A dict that a `state` method gave, read back. Whatever is absent or amiss raises `Damaged`.

    Compiled kernels check no bounds, so `restore` must take every array with its shape and range.
    """

    def __init__(self, values: Any, place: str, paths: Paths) -> None:
        if not isinstance(values, dict) or not all(isinstance(name, str) for name in values):
            raise Damaged(place)
        self._values, self._place, self._paths = values, place, paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def has(self, name: str) -> bool:
        """Whether the value is anything but None."""
        return self.get(name, Any) is not None

    def require(self, holds: Any, name: str) -> None:
        """Refuse the file, blaming the value `name`, unless a condition holds."""
        if not holds:
            raise Damaged(f"{self._place}/{name}")

    def get(self, name: str, hint: Any) -> Any:
        """A value of the type `hint`, such as `list[str] | None` or a dataclass."""
        try:
            return checked(self._values[name], hint)
        except (KeyError, TypeError):
            raise Damaged(f"{self._place}/{name}") from None

    def array(
        self, name: str, dtype: Any, *shape: int | None, low: float = -LARGEST, high: float = LARGEST
    ) -> np.ndarray:
        """An array with values from `low` to `high`, and no NaN. A length of None may be any.

        The `dtype` `float` takes either precision, and `int` any signed integers, which it gives as int64.
        """
        array = self.get(name, np.ndarray)
        allowed = {float: (np.float32, np.float64), int: (np.int32, np.int64)}.get(dtype, (dtype,))
        self.require(array.dtype in allowed and array.ndim == len(shape), name)
        self.require(all(one in (None, own) for one, own in zip(shape, array.shape, strict=True)), name)
        self.require(not array.size or (low <= array.min().item() and array.max().item() <= high), name)
        return array.astype(np.int64, copy=False) if dtype is int else array

    def part(self, name: str) -> "State":
        """A nested dict."""
        return State(self.get(name, Any), f"{self._place}/{name}", self._paths)

    def parts(self, name: str) -> list["State"]:
        """A list of nested dicts."""
        items = enumerate(self.get(name, list))
        return [State(item, f"{self._place}/{name}/{number}", self._paths) for number, item in items]

    def corpus(self, name: str) -> Corpus:
        """What was stored as a Corpus."""
        part = self.part(name)
        ids, texts = part.get("ids", list[str]), part.get("texts", list[str])
        authors, columns = part.get("authors", list[Label | None]), part.get("columns", dict[str, list])
        self.require(all(len(one) == len(ids) for one in (texts, authors, *columns.values())), name)
        cells = (cell for column in columns.values() for cell in column)
        self.require(all(cell is None or isinstance(cell, Label | int) for cell in cells), name)
        return Corpus(ids, texts, authors, columns)

    def arguments(self, function: Callable[..., Any]) -> dict[str, Any]:
        """Every value as a keyword argument of `function`, by its type hints. Paths are the user's own."""
        hints = get_type_hints(function)
        given = {name: self._paths.resolved(name, value) for name, value in self._values.items()}
        state = State(given, self._place, self._paths)
        for name in state:
            self.require(name in hints, name)
        return {name: state.get(name, hints[name]) for name in state}
