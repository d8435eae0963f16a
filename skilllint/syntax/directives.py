"""Reads `skilllint: ignore[rule]` and `skilllint: ignore-file[rule]` comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base.model import Span
from skilllint.index.skill import Document

MARKER = "skilllint:"
_DIRECTIVE = rf"(?:#|<!--)\s*+{MARKER}\s*+(ignore(?:-file)?)\b(?:\[([^\]\r\n]*+)\])?"


class Directive(NamedTuple):
    rule: str  # empty if the comment names none
    span: Span
    covers: Span | None  # None for the whole file

    def applies_at(self, span: Span | None) -> bool:
        return self.covers is None or (span is not None and self.covers.holds(span.start))


def find_directives(document: Document) -> Iterator[Directive]:
    if MARKER.encode() not in document.data:
        return
    comments = set(document.frontmatter.comments())
    in_frontmatter = {comment.start for comment in comments}
    for match in re.finditer(_DIRECTIVE, document.text):
        at = match.start()
        if document.is_markdown and at not in in_frontmatter and document.markdown.context_at(at) != "comment":
            continue
        covers = None if match[1] == "ignore-file" else _covered(document, at)
        names = list(re.compile(r"[^\s,]+").finditer(document.text, *match.span(2))) if match[2] else []
        for name in names:
            yield Directive(name[0], Span(*name.span()), covers)
        if not names:
            yield Directive("", Span(*match.span()), covers)


def _covered(document: Document, at: int) -> Span:
    """A comment covers its own line or, standing alone, the next; and the whole field or fence that starts there."""
    text, line = document.text, document.lines.line_at(at)
    start, end = line
    stands_alone = not text[start:at].strip(" \t>/") and not text[at:end].partition("-->")[2].strip()
    if stands_alone:
        others = r"(?:#|<!--)" if at < document.body_start else rf"(?:#|<!--)\s*+{MARKER}"
        skipped = re.compile(rf"(?:\s*+{others}[^\r\n]*+)*+\s*+").match(text, end)
        line = document.lines.line_at(skipped.end() if skipped else end)
        end = line.end
    for _, key, node in document.frontmatter.visits:
        if key and line.start <= key.span.start < line.end:
            end = max(end, node.span.end - 1)
    if document.is_markdown and (region := document.markdown.region_at(line.end - 1)) and region.context == "block":
        end = max(end, region.span.end)
    return Span(start, end)
