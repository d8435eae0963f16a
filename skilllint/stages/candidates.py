"""Gives violations their position and excerpt while the file is open, so that no later stage has to reopen it."""

from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from skilllint.base import paths
from skilllint.base.secrets import mask
from skilllint.checks import RULES
from skilllint.checks.suppressions import UnusedComment, unused_suppression
from skilllint.findings import Excerpt, Finding, Fix, Position, Severity, Span
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.parse.directives import Directive, find_directives
from skilllint.parse.source_file import SourceFile
from skilllint.stages.rules import violations_of
from skilllint.violations import Measure

_EXCERPT_CONTEXT = 120
_LONGEST_SUBJECT = 200


class TextRange(NamedTuple):
    """A span of a file, with everything that a finding shows of it."""

    span: Span
    start: Position
    end: Position
    excerpt: Excerpt | None
    fingerprint: str


class Candidate(NamedTuple):
    """A finding before suppression comments, merging and the config are applied."""

    finding: Finding
    severity: Severity | None  # the default; `resolve` sets the finding's own
    is_reportable: bool  # if not, it only counts as a use of a suppression comment
    path: str  # absolute
    span: Span | None
    defect: str
    limit: str | None  # the name of the limit that is exceeded, if the rule has one


class SuppressionComment(NamedTuple):
    directive: Directive
    if_unused: Candidate | None


class FileResult(NamedTuple):
    candidates: tuple[Candidate, ...] = ()
    comments: tuple[SuppressionComment, ...] = ()


class Owner(NamedTuple):
    """What a finding belongs to."""

    base: str  # reported paths start here
    folder: str  # relative paths in violations start here
    skill: str | None = None  # the skill's reported path


def fingerprint(subject: str) -> str:
    """Stored in baselines, so it must never change. A checksum is too short to reveal a secret."""
    return f"{crc32(' '.join(subject.split())[:_LONGEST_SUBJECT].encode('utf-8', 'replace')):08x}"


def make_candidate(
    evaluated: EvaluatedViolation, path: str, owner: Owner, at: TextRange | None = None, fix: Fix | None = None
) -> Candidate:
    """`path` is absolute. Without `at`, the finding is about the whole file or folder."""
    violation = evaluated.violation
    related = violation.related
    if related:
        related = tuple(
            each._replace(path=paths.relative(paths.resolve(owner.folder, each.path), owner.base)) for each in related
        )
    finding = Finding(
        rule=evaluated.rule,
        severity=evaluated.severity or "info",
        message=mask(evaluated.message),
        skill=owner.skill,
        path=paths.relative(path, owner.base),
        start=at.start if at else None,
        end=at.end if at else None,
        outcomes=evaluated.outcomes,
        help=mask(violation.help),
        fix=fix,
        related=related,
        excerpt=at.excerpt if at else None,
        fingerprint=at.fingerprint if at and not violation.subject else fingerprint(violation.subject),
        traits=violation.traits,
        excess=evaluated.excess,
    )
    span = at.span if at else None
    limit = violation.test.limit if isinstance(violation.test, Measure) else None
    return Candidate(finding, evaluated.severity, evaluated.is_reportable, path, span, violation.defect, limit)


class Locator:
    """Makes the candidates of one open file."""

    def __init__(self, file: SourceFile, owner: Owner) -> None:
        self._file = file
        self._owner = owner

    def candidate(self, evaluated: EvaluatedViolation) -> Candidate:
        violation, fix = evaluated.violation, evaluated.fix
        path = self._file.absolute
        if violation.path is not None:
            path = paths.resolve(self._owner.folder, violation.path)
        if fix and not (self._file.is_editable or fix.recodes):
            fix = None
        at = self.text_range(violation.span) if violation.span else None
        return make_candidate(evaluated, path, self._owner, at, fix)

    def comments(self, *, report_unused: bool = True) -> tuple[SuppressionComment, ...]:
        found = []
        for directive in find_directives(self._file):
            [unused] = violations_of(unused_suppression, UnusedComment(directive, RULES))
            found.append(SuppressionComment(directive, self.candidate(unused) if report_unused else None))
        return tuple(found)

    def text_range(self, span: Span) -> TextRange:
        file = self._file
        start = file.lines.position(span.start)
        excerpt = None if file.is_binary else self._excerpt(span, file.lines.line(start.line))
        subject = file.text[span.start : min(span.end, span.start + 4 * _LONGEST_SUBJECT)]
        return TextRange(span, start, file.lines.position(span.end), excerpt, fingerprint(subject))

    @cached_property
    def masked_text(self) -> str:
        return mask(self._file.text) if self._file.may_hold_secret else self._file.text

    def _excerpt(self, span: Span, line: Span) -> Excerpt:
        start = min(max(span.start, line.start), line.end)
        end = max(min(span.end, line.end, start + _EXCERPT_CONTEXT), start)
        text = self.masked_text
        return Excerpt(
            before=text[max(line.start, start - _EXCERPT_CONTEXT) : start],
            marked=text[start:end],
            after=text[end : min(line.end, end + _EXCERPT_CONTEXT)],
        )
