"""Loading ahead of time what the first stroke would otherwise wait for."""

import inkwise
from inkwise.example import example_page
from inkwise.settings import Settings


def warm_up(settings: Settings) -> None:
    """Checks the settings, and loads the models and compiled code that edits need."""
    live = inkwise.Analyzer(**settings)
    *first, last = example_page().strokes
    live.edit(add=first)
    live.remove(*live.add(last).added)
