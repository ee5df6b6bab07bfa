"""The workers that share the jobs of a command, or the requests of the service."""

import gc
import multiprocessing
import operator
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar
from weakref import WeakSet

import inkwise
from inkwise.errors import InkError
from inkwise.workers.nursery import Nursery
from inkwise.workers.worker import Worker, WorkerLost, attempt, start_process

Value = TypeVar("Value")
JobWorker = Worker[Callable[[], Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Executor):
    """Processes with a pipe each, so that one that is killed fails only its own job.

    ProcessPoolExecutor would fail them all, or wait for ever if the process was in the midst of a reply.
    Cancelling a future here stops its job even when that is running.
    """

    def __init__(self, count: int, nursery: Nursery | None = None, *, warm: bool = True) -> None:
        """Without a nursery, the workers are children of this process, which loads the models if `warm`."""
        self._nursery = nursery
        self._idle: deque[JobWorker] = deque()
        self._workers: WeakSet[JobWorker] = WeakSet()
        self._lock = threading.Lock()
        self._is_shut = False
        # Forked workers share what is loaded here once. That is safe only on Linux, and with no other thread.
        if nursery is None and sys.platform == "linux" and threading.active_count() == 1:
            if warm:
                from inkwise.example import example_page

                inkwise.analyze(example_page().strokes[::6])
            gc.freeze()  # or each worker's collector would copy the shared memory
            for _ in range(count):
                self._idle.append(worker := self._new_worker("fork"))
                worker.connect()
        self.threads = ThreadPoolExecutor(count)  # one to wait for each process

    def call(self, job: Callable[..., Value], *arguments: object) -> Value:
        """For one of `threads`: waits for the job's value. Raises what the job raised, or WorkerLost."""
        future: Future[Value] = Future()
        self._run(future, partial(job, *arguments), is_last=False)
        return future.result()

    def submit(self, job: Callable[..., Value], /, *arguments: Any, **keywords: Any) -> Future[Value]:
        return self.schedule(partial(job, *arguments, **keywords))

    def schedule(self, job: Callable[[], Value], *, is_last: bool = False) -> Future[Value]:
        """A worker ends after a job that `is_last`, which hands its memory back."""
        future: Future[Value] = Future()
        waiting = self.threads.submit(self._run, future, job, is_last)
        waiting.add_done_callback(lambda _: waiting.cancelled() and future.cancel())
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Ends the workers at once, whatever they are doing."""
        self.threads.shutdown(wait=False, cancel_futures=cancel_futures)
        with self._lock:
            self._is_shut = True
            for worker in list(self._workers):
                worker.close()
        self.threads.shutdown(wait)

    def _run(self, future: Future[Any], job: Callable[[], object], is_last: bool) -> None:
        """The future stays pending while the job runs, so that it can still be cancelled."""
        if future.cancelled():
            future.set_running_or_notify_cancel()
            return
        worker = self._living_worker()
        future.add_done_callback(lambda _: worker.close() if future.cancelled() else None)
        outcome = attempt(worker.ask, job, faults=Exception)
        if not future.set_running_or_notify_cancel():
            return
        # A nursery's workers are quick to replace, and a refused job may have been a large one.
        if is_last or (self._nursery and isinstance(outcome, Exception)):
            worker.close()
        elif not worker.is_closed:
            self._idle.append(worker)
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    def _living_worker(self) -> JobWorker:
        with suppress(IndexError):
            while worker := self._idle.pop():
                with suppress(WorkerLost):  # it died while idle, which is no job's fault
                    worker.ask(bool)
                    return worker
        return self._new_worker("spawn")

    def _new_worker(self, method: str) -> JobWorker:
        worker: JobWorker
        if self._nursery:
            worker = Worker(self._nursery.connect, operator.call, InkError)
        else:
            worker = Worker(partial(_start_child, method), operator.call, Exception)
        with self._lock:
            self._workers.add(worker)
            worker.is_closed = self._is_shut
        return worker


def _start_child(method: str) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    start_process(theirs, method)
    return ours
