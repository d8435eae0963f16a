"""Reads `skilllint: ignore[rule]` and `skilllint: ignore-file[rule]` comments. JSON has them as a `$comment`."""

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


class Directives:
    """Those of one file, and which of them have silenced something."""

    def __init__(self, found: Iterable[Directive]) -> None:
        self.all = list(found)
        self.used: set[Directive] = set()
        self._whole: dict[str, list[Directive]] = {}
        self._local: dict[str, list[tuple[int, int, Directive]]] = {}  # with its start, and the furthest end so far
        for each in self.all:
            if each.covers is None:
                self._whole.setdefault(each.rule, []).append(each)
            else:
                local = self._local.setdefault(each.rule, [])
                local.append((each.covers.start, max(each.covers.end, local[-1][1] if local else 0), each))

    def silence(self, rule: str, span: Span | None) -> bool:
        matches = self._whole.get(rule, [])[:1]
        if matches and matches[0] not in self.used:
            self.used.update(self._whole[rule])
        if span and (local := self._local.get(rule)):
            index = bisect_right(local, span.start, key=lambda each: each[0])
            while (index := index - 1) >= 0 and local[index][1] >= span.start:
                if (covers := local[index][2].covers) and covers.holds(span.start):
                    matches.append(local[index][2])
        self.used.update(matches)
        return bool(matches)


def find_directives(document: SourceFile) -> Iterator[Directive]:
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


def _covered(document: SourceFile, at: int) -> Span:
    """A comment covers its own line or, standing alone, the next; and the whole field or fence that starts there."""
    text, line = document.text, document.lines.line_at(at)
    start, end = line
    stands_alone = not text[start:at].strip(" \t>/") and not text[at:end].partition("-->")[2].strip()
    if stands_alone:
        others = r"(?:#|<!--)" if at < document.body_start else rf"(?:#|<!--)\s*+{MARKER}"
        skipped = re.compile(rf"(?>\s*+{others}[^\r\n]*+)*+\s*+").match(text, end)
        line = document.lines.line_at(skipped.end() if skipped else end)
        end = line.end
    for _, key, node in document.frontmatter.visits if at < document.body_start else ():
        if key and line.start <= key.span.start < line.end:
            end = max(end, node.span.end - 1)
    if document.is_markdown and (region := document.markdown.region_at(line.end - 1)) and region.context == "block":
        end = max(end, region.span.end)
    return Span(start, end)
