"""The one error that is meant for the user's eyes."""


class SaysoError(Exception):
    """Something the user can put right. The message says what was expected, what came, and what to do."""
