"""One process that answers questions over a pipe, for the commands and the service alike."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeAlias, TypeVar

from inkwise.errors import InkError

Question = TypeVar("Question")
Answer = TypeVar("Answer")

Start: TypeAlias = Callable[[], Connection]
"""Starts a process that answers on the other end of the connection."""


class WorkerLost(InkError):
    """A worker died: of a bug, for want of memory, or because it was closed."""


class Worker(Generic[Question, Answer]):
    """Its process holds a copy of `handler`. The handler's `faults` travel back, and any other ends it."""

    def __init__(self, start: Start, handler: Callable[[Question], Answer], faults: type[Exception]) -> None:
        self._start, self._orders = start, (handler, faults)
        self._connection: Connection | None = None
        self._pid: int | None = None
        self.is_closed = False

    def connect(self) -> Connection:
        """Starts the process unless that was done. The first question does so too."""
        if self._connection is None:
            self._connection = self._start()
            self._connection.send(self._orders)
            self._pid = self._connection.recv()
            if self.is_closed:
                self.close()
        return self._connection

    def ask(self, question: Question) -> Answer:
        """Waits for the answer. Raises the handler's fault, which the worker outlives, or WorkerLost."""
        try:
            connection = self.connect()
            connection.send(question)
            outcome = connection.recv()
        except (EOFError, OSError):
            self._pid, self.is_closed = None, True
            raise WorkerLost("a worker was killed, perhaps for lack of memory") from None
        answer: Answer = unwrap(outcome)
        return answer

    def close(self) -> None:
        """Ends the process at once, whatever it is doing. Any thread may call it."""
        self.is_closed = True
        pid, self._pid = self._pid, None
        if pid is not None:
            with suppress(OSError):
                os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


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


def start_process(connection: Connection, method: str) -> None:
    """A child of this process that works on the connection, which is then closed here."""
    context: Any = multiprocessing.get_context(method)
    with connection:
        context.Process(target=_work, args=[connection], daemon=True).start()


def _work(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        handler, faults = connection.recv()
        connection.send(os.getpid())
        while True:
            connection.send(attempt(handler, connection.recv(), faults=faults))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
