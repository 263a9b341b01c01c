"""The one way that a hot loop is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from stylome import progress

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(Function, njit(**options)(function))


def inlined(function: Function) -> Function:
    """A helper that kernels call in their inner loops."""
    return cast(Function, njit(inline="always", error_model="numpy")(function))


class _FirstCompile(event.Listener):
    announced = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.announced and compiling.data["dispatcher"].py_func.__module__.startswith("stylome."):
            self.announced = True
            progress.note("Compiling for this machine. It happens once; later runs start at once.")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompile())
