"""`inkwise cache`."""

from typing import Annotated

import typer

from inkwise.cli.console import say

NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use earlier analyses nor keep these.")]


def cache(clear: Annotated[bool, typer.Option("--clear", help="Remove all that is kept.")] = False) -> None:
    """Show or clear the cache of analysed pages."""
    from inkwise.batch import cache_file, clear_cache

    if clear:
        clear_cache()
    file = cache_file()
    say(f"{file}: {file.stat().st_size / 1e6:,.1f} MB" if file.exists() else f"{file}: empty")
