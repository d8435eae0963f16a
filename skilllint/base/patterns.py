"""A user's regular expressions, matched in bounded time."""

from functools import cache
from typing import TYPE_CHECKING

from skilllint.base.errors import UsageError
from skilllint.base.limits import MAX_PATTERN_SECONDS
from skilllint.base.wording import quote

if TYPE_CHECKING:
    import regex

_too_slow: set[str] = set()  # remembered, so that a pattern times out once and not once per file


@cache
def compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise UsageError(f"{quote(pattern)} is not a valid regular expression: {error}.") from None


def forget_timeouts() -> None:
    """Called before each run, because the text that made a pattern slow may have been changed."""
    _too_slow.clear()


def spans_of(pattern: str, text: str) -> list[tuple[int, int]]:
    """The span of each match. Raises TimeoutError if matching takes too long."""
    if pattern in _too_slow:
        raise TimeoutError(pattern)
    try:
        return [match.span() for match in compiled(pattern).finditer(text, timeout=MAX_PATTERN_SECONDS)]
    except TimeoutError:
        _too_slow.add(pattern)
        raise TimeoutError(pattern) from None
