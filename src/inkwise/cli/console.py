"""Writing to the terminal."""

import sys


def say(line: str) -> None:
    print(printable(line))


def note(line: str) -> None:
    """Tells the user something that is no part of the command's result."""
    print(printable(line), file=sys.stderr)


def complain(message: str) -> None:
    note(f"inkwise: {message}")


def printable(text: str) -> str:
    """Spells out line breaks and control codes, so that names from a file cannot steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
