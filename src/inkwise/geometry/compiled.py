"""Decorators for loops that NumPy cannot vectorise. They compile on first use, and keep the code on disk."""

import hashlib
import sys
from collections.abc import Callable
from enum import EnumType
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy"}
_SOURCES: dict[int, str] = {}  # by a compiled function's id: a digest of all that it was made from


def compiled(function: Function, **options: bool) -> Function:
    # Numba names the file of code after the function, and notices edits only to the function's own module.
    function.__qualname__ += f"-{_digest_of_imports(function)}"
    try:
        loop = numba.njit(cache=True, **_OPTIONS, **options)(function)
    except RuntimeError:  # a read-only system has nowhere to keep it, and compiles at each start
        loop = numba.njit(**_OPTIONS, **options)(function)
    _SOURCES[id(loop)] = _digest_of_module(function.__module__) + function.__qualname__
    return cast(Function, loop)


def inlined(function: Function) -> Function:
    """For a helper in an inner loop, where a call would count references to each of its arrays."""
    return compiled(function, forceinline=True)


def _digest_of_imports(function: Callable[..., Any]) -> str:
    """Of the loops and constants in the function's module so far, which takes in those from other files."""
    sources = (_source(value) for name, value in function.__globals__.items() if not name.startswith("__"))
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:12]


def _source(value: object) -> str:
    if isinstance(value, ModuleType):
        return _digest_of_module(value.__name__) if value.__name__.startswith("inkwise.") else ""
    if isinstance(value, tuple | EnumType):
        return ",".join(map(_source, value))
    if isinstance(value, np.ndarray):
        return value.tobytes().hex()
    return (
        repr(value) if isinstance(value, int | float | complex | np.number) else _SOURCES.get(id(value), "")
    )


@cache
def _digest_of_module(name: str) -> str:
    path = getattr(sys.modules[name], "__file__", None)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if path and Path(path).is_file() else ""
