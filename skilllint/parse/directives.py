"""Reads `skilllint: ignore[rule]` and `skilllint: ignore-file[rule]` comments. In JSON they go in a `$comment`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skilllint.findings import Span
from skilllint.parse.source_file import SourceFile

MARKER = "skilllint:"
_DIRECTIVE = rf"""(?:#|<!--|"\$comment"\s*+:\s*+")\s*+{MARKER}\s*+(ignore(?:-file)?)\b(?:\[([^\]\r\n]*+)\])?"""


class Directive(NamedTuple):
    rule: str  # empty if the comment names none
    span: Span
    covers: Span | None  # None for the whole file


class _IndexEntry(NamedTuple):
    directive: Directive
    covers: Span
    max_end: int  # of this entry and all earlier ones, so that a backward search knows when to stop


class Directives:
    """The suppression comments of one file, and which of them have been used."""

    def __init__(self, found: Iterable[Directive]) -> None:
        self.all = list(found)
        self.used: set[Directive] = set()
        self._file_level: dict[str, list[Directive]] = {}
        self._line_level: dict[str, list[_IndexEntry]] = {}
        for directive in self.all:
            if directive.covers is None:
                self._file_level.setdefault(directive.rule, []).append(directive)
            else:
                entries = self._line_level.setdefault(directive.rule, [])
                max_end = max(directive.covers.end, entries[-1].max_end if entries else 0)
                entries.append(_IndexEntry(directive, directive.covers, max_end))

    def silence(self, rule: str, span: Span | None) -> bool:
        """Whether a comment suppresses this violation. Every comment that does is marked as used."""
        file_level = self._file_level.get(rule)
        if file_level and file_level[0] not in self.used:
            self.used.update(file_level)
        line_level = list(self._covering(rule, span.start)) if span and rule in self._line_level else []
        self.used.update(line_level)
        return bool(file_level or line_level)

    def _covering(self, rule: str, offset: int) -> Iterator[Directive]:
        entries = self._line_level[rule]
        for index in reversed(range(bisect_right(entries, offset, key=lambda entry: entry.covers.start))):
            entry = entries[index]
            if entry.max_end < offset:
                return
            if entry.covers.holds(offset):
                yield entry.directive


def find_directives(document: SourceFile) -> Iterator[Directive]:
    if MARKER.encode() not in document.data:
        return
    comments = set(document.frontmatter.comments())
    in_frontmatter = {comment.start for comment in comments}
    for match in re.finditer(_DIRECTIVE, document.text):
        at = match.start()
        if document.is_markdown and at not in in_frontmatter and document.markdown.context_at(at) != "comment":
            continue
        covers = None if match[1] == "ignore-file" else _covered_span(document, at)
        names = list(re.compile(r"[^\s,]+").finditer(document.text, *match.span(2))) if match[2] else []
        for name in names:
            yield Directive(name[0], Span(*name.span()), covers)
        if not names:
            yield Directive("", Span(*match.span()), covers)


def _covered_span(document: SourceFile, at: int) -> Span:
    """A comment covers its own line or, if it is alone there, the next. That includes a field or code block there."""
    text, line = document.text, document.lines.line_at(at)
    start, end = line
    is_alone = not text[start:at].strip(" \t>/") and not text[at:end].partition("-->")[2].strip()
    if is_alone:
        other_comment = r"(?:#|<!--)" if at < document.body_start else rf"(?:#|<!--)\s*+{MARKER}"
        skipped = re.compile(rf"(?>\s*+{other_comment}[^\r\n]*+)*+\s*+").match(text, end)
        line = document.lines.line_at(skipped.end() if skipped else end)
        end = line.end
    if at < document.body_start:
        for _, key, node in document.frontmatter.visits:
            if key and line.start <= key.span.start < line.end:
                end = max(end, node.span.end - 1)
    if document.is_markdown and (region := document.markdown.region_at(line.end - 1)) and region.context == "block":
        end = max(end, region.span.end)
    return Span(start, end)
