"""Runs the service under uvicorn."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from inkwise.errors import InkError
from inkwise.web.limits import Limits


def listen(host: str, port: int) -> socket.socket:
    """A bound socket. It never falls back to another port, because a browser keeps drawings by address."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InkError(
                f"port {port} is in use; stop the other program, or choose one with --port"
            ) from None
        raise InkError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serves until it is interrupted."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=2 * Limits().message_bytes,  # beyond this uvicorn hangs up, where the app would explain
        ws_per_message_deflate=False,  # it would compress large replies on the event loop
        ws_ping_timeout=None,  # a pong waits behind the messages of a busy session
        timeout_graceful_shutdown=1,
    )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply could wait 40 ms for an ACK
    uvicorn.Server(config).run([listener])
