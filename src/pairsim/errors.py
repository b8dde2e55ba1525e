"""The errors that a user can act on."""


class DataError(ValueError):
    """The input is wrong or ambiguous; the message says where and why."""


class RunError(RuntimeError):
    """A command could not do its work; the message says what would help."""
