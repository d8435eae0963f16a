"""Turns the candidates of one file into findings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skilllint.base.limits import MAX_FINDINGS_PER_RULE_AND_FILE
from skilllint.checks import RULES
from skilllint.findings import INTERNAL_ERROR, SEVERITIES, Finding, Related
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.parse.directives import Directives
from skilllint.parse.source_file import SourceFile
from skilllint.settings import Settings
from skilllint.stages.candidates import Candidate, FileResult, Locator, Owner, SuppressionComment, make_candidate

_MOST_REPEATS_LISTED = 10
_RULE_ORDER = {name: index for index, name in enumerate(RULES)}


def resolve_files(main: FileResult, other_files: Sequence[FileResult], settings: Settings) -> list[Finding]:
    """A comment in the main file can also suppress a finding about another file as a whole, such as a binary."""
    main_comments = Directives(comment.directive for comment in main.comments)
    findings = list(_findings(main.candidates, main_comments, None, settings))
    for file in other_files:
        comments = Directives(comment.directive for comment in file.comments)
        findings += _findings(file.candidates, comments, main_comments, settings)
        findings += _unused_comments(file.comments, comments, settings)
    findings += _unused_comments(main.comments, main_comments, settings)
    return findings


def findings_in_file(
    file: SourceFile, violations: Iterable[EvaluatedViolation], owner: Owner, settings: Settings, *, use_comments: bool
) -> list[Finding]:
    """For a command that runs a few rules itself. It cannot know whether a comment is unused."""
    locator = Locator(file, owner)
    comments = locator.comments(report_unused=False) if use_comments else ()
    return resolve_files(FileResult(tuple(map(locator.candidate, violations)), comments), (), settings)


def findings_about(
    path: str, violations: Iterable[EvaluatedViolation], owner: Owner, settings: Settings
) -> list[Finding]:
    """For violations about a whole file or folder, given by its absolute path."""
    findings = (_with_severity(make_candidate(each, path, owner), settings) for each in violations)
    return [finding for finding in findings if finding]


def _with_severity(candidate: Candidate, settings: Settings) -> Finding | None:
    """Returns None if the finding is not reported."""
    finding = candidate.finding
    if not candidate.is_reportable:
        return None
    severity = settings.final_severity(finding.rule, candidate.path, candidate.severity)
    if severity is None:
        return None
    return finding if severity == finding.severity else finding._replace(severity=severity)


def _findings(
    candidates: Iterable[Candidate], comments: Directives, main_comments: Directives | None, settings: Settings
) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    for group in _by_defect(candidates, comments, main_comments, settings):
        finding = min(group, key=_worst_first) if len(group) > 1 else group[0]
        if len(group) > 1 and RULES[finding.rule].merges_repeats:
            finding = _merge_repeats(group)
        counts[finding.rule] += 1
        if counts[finding.rule] < MAX_FINDINGS_PER_RULE_AND_FILE:
            yield finding
        elif counts[finding.rule] == MAX_FINDINGS_PER_RULE_AND_FILE:
            yield finding._replace(message=f"{finding.message} (any more in this file are not listed)")


def _by_defect(
    candidates: Iterable[Candidate], comments: Directives, main_comments: Directives | None, settings: Settings
) -> list[list[Finding]]:
    """Groups the findings that have one cause. Suppressing one of them suppresses the group."""
    groups: dict[object, list[Finding]] = {}
    suppressed = set()
    for index, candidate in enumerate(candidates):
        rule = candidate.finding.rule
        defect = (candidate.path, candidate.defect or index)
        is_suppressed = comments.silence(rule, candidate.span)
        if main_comments and candidate.span is None:
            is_suppressed |= main_comments.silence(rule, None)
        if is_suppressed and rule != INTERNAL_ERROR:
            suppressed.add(defect)
        elif finding := _with_severity(candidate, settings):
            key = (finding.severity, finding.message) if RULES[rule].merges_repeats else defect
            groups.setdefault(key, []).append(finding)
    return [group for key, group in groups.items() if key not in suppressed]


def _worst_first(finding: Finding) -> tuple[int, int, float]:
    return SEVERITIES.index(finding.severity), _RULE_ORDER[finding.rule], -finding.excess


def _merge_repeats(repeats: Sequence[Finding]) -> Finding:
    """The first finding lists the others. It has a fix only if all of them can be fixed."""
    first, *others = repeats
    related = tuple(Related(each.path, "also here", each.start, each.end) for each in others[:_MOST_REPEATS_LISTED])
    fixes = [each.fix for each in repeats if each.fix]
    fix = None
    if len(fixes) == len(repeats):
        fix = fixes[0]._replace(edits=tuple(edit for each in fixes for edit in each.edits))
    return first._replace(related=related, fix=fix)


def _unused_comments(
    comments: Iterable[SuppressionComment], directives: Directives, settings: Settings
) -> Iterator[Finding]:
    for directive, if_unused in comments:
        if if_unused is None or directive in directives.used or directive.rule in settings.skipped_rules:
            continue
        if finding := _with_severity(if_unused, settings):
            yield finding
