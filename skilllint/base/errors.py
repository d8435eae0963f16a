"""The exception that is shown to users as a message, without a traceback."""


class UsageError(Exception):
    """A request that cannot be carried out. Its message names the cause and the next step."""
