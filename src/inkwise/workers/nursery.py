"""Starts the service's workers. Each session and request has a process, so no client can stall another.

Threads would share one interpreter lock. The processes come from a nursery: a fresh interpreter that has
loaded the models once. On Linux they are forked from it, which is quick and shares its memory.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener

from inkwise.errors import InkError
from inkwise.workers.worker import attempt, start_process, unwrap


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

    def connect(self) -> Connection:
        """To a new worker."""
        with self._lock:
            self.start()
            self._orders.write(b"+")
            return Client(self._address, authkey=self._key)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    process.wait()


def _raise_workers() -> None:
    """The nursery: starts a worker for each byte of its input, and ends with its input."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # an orderly exit ends the workers too
    key, warm_up = pickle.load(sys.stdin.buffer)
    outcome = attempt(warm_up, faults=InkError)
    gc.freeze()  # or each worker's collector would copy the shared memory
    with Listener(authkey=key) as listener:
        os.write(1, pickle.dumps(outcome if isinstance(outcome, InkError) else listener.address))
        while not isinstance(outcome, InkError) and os.read(0, 1):
            start_process(listener.accept(), "fork" if sys.platform == "linux" else "spawn")
