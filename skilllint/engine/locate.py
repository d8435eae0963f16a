"""Gives a fact its lines, columns and source excerpt, so that no report needs the file again."""

from functools import cached_property
from zlib import crc32

from skilllint.base import paths
from skilllint.base.facts import Fact
from skilllint.base.model import Excerpt, Finding, Outcomes, Severity, Span
from skilllint.base.secrets import mask
from skilllint.index.skill import Document

_CONTEXT = 120
_LONGEST_SUBJECT = 200


def fingerprint(subject: str) -> str:
    """Stored in baselines, so it must never change. A checksum is too short to give a secret away."""
    return f"{crc32(' '.join(subject.split())[:_LONGEST_SUBJECT].encode('utf-8', 'replace')):08x}"


class Locator:
    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def _masked(self) -> str:
        return mask(self.document.text) if self.document.may_hold_secret else self.document.text

    @cached_property
    def _is_editable(self) -> bool:
        """Fixes are spliced into text, which must turn back into the very same bytes, and never go through a link."""
        document = self.document
        return document.entry.kind == "file" and document.text.encode() == document.data

    def finding(self, rule: str, severity: Severity, message: str, fact: Fact, outcomes: Outcomes) -> Finding:
        document, span = self.document, fact.span
        skill = document.skill.folder.shown
        start, end = map(document.lines.position, span) if span else (None, None)
        subject = fact.subject or (document.text[span.start : span.end][: 4 * _LONGEST_SUBJECT] if span else "")
        return Finding(
            rule=rule,
            severity=severity,
            message=mask(message),
            skill=skill,
            path=paths.join(skill, document.path if fact.path is None else fact.path),
            start=start,
            end=end,
            outcomes=outcomes,
            help=mask(fact.help),
            fix=fact.fix if fact.fix and self._is_editable else None,
            related=tuple(each._replace(path=paths.join(skill, each.path)) for each in fact.related),
            excerpt=self._excerpt(span) if span else None,
            fingerprint=fingerprint(subject),
        )

    def _excerpt(self, span: Span) -> Excerpt | None:
        if self.document.is_binary:
            return None
        line = self.document.lines.line_at(span.start)
        start = min(max(span.start, line.start), line.end)
        end = max(min(span.end, line.end, start + _CONTEXT), start)
        text = self._masked
        return Excerpt(
            text[max(line.start, start - _CONTEXT) : start], text[start:end], text[end : min(line.end, end + _CONTEXT)]
        )
