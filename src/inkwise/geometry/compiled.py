"""The decorators for loops that NumPy cannot vectorise."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compiles on first use and keeps the machine code on disk."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: Function) -> Function:
    """For what only compiled code calls. It needs no entry from Python, so it compiles sooner."""
    return cast(Function, numba.extending.register_jitable(error_model="numpy")(function))
