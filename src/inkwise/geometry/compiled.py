"""Decorators for loops that NumPy cannot vectorise. They compile on first use, and keep the code on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**_OPTIONS)(function))


def in_place(function: Function) -> Function:
    """For a loop that makes no arrays. It counts no references, so the first run after install is quicker."""
    return cast(Function, numba.njit(**_OPTIONS, _nrt=False)(function))
