"""`inkwise draw`."""

from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note

if TYPE_CHECKING:
    from inkwise.settings import Settings

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@options.with_settings(without=["only", "read"])
def draw(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A notes file to start with.")] = None,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8765,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the canvas.")] = False,
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Listen here. The service has no passwords.")
    ] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-origin", metavar="URL", help="Let this site's pages use the service. May be repeated."
        ),
    ] = None,
    *,
    settings: "Settings",
) -> None:
    """Open the live canvas, and serve HTTP and WebSocket."""
    import webbrowser

    from inkwise.web import Limits, create_app, jobs, server

    if file:
        jobs.read_path(file, Limits())  # a bad file is told here, not in the browser
    with server.listen(host, port) as listener:
        name = EVERY_ADDRESS.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        app = create_app(file=file, allow_origins=[url, *(allow_origin or ())], **settings)
        Thread(target=app.state.warm_up, daemon=True).start()
        note(f"The canvas is at {url} (Ctrl-C stops it)")
        if not no_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run(app, listener)
