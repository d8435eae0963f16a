"""Link definitions and footnotes in Markdown, as the parser finds them. Either can span several lines."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from skilllint.findings import Span

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES)
_LABEL = re.compile(r"\[((?:[^\[\]\\]|\\.){1,999})\]", re.DOTALL)


def labels_in(text: str) -> set[str]:
    """Every bracketed text that could refer to a definition, in the form in which labels are compared."""
    return {_normalised(label) for label in _LABEL.findall(text)}


def find_definitions(text: str, start: int) -> dict[str, Span]:
    """The definitions in `text` from `start` on, by label and in order. A footnote's label starts with `^`."""
    # The parser misreads a lone CR, which CommonMark counts as a line ending.
    body = re.sub(r"\r(?!\n)", "\n", text[start:])
    data = body.encode()
    definitions: dict[str, Span] = {}
    byte, offset = 0, start  # the parser counts bytes, and spans count characters
    for first_byte, last_byte in sorted(_byte_ranges(body)):
        offset += len(data[byte:first_byte].decode())
        byte = first_byte
        written = data[first_byte:last_byte].decode().rstrip()
        if label := _LABEL.search(written):
            definitions.setdefault(_normalised(label[1]), Span(offset, offset + len(written)))
    return definitions


def _byte_ranges(body: str) -> Iterator[tuple[int, int]]:
    for definition in _PARSER.reference_definitions(body).values():
        yield definition["span"]["start"], definition["span"]["end"]
    events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(body)
    for event, where in events:
        tag = event.get("Start") if isinstance(event, dict) else None
        if isinstance(tag, dict) and "FootnoteDefinition" in tag:
            yield where["start"], where["end"]


def _normalised(label: str) -> str:
    return " ".join(label.split()).casefold()
