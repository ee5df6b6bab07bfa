"""The worker processes that share a command's work."""

import gc
import multiprocessing
import operator
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

import inkwise
from inkwise.errors import InkError
from inkwise.workers.pipes import serve, unwrap

Value = TypeVar("Value")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Executor):
    """Processes with a pipe each, so that one that is killed fails only its own task.

    ProcessPoolExecutor would fail them all, or wait for ever if the process was in the midst of a reply.
    """

    def __init__(self, count: int) -> None:
        # Forked workers share what is loaded here once. That is safe only on Linux, and with no other thread.
        forks = sys.platform == "linux" and threading.active_count() == 1
        if forks:
            from inkwise.example import example_page

            inkwise.analyze(example_page().strokes[::6])
            gc.freeze()  # or each worker's collector would copy the shared memory
        self._processes: list[multiprocessing.Process] = []
        self._idle: SimpleQueue[Connection | None] = SimpleQueue()  # None for one that is yet to start
        for _ in range(count):
            self._idle.put(self._start("fork") if forks else None)
        self.threads = ThreadPoolExecutor(count)  # one to wait for each process

    def call(self, job: Callable[..., Value], *arguments: object) -> Value:
        """Waits for the job's value. Raises what the job raised, or InkError if its process died."""
        connection = self._idle.get()
        try:
            connection = connection or self._start("spawn")
            connection.send(partial(job, *arguments))
            reply = connection.recv()
        except (EOFError, OSError):
            connection = None
            raise InkError("a worker was killed, perhaps for lack of memory; try fewer --jobs") from None
        finally:
            self._idle.put(connection)
        value: Value = unwrap(reply)
        return value

    def submit(self, job: Callable[..., Value], /, *arguments: Any, **keywords: Any) -> Future[Value]:
        return self.threads.submit(self.call, partial(job, *arguments, **keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Ends the workers at once, whatever they are doing."""
        self.threads.shutdown(wait=False, cancel_futures=cancel_futures)
        for process in self._processes:
            process.kill()
        self.threads.shutdown(wait)

    def _start(self, method: str) -> Connection:
        context: Any = multiprocessing.get_context(method)
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            process = context.Process(target=_work, args=[theirs], daemon=True)
            process.start()
        self._processes.append(process)
        return ours


def _work(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    serve(connection, operator.call, Exception)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
