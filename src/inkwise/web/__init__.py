"""The HTTP and WebSocket service, and the canvas that it serves."""

from inkwise.web.app import create_app
from inkwise.web.limits import Limits

__all__ = ["Limits", "create_app"]
