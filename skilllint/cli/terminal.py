"""Reports go to stdout; progress and logs to stderr."""

import io
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TextIO, TypeVar

if TYPE_CHECKING:
    from skilllint.output.style import Style

_Item = TypeVar("_Item")
_PATIENCE = 0.5
_REDRAW_EVERY = 0.1


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file gets UTF-8, as a legacy code page cannot carry every name.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def unwind_on_signals() -> None:
    """Makes a kill or a closed terminal undo what Ctrl-C undoes."""
    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

    def leave(number: int, _: object) -> None:
        for each in ending:
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for each in ending:
        if signal.getsignal(each) == signal.SIG_DFL:  # as opposed to under nohup
            signal.signal(each, leave)


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def style_for(stream: TextIO) -> "Style":
    from skilllint.output.style import Style

    return Style(has_colour(stream))


def show(lines: Iterable[str]) -> None:
    try:
        sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough. The exit code should still tell what was found.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def with_progress(items: Iterable[_Item], total: int, label: str = "Checking skills") -> Iterator[_Item]:
    """Shows a count on a terminal, once a run has turned out to be long."""
    if not sys.stderr.isatty():
        yield from items
        return
    due, line = time.monotonic() + _PATIENCE, ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                due, line = time.monotonic() + _REDRAW_EVERY, f"{label}: {done:,} of {total:,}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
