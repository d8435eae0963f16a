"""Reports go to stdout; progress and logs to stderr."""

import io
import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

from skilllint.report.style import Style

_Item = TypeVar("_Item")
_PATIENCE = 0.5
_REDRAW_EVERY = 0.1


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def style_for(stream: TextIO) -> Style:
    return Style(stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")


def show(lines: Iterable[str]) -> None:
    try:
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. The exit code should still tell what was found.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def with_progress(items: Iterable[_Item], total: int) -> Iterator[_Item]:
    """Shows a count on a terminal, once a run has turned out to be long."""
    if not sys.stderr.isatty():
        yield from items
        return
    due, line = time.monotonic() + _PATIENCE, ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                due, line = time.monotonic() + _REDRAW_EVERY, f"Checking skills: {done:,} of {total:,}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
