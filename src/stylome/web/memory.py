"""Giving memory back to the system."""

import ctypes
import sys


def trim() -> None:
    """glibc keeps what Python has freed, which after one large analysis is most of a gigabyte."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
