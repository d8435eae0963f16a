"""Converts between offsets and line positions. Only LF, CRLF and CR end a line, as in editors."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from skilllint.findings import Position, Span

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
_LINE_FEED = re.compile("\n")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


def first_offset(text: str) -> int:
    """The offset after the byte order mark, if there is one."""
    return int(text.startswith(BOM))


def line_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """The lines between two offsets, without their line ends."""
    for match in _LINE.finditer(text, start, end):
        if match.start() < end:
            yield Span(*match.span(1))


def next_line(text: str, offset: int) -> int:
    """The start of the line after the one that contains `offset`, or the end of the text."""
    match = LINE_END.search(text, offset)
    return match.end() if match else len(text)


class Lines:
    """A line index. Most lookups are near the top of a file, so it is built only as far as needed."""

    def __init__(self, text: str, *, counts_mark: bool = False) -> None:
        self.text = text
        self._starts = [0 if counts_mark else first_offset(text)]
        self._later_starts = map(re.Match.end, (LINE_END if "\r" in text else _LINE_FEED).finditer(text))

    @cached_property
    def newline(self) -> str:
        """The line end to use for new lines."""
        match = LINE_END.search(self.text)
        return match[0] if match else "\n"

    def position(self, offset: int) -> Position:
        while self._starts[-1] <= offset and self._index_more():
            pass
        line = max(bisect_right(self._starts, offset), 1)
        return Position(line, max(offset - self._starts[line - 1], 0) + 1)

    def offset(self, position: Position) -> int:
        line = self.line(position.line)
        return min(line.start + position.column - 1, line.end)

    def line(self, number: int) -> Span:
        """A line without its line end. A line after the last is an empty span at the end of the text."""
        while len(self._starts) <= number and self._index_more():
            pass
        start = self._starts[number - 1] if number <= len(self._starts) else len(self.text)
        if number >= len(self._starts):
            return Span(start, len(self.text))
        end = self._starts[number]
        return Span(start, end - (2 if self.text.startswith("\r\n", max(end - 2, start), end) else 1))

    def line_at(self, offset: int) -> Span:
        return self.line(self.position(offset).line)

    def _index_more(self) -> bool:
        known = len(self._starts)
        self._starts += islice(self._later_starts, known + 4)
        return len(self._starts) > known
