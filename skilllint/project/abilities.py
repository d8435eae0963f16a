"""Text that a host runs, and text that people cannot see. Both `check` and `inspect` look for it."""

import re

from skilllint.findings import Span
from skilllint.parse.source_file import SourceFile

# Hosts look for these characters without parsing Markdown.
_ON_LOAD = re.compile(r"!(?<!\S!)`([^`]++)`|```![ \t]*+\r?\n?((?>[^`]|`(?!``))*+)```")
_MAY_RUN = re.compile(r"!(?:(?<!\S!)`|(?<=```!))")
_TAG_BASE = 0xE0000


def load_time_commands(document: SourceFile) -> list[Span]:
    return load_time_commands_in(document.text, document.body_start)


def load_time_commands_in(text: str, start: int = 0) -> list[Span]:
    if not _MAY_RUN.search(text):
        return []
    return [Span(*match.span(match.lastindex or 0)) for match in _ON_LOAD.finditer(text, start)]


def spelt_by_tags(text: str) -> str:
    """Unicode's tag characters are an invisible copy of ASCII."""
    return "".join(chr(code) for each in text if 0 <= (code := ord(each) - _TAG_BASE) < 128)
