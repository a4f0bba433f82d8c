"""The one kind of error that users are meant to read."""


class OvuleError(Exception):
    """A refusal, worded as one line for the user.

    Code that parses bytes states the cause; code that knows the path puts it in front.
    """
