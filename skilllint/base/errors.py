"""The one exception that users are meant to see."""


class UsageError(Exception):
    """A request that cannot be carried out. Its message names the cause and the next step."""
