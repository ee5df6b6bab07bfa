"""Questions and answers over a pipe, for the worker processes of the commands and of the service."""

from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any


def attempt(job: Callable[..., object], *arguments: object, faults: type[Exception]) -> object:
    """The job's value, or the fault that it raised."""
    try:
        return job(*arguments)
    except faults as error:
        return error


def unwrap(outcome: Any) -> Any:
    """Raises the outcome of an `attempt` if it is a fault."""
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve(connection: Connection, handler: Callable[[Any], object], faults: type[Exception]) -> None:
    """Answers until the other end closes. The `faults` travel back, and any other ends the worker."""
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(attempt(handler, connection.recv(), faults=faults))
