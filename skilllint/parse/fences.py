"""Finds the `---` lines around the frontmatter, including malformed ones that some hosts accept."""

import re
from typing import NamedTuple

from skilllint.findings import Span
from skilllint.parse.lines import first_offset, next_line

FENCE = "---"
_LINE_START = r"(?<![^\r\n\ufeff])"
_LINE_END = r"(?![^\r\n])"
_OPENING = re.compile(rf"{_LINE_START}[ \t]*+-{{3,}}+[ \t]*+(?:ya?ml)?[ \t]*+{_LINE_END}", re.IGNORECASE)
_CLOSING = re.compile(rf"[\r\n]((?:-{{3,}}+|\.\.\.)[ \t]*+){_LINE_END}")
_INDENTED_CLOSING = re.compile(rf"[\r\n]([ \t]++---[ \t]*+){_LINE_END}")
_FIRST_KEY = re.compile(r"\s*+(?>#[^\r\n]*+\s*+)*+[\w-]++:")
_REQUIRED_KEY = re.compile(r"(?<![^\r\n])(?:name|description):")
_MAX_PREAMBLE_LENGTH = 4096


class Fences(NamedTuple):
    """The two fence lines, without their line ends, and the text between and after them."""

    opening: Span
    closing: Span | None
    content: Span
    body_start: int


def find_fences(text: str) -> Fences | None:
    start = first_offset(text)
    opening = _OPENING.search(text, start, start + _MAX_PREAMBLE_LENGTH)
    if opening is None:
        return None
    content_start = next_line(text, opening.end())
    closing = _CLOSING.search(text, content_start - 1) or _INDENTED_CLOSING.search(text, content_start - 1)
    content = Span(content_start, closing.start(1) if closing else len(text))
    before = text[start : opening.start()]
    if before.strip():
        # After other text, dashes are usually a horizontal rule or part of an example.
        may_be_example = "```" in before or "~~~" in before
        if may_be_example or not (_FIRST_KEY.match(text, *content) and _REQUIRED_KEY.search(text, *content)):
            return None
    if closing is None:
        return Fences(Span(*opening.span()), None, content, len(text))
    return Fences(Span(*opening.span()), Span(*closing.span(1)), content, next_line(text, closing.end()))
