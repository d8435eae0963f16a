"""Findings with their source lines, and one-line findings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from skilllint.base.wording import printable
from skilllint.findings import SEVERITIES, Excerpt, Finding, Severity
from skilllint.output.style import HostFocus, Style, host_notes, place, wrapped

_FOLD_ABOVE = 20
_WARNINGS_PER_RULE = 2
_ERRORS_PER_RULE = 3
_EXCERPT_WIDTH = 100
_LEAST_CONTEXT = 20


def concise(findings: Sequence[Finding], style: Style) -> list[str]:
    errors_last = sorted(findings, key=lambda finding: finding.severity == "error")
    return [f"{place(finding)}: {_heading(finding, style)}" for finding in errors_last]


def detailed(
    findings: Sequence[Finding], style: Style, *, may_fold: bool, focus: HostFocus | None = None
) -> Iterator[str]:
    """Errors come last, so that they stay on screen. A long report shows only a few findings of each rule."""
    is_long = len(findings) > _FOLD_ABOVE
    counts: Counter[tuple[Severity, str]] = Counter()
    folded = 0
    for finding in sorted(findings, key=lambda each: each.severity == "error"):
        counts[finding.severity, finding.rule] += 1
        limit = _ERRORS_PER_RULE if finding.severity == "error" else _WARNINGS_PER_RULE
        if is_long and may_fold and counts[finding.severity, finding.rule] > limit:
            folded += 1
        else:
            yield from _block(finding, style, focus)
    if not is_long:
        return
    width = len(f"{max(counts.values()):,}")
    for severity, rule in sorted(counts, key=lambda key: (SEVERITIES.index(key[0]), -counts[key], key[1])):
        yield f"{counts[severity, rule]:>{width},}  {style(severity, severity.ljust(7))}  {rule}"
    yield ""
    if folded:
        advice = "See them with --select RULE or --format concise."
        yield f"{folded:,} more findings of these rules are not shown. {advice}\n"


def _heading(finding: Finding, style: Style) -> str:
    return style(finding.severity, f"{finding.severity}[{finding.rule}]") + style(
        "bold", f": {printable(finding.message)}"
    )


def _block(finding: Finding, style: Style, focus: HostFocus | None) -> Iterator[str]:
    number = str(finding.start.line).rjust(2) if finding.start else "  "
    margin = " " * len(number)
    yield _heading(finding, style)
    yield f"{margin}{style('gutter', '-->')} {place(finding)}"
    if finding.excerpt:
        before, marked, after = _fitted(finding.excerpt)
        bar = style("gutter", "|")
        yield f"{margin} {bar}"
        yield f"{style('gutter', number)} {bar} {printable(before + marked + after)}".rstrip()
        yield f"{margin} {bar} {' ' * _width(before)}{style(finding.severity, '^' * max(_width(marked), 1))}"
    for note in host_notes(finding, focus):
        yield wrapped(note, f"{margin} = ", f"{margin}   ")
    for related in finding.related:
        line = f":{related.start.line}" if related.start else ""
        yield f"{margin} = {printable(related.path)}{line}: {printable(related.message)}"
    if finding.help:
        yield f"{margin} = {style('bold', 'help')}: {printable(finding.help)}{_fix_note(finding)}"
    yield ""


def _fix_note(finding: Finding) -> str:
    if finding.fix is None:
        return ""
    flag = "--fix" if finding.fix.safe else "--fix --unsafe-fixes"
    does = "does this" if finding.fix.title in finding.help else "can fix this"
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
    return printable(before), printable(marked), printable(after)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if combining(each) or each in "\u200d\ufe0f" else 1 + (east_asian_width(each) in "WF") for each in text
    )
