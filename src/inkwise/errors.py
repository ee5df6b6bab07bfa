"""The one error that callers need to catch."""


class InkError(ValueError):
    """Input that cannot be used. The message is one line that names the place and the cause."""


class NoReader(InkError):
    """Handwriting cannot be read, for want of a package or a model. The message gives the ways out."""


def check_version(version: int, newest: int, what: str) -> None:
    """Refuses something that a later release stored."""
    if version > newest:
        raise InkError(f"{what} of format version {version} needs a newer inkwise")
