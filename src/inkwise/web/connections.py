"""Waiting for a worker while listening to the client, so that work stops when the client has gone."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fastapi import Request, WebSocket, WebSocketDisconnect

from inkwise.errors import InkError
from inkwise.formats.faults import check_limit
from inkwise.web import protocol
from inkwise.web.limits import Limits
from inkwise.workers.worker import Worker, WorkerLost

SERVER_ERROR = 1011  # a WebSocket close code
MOST_WAITING = 1024  # messages; past that the client is held back, as it is by their size


async def first_of(*awaitables: Awaitable[object]) -> None:
    """Waits for one to end, and cancels the others. Raises what that one raised."""
    tasks = [asyncio.ensure_future(each) for each in awaitables]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    for task in done:
        task.result()


async def until_gone(request: Request) -> None:
    """For a request whose body has been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def converse(socket: WebSocket, worker: Worker[bytes | None, protocol.Answer], limits: Limits) -> None:
    """Has the worker answer each message in turn and use the pauses, and ends it when the client leaves."""
    waiting: asyncio.Queue[bytes] = asyncio.Queue(MOST_WAITING)
    waiting_bytes = 0
    thread = ThreadPoolExecutor(1)

    async def listen() -> None:
        nonlocal waiting_bytes
        while (frame := await socket.receive())["type"] == "websocket.receive":
            data = frame.get("bytes") or (frame.get("text") or "").encode(errors="surrogatepass")
            waiting_bytes += len(data)
            await waiting.put(data)
            if waiting_bytes > limits.message_bytes:
                await waiting.join()

    async def next_message(pause: float | None) -> bytes | None:
        """None if the pause goes by without one."""
        nonlocal waiting_bytes
        with suppress(TimeoutError):
            async with asyncio.timeout(pause):
                data = await waiting.get()
                waiting_bytes -= len(data)
                return data
        return None

    async def answer() -> None:
        pause = None
        while True:
            data = await next_message(pause)
            try:
                check_limit(len(data or b""), limits.message_bytes, "bytes a message")
                reply, pause = await asyncio.wrap_future(thread.submit(worker.ask, data))
            except WorkerLost as error:
                return await socket.close(SERVER_ERROR, str(error))
            except InkError as error:
                reply = protocol.refusal(data or b"", error)
            if reply:
                await socket.send_text(reply)
            if data is not None:
                waiting.task_done()

    thread.submit(worker.connect)  # so that the first stroke does not wait for it
    try:
        with suppress(WebSocketDisconnect):
            await first_of(listen(), answer())
    finally:
        worker.close()
        thread.shutdown(wait=False, cancel_futures=True)
