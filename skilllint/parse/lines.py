"""Offsets to lines and back. Only LF, CRLF and CR end a line, as in editors."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from skilllint.model import Position, Span

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


def first_offset(text: str) -> int:
    """Where the text proper begins."""
    return int(text.startswith(BOM))


def line_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """The lines between two offsets, without their line ends."""
    for match in _LINE.finditer(text, start, end):
        if match.start() < end:
            yield Span(*match.span(1))


def next_line(text: str, offset: int) -> int:
    """The start of the line after the one that holds `offset`, or the end of the text."""
    match = LINE_END.search(text, offset)
    return match.end() if match else len(text)


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def starts(self) -> list[int]:
        ends = LINE_END if "\r" in self.text else re.compile("\n")
        return [first_offset(self.text), *(match.end() for match in ends.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        """The line end to use for new lines."""
        match = LINE_END.search(self.text)
        return match[0] if match else "\n"

    def position(self, offset: int) -> Position:
        line = max(bisect_right(self.starts, offset), 1)
        return Position(line, max(offset - self.starts[line - 1], 0) + 1)

    def offset(self, position: Position) -> int:
        line = self.line(min(position.line, len(self.starts)))
        return len(self.text) if position.line > len(self.starts) else min(line.start + position.column - 1, line.end)

    def line(self, number: int) -> Span:
        """A line without its line end."""
        start = self.starts[number - 1]
        if number == len(self.starts):
            return Span(start, len(self.text))
        end = self.starts[number]
        return Span(start, end - (2 if self.text.startswith("\r\n", max(end - 2, start), end) else 1))

    def line_at(self, offset: int) -> Span:
        return self.line(self.position(offset).line)
