"""`inkwise example`."""

import json


def example() -> None:
    """Print a labelled page to try the other commands on."""
    from inkwise.example import example_page
    from inkwise.formats.pages import page_to_dict

    print(json.dumps(page_to_dict(example_page())))
