"""The one way that a hot loop is compiled."""

import atexit
import gc
import hashlib
import inspect
import os
import pickle
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

from stylome import parallel, progress

Function = TypeVar("Function", bound=Callable[..., Any])

_ALONE = "STYLOME_COMPILE_ALONE"
# numba freezes globals of these types into the machine code.
_CONSTANTS = (int, float, complex, str, bytes, tuple, np.generic, np.ndarray)


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    _digest(inspect.getfile(function))  # Now, since the file may be edited before the first call.
    options: dict[str, Any] = {"nogil": True, "fastmath": {"reassoc", "contract"}, "no_cfunc_wrapper": True}
    compiled = njit(error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # Neither the install nor the user's cache folder can be written.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper that kernels call in their inner loops. LLVM inlines it: numba's own inlining is slow."""
    _digest(inspect.getfile(function))
    return cast(Function, register_jitable(error_model="numpy", forceinline=True)(function))


class _CacheFile(IndexDataCacheFile):
    """numba numbers its files as it goes, so processes that compile at once could load each other's."""

    def save(self, key: Any, data: Any) -> None:
        name = self._data_name(zlib.crc32(repr((key, self._version)).encode()))
        self._save_data(name, data)
        self._save_index(self._load_index() | {key: name})


class _Cache(FunctionCache):
    """numba watches only a kernel's own file, so a changed helper elsewhere would leave old code running."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CacheFile(self._cache_path, self._impl.filename_base, stamp)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        inputs = sorted({_OWN_DIGEST, *_compiler_inputs(self._py_func, set())})
        return *super()._index_key(signature, codegen), hashlib.sha256(b"".join(inputs)).hexdigest()


def _compiler_inputs(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """The files of a function and of every helper that it reaches, and the constants that they read."""
    seen.add(function)
    yield _digest(inspect.getfile(function))
    names, package = set(_names(function.__code__)), function.__module__.partition(".")[0]
    scopes = [function.__globals__]
    for scope in scopes:
        for name in names & scope.keys():
            value = scope[name]
            if isinstance(value, ModuleType):
                if value.__name__.partition(".")[0] == package and all(vars(value) is not s for s in scopes):
                    scopes.append(vars(value))
            elif isinstance(value, _CONSTANTS):
                yield pickle.dumps((scope["__name__"], name, value))
            elif inspect.isfunction(helper := getattr(value, "__wrapped__", value)) and helper not in seen:
                yield from _compiler_inputs(helper, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


@cache
def _digest(file: str) -> bytes:
    try:
        return hashlib.sha256(Path(file).read_bytes()).digest()
    except OSError:  # In a zip or a frozen program, which numba watches as a whole.
        return b""


_OWN_DIGEST = _digest(__file__)


def _start_precompiling() -> None:
    """Have a second process compile ahead of this one, until either ends."""
    # In a frozen or an embedding program, the executable is no Python.
    is_python = Path(sys.executable or "").name.startswith("python") and not getattr(sys, "frozen", False)
    if not is_python or parallel.cores() < 2 or os.environ.get(_ALONE):
        return
    command = [sys.executable, "-P", "-m", "stylome.precompile"]
    command += ["--families"] * ("stylome.features.catalogue" in sys.modules)
    environment = os.environ | {_ALONE: "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with suppress(OSError):
        quiet = subprocess.DEVNULL
        helper = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment)
        atexit.register(helper.wait)
        atexit.register(helper.kill)  # Last in, first out.
        if hasattr(os, "setpriority"):  # It takes only time that nothing else wants.
            os.setpriority(os.PRIO_PROCESS, helper.pid, 19)


class _Compiling(event.Listener):
    """Says when the first kernel is compiled, and pauses the garbage collector, a sixth of the time for each.

    numba compiles one function at a time, so these calls never overlap.
    """

    is_announced = False
    paused_for: Any = None

    def on_start(self, compiling: event.Event) -> None:
        if not compiling.data["dispatcher"].py_func.__module__.startswith("stylome."):
            return
        if not self.is_announced:
            self.is_announced = True
            progress.note("Compiling for this machine. It happens once; later runs start at once.")
            if isinstance(compiling.data["dispatcher"]._cache, _Cache):
                _start_precompiling()
        if gc.isenabled():
            self.paused_for = compiling.data["dispatcher"]
            gc.disable()

    def on_end(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"] is self.paused_for:
            self.paused_for = None
            gc.enable()


event.register("numba:compile", _Compiling())
