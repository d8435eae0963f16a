"""Converts between paths and URIs, and between offsets and positions in the client's encoding."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from skilllint.base import paths
from skilllint.findings import Position, Span
from skilllint.parse.lines import Lines

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return paths.absolute(path) if path and "\0" not in path else None


def uri_of(path: str) -> str:
    return Path(path).as_uri()


class Text:
    def __init__(self, text: str, encoding: str, *, keeps_bom: bool = False) -> None:
        self._text = text
        self._lines = Lines(text, counts_mark=keeps_bom)
        self._codec, self._unit = _CODECS[encoding]

    def position(self, offset: int) -> types.Position:
        line, column = self._lines.position(offset)
        start = self._lines.line(line).start
        before = self._text[start : start + column - 1]
        return types.Position(line - 1, len(before.encode(self._codec, "replace")) // self._unit)

    def offset(self, position: types.Position) -> int:
        start, end = self._lines.line(position.line + 1)
        encoded = self._text[start:end].encode(self._codec, "replace")
        return start + len(encoded[: position.character * self._unit].decode(self._codec, "ignore"))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def span(self, within: types.Range) -> Span:
        return Span(self.offset(within.start), self.offset(within.end))

    def range_between(self, start: Position | None, end: Position | None) -> types.Range:
        """A finding about a whole file is shown on its first line."""
        if start is None or end is None:
            return self.range(self._lines.line(1))
        return self.range(Span(self._lines.offset(start), self._lines.offset(end)))
