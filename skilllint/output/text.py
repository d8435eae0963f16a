"""Findings with their source lines, and one-line findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from skilllint.base.wording import inert
from skilllint.findings import SEVERITIES, Excerpt, Finding
from skilllint.output.style import Style, consequences, place, wrapped

_FOLD_ABOVE = 20
_SHOWN_PER_RULE = 2
_ERRORS_IN_FULL = 5
_EXCERPT_WIDTH = 100
_LEAST_CONTEXT = 20


def concise(findings: Sequence[Finding], style: Style) -> list[str]:
    errors_last = sorted(findings, key=lambda finding: finding.severity == "error")
    return [f"{place(finding)}: {_heading(finding, style)}" for finding in errors_last]


def detailed(findings: Sequence[Finding], style: Style, *, may_fold: bool) -> Iterator[str]:
    """Errors come last, where the eye ends up, and each has at least a line."""
    is_long = len(findings) > _FOLD_ABOVE
    seen: Counter[tuple[str, str]] = Counter()
    folded = 0
    for finding in (each for each in findings if each.severity != "error"):
        seen[finding.severity, finding.rule] += 1
        if is_long and may_fold and seen[finding.severity, finding.rule] > _SHOWN_PER_RULE:
            folded += 1
        else:
            yield from _block(finding, style)
    if is_long and seen:
        width = len(f"{max(seen.values()):,}")
        for (severity, rule), count in sorted(seen.items(), key=lambda p: (SEVERITIES.index(p[0][0]), -p[1], p[0][1])):
            yield f"{count:>{width},}  {style(severity, severity.ljust(7))}  {rule}"
        yield f"\n{folded:,} repeats are folded. See them with --select RULE or --format concise.\n" if folded else ""
    in_full: list[Finding] = []
    in_brief: list[Finding] = []
    for finding in (each for each in findings if each.severity == "error"):
        seen["error", finding.rule] += 1
        (in_brief if is_long and may_fold and seen["error", finding.rule] > _ERRORS_IN_FULL else in_full).append(
            finding
        )
    yield from [*concise(in_brief, style), ""] if in_brief else ()
    yield from (line for finding in in_full for line in _block(finding, style))


def _heading(finding: Finding, style: Style) -> str:
    return style(finding.severity, f"{finding.severity}[{finding.rule}]") + style("bold", f": {inert(finding.message)}")


def _block(finding: Finding, style: Style) -> Iterator[str]:
    number = str(finding.start.line).rjust(2) if finding.start else "  "
    margin = " " * len(number)
    yield _heading(finding, style)
    yield f"{margin}{style('gutter', '-->')} {place(finding)}"
    if finding.excerpt:
        before, marked, after = _fitted(finding.excerpt)
        bar = style("gutter", "|")
        yield f"{margin} {bar}"
        yield f"{style('gutter', number)} {bar} {inert(before + marked + after)}".rstrip()
        yield f"{margin} {bar} {' ' * _width(before)}{style(finding.severity, '^' * max(_width(marked), 1))}"
    for note in consequences(finding.outcomes):
        yield wrapped(note, f"{margin} = ", f"{margin}   ")
    for related in finding.related:
        line = f":{related.start.line}" if related.start else ""
        yield f"{margin} = {inert(related.path)}{line}: {inert(related.message)}"
    if finding.help:
        yield f"{margin} = {style('bold', 'help')}: {inert(finding.help)}{_fix_note(finding)}"
    yield ""


def _fix_note(finding: Finding) -> str:
    if finding.fix is None:
        return ""
    flag = "--fix" if finding.fix.safe else "--fix --unsafe-fixes"
    does = "does this" if finding.fix.title in finding.help else "can mend this"
    return f" ({flag} {does})"


def _fitted(excerpt: Excerpt) -> tuple[str, str, str]:
    """Cut a long line down to the part around the mark."""
    before, marked, after = (part.replace("\t", "    ") for part in excerpt)
    if len(before + marked + after) > _EXCERPT_WIDTH:
        marked_room = _EXCERPT_WIDTH - min(len(before), _LEAST_CONTEXT)
        if len(marked) > marked_room:
            marked, after = marked[:marked_room], " " * _EXCERPT_WIDTH
        room = max(_EXCERPT_WIDTH - len(marked) - min(len(after), _LEAST_CONTEXT), _LEAST_CONTEXT)
        before = before if len(before) <= room else "..." + before[3 - room :]
        room = max(_EXCERPT_WIDTH - len(before + marked), 3)
        after = after if len(after) <= room else after[: room - 3] + "..."
    return inert(before), inert(marked), inert(after)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if combining(each) or each in "\u200d\ufe0f" else 1 + (east_asian_width(each) in "WF") for each in text
    )
