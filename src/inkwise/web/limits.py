"""How much the service takes on."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    message_bytes: int = 64 * 2**20  # a request's body, or a WebSocket message
    strokes: int = 50_000  # on one page
    points: int = 10_000_000  # in one request, or on one live page
    sessions: int = 64  # open WebSockets; as many HTTP requests may be waiting
