"""Runs each session and each request in a process of its own, so that no client can stall another.

Threads would share one interpreter lock. The processes come from a nursery: a fresh interpreter that has
loaded the models once. On Linux they are forked from it, which is quick and shares its memory.
"""

import asyncio
import gc
import multiprocessing
import operator
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, Generic, TypeVar

from inkwise.errors import InkError
from inkwise.workers.pipes import attempt, serve, unwrap

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class WorkerLost(Exception):
    """A worker died, of a bug or for want of memory."""


class Nursery:
    def __init__(self, warm_up: Callable[[], object]) -> None:
        self._warm_up = warm_up
        self._key, self._address = os.urandom(32), ""
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Starts the process unless it runs, and waits for it. Raises the InkError of a failed warm-up."""
        with self._lock:
            if self._process and self._process.poll() is None:
                return
            # Not by multiprocessing, which would run the main script of an app that mounts the service again.
            command = [sys.executable, "-P", "-c", f"from {__name__} import _raise_workers as run; run()"]
            self._process = process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # Ctrl-C is the server's to handle
            )
            assert process.stdin and process.stdout
            self._orders = process.stdin
            weakref.finalize(self, _end, process)
            pickle.dump((self._key, self._warm_up), process.stdin)
            with suppress(EOFError):  # it was stopped, or has logged its fault
                self._address = unwrap(pickle.load(process.stdout))

    def stop(self) -> None:
        """Ends the process, and every worker with it."""
        if self._process:
            _end(self._process)

    def connect(self, handler: Callable[[Any], object]) -> Connection:
        with self._lock:
            self.start()
            self._orders.write(b"+")
            connection = Client(self._address, authkey=self._key)
        connection.send(handler)
        return connection


class Worker(Generic[Question, Answer]):
    """A process that holds a copy of `handler` and puts questions to it in turn."""

    def __init__(self, nursery: Nursery, handler: Callable[[Question], Answer]) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._connection = self._thread.submit(nursery.connect, handler)

    async def ask(self, question: Question) -> Answer:
        """Raises the handler's InkError, after which the worker lives on, or WorkerLost."""
        return await asyncio.wrap_future(self._thread.submit(self._exchange, question))

    def close(self) -> None:
        self._thread.submit(lambda: self._connection.result().close())
        self._thread.shutdown(wait=False)

    def _exchange(self, question: Question) -> Answer:
        try:
            connection = self._connection.result()
            connection.send(question)
            answer: Answer = unwrap(connection.recv())
        except (EOFError, OSError) as error:
            raise WorkerLost("the analysis stopped unexpectedly; the service's log may say why") from error
        return answer


class Pool:
    """Workers for jobs that keep no state."""

    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery
        self._idle: list[Worker[Callable[[], bytes], bytes]] = []
        self._turns = asyncio.Semaphore(max(2, os.cpu_count() or 1))

    async def run(self, job: Callable[[], bytes], *, large: bool = False) -> bytes:
        """A worker ends after a `large` or a failed job, which hands its memory back."""
        async with self._turns:
            worker = self._idle.pop() if self._idle else Worker(self._nursery, operator.call)
            try:
                answer = await worker.ask(job)
            except BaseException:
                worker.close()
                raise
            (Worker.close if large else self._idle.append)(worker)
            return answer


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    process.wait()


def _raise_workers() -> None:
    """The nursery: starts a worker for each byte of its input, and ends with its input."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # an orderly exit ends the workers too
    key, warm_up = pickle.load(sys.stdin.buffer)
    outcome = attempt(warm_up, faults=InkError)
    gc.freeze()  # or each worker's collector would copy the shared memory
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with Listener(authkey=key) as listener:
        os.write(1, pickle.dumps(outcome if isinstance(outcome, InkError) else listener.address))
        while not isinstance(outcome, InkError) and os.read(0, 1):
            with listener.accept() as connection:
                context.Process(target=_work, args=[connection], daemon=True).start()


def _work(connection: Connection) -> None:
    with suppress(EOFError, ConnectionError):
        serve(connection, connection.recv(), InkError)
