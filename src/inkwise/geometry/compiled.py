"""Decorators for loops that NumPy cannot vectorise. They compile on first use, and keep the code on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: bool) -> Function:
    loop = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # a read-only system has nowhere to keep it, and compiles at each start
        loop.enable_caching()
    return cast(Function, loop)


def in_place(function: Function) -> Function:
    """For a loop that makes no arrays. It counts no references, so the first run after install is quicker."""
    return compiled(function, _nrt=False)
