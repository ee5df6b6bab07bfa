"""Limits on input, and one-line errors that name the place of a fault."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from inkwise.errors import InkError

MAX_BYTES = 512 * 2**20  # of a file, and of all that is unpacked from it
MAX_STROKES = 2_000_000
MAX_POINTS = 50_000_000
MAX_TAGS = 10_000_000  # this and the next stop a parser before any stroke can be counted
MAX_STROKE_TEXT = 50_000_000

# What parsers raise, and what taking apart data of an unexpected shape raises.
_BAD_DATA = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, SyntaxError, RuntimeError)
_BAD_BYTES = (OSError, EOFError, BadZipFile, zlib.error, struct.error)


class NotInk(InkError):
    """A sound file that holds no pen strokes, such as a printed PDF. A folder walk passes over it."""


class Unreadable(InkError):
    """A fault that stops the reading, where a damaged part would be passed over."""


class TooLarge(Unreadable):
    """Input past a limit."""


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise TooLarge(f"too large: the limit is {limit:,} {unit}")


@contextmanager
def place(name: str, *library_errors: type[Exception]) -> Iterator[None]:
    """Turns a fault in the data into an InkError that starts with `name`. Places nest."""
    faults: tuple[type[Exception], ...] = (*_BAD_DATA, *_BAD_BYTES, *library_errors)
    try:
        yield
    except faults as error:
        kind = type(error) if isinstance(error, NotInk | Unreadable) else InkError
        raise kind(f"{name}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    match error:
        case InkError():
            return str(error)
        case KeyError():
            cause = f"{error} is missing"
        case EOFError() | struct.error():
            cause = "the file is cut off"
        case OSError(strerror=str(reason)):
            cause = reason.lower()
        case SyntaxError():
            cause = f"cut-off or damaged XML: {error.msg}"
        case UnicodeDecodeError():
            cause = f"byte {error.start} is not {error.encoding.upper()} text"
        case ValueError(args=[str(text)]) if text.startswith("could not convert string to float: "):
            cause = f"{text.partition(': ')[2][:40]} is not a number"
        case TypeError() if re.search(r"'str'|not str|\bstr \(|'<U\d|sequence by non-int", str(error)):
            cause = "a number is given as text"
        case TypeError() if "real number, not" in str(error) and "NoneType" in str(error):
            cause = "a number is missing"
        case _:
            cause = f"cut off or damaged: {error}"
    return " ".join(cause.split())[:300]
