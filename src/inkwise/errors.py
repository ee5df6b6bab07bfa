"""The one error that callers need to catch."""


class InkError(ValueError):
    """Input that cannot be used. The message is one line that names the place and the cause."""
