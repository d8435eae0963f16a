"""What a skill can do to the machine that it is installed on."""

import re

from skilllint.base.model import Span
from skilllint.syntax.document import Document

# Hosts look for these characters without parsing Markdown.
_ON_LOAD = re.compile(r"(?<!\S)!`([^`]++)`|```![ \t]*+\r?\n?((?:[^`]|`(?!``))*+)```")


def load_time_commands(document: Document) -> list[Span]:
    if "!`" not in document.text and "`!" not in document.text:
        return []
    return [Span(*match.span(match.lastindex or 0)) for match in _ON_LOAD.finditer(document.text, document.body_start)]
