"""Prints what each host sees and misses, as text or JSON."""

from collections.abc import Callable, Iterator, Sequence

from skilllint.base.wording import plural, printable
from skilllint.checks import RULES
from skilllint.doctor.diagnosis import Diagnosis, MissedSkill
from skilllint.findings import Finding, Json
from skilllint.output.compat import DOCUMENTED_ONLY, label
from skilllint.output.json_format import FORMAT_VERSION, finding_json
from skilllint.output.listing import costliest_words, is_over, listing_json, listing_words
from skilllint.output.style import Style, wrapped

NO_HOST_FOUND = "no agent was found on this machine"
_MAX_NAMES = 6
_NAMES_INDENT = " " * 17
DisplayPath = Callable[[str], str]


def doctor_json(diagnoses: Sequence[Diagnosis]) -> Json:
    return {
        "version": FORMAT_VERSION,
        "hosts": {diagnosis.host.name: _host_json(diagnosis) for diagnosis in diagnoses},
        "findings": [finding_json(finding) for diagnosis in diagnoses for finding in diagnosis.findings],
    }


def _host_json(diagnosis: Diagnosis) -> Json:
    return {
        "sees": [{"path": skill.path, "name": skill.name, "scope": skill.scope} for skill in diagnosis.sees],
        "misses": [
            {"path": miss.path, "name": miss.name, "rule": miss.rule, "message": miss.message, "help": miss.help}
            for miss in diagnosis.misses
        ],
        "listing": listing_json(diagnosis.host, diagnosis.listing),
    }


def doctor_text(diagnoses: Sequence[Diagnosis], display: DisplayPath, style: Style, *, verbose: bool) -> Iterator[str]:
    for diagnosis in diagnoses:
        yield f"{style('bold', printable(label(diagnosis.host)))} sees {plural(len(diagnosis.sees), 'skill')}"
        yield from _seen_folders(diagnosis, display, verbose=verbose)
        yield from _findings(diagnosis, display, style)
        for misses in _grouped_by_cause(diagnosis.misses):
            yield from _miss(misses[0], _names(misses, display, verbose=verbose), style)
        yield ""
    yield from _footnote(diagnoses, style)
    failures = {miss.path for diagnosis in diagnoses for miss in diagnosis.misses if miss.is_failure}
    if failures:
        yield style("error", f"{plural(len(failures), 'skill')} in an agent's own folders failed to load.")
    yield "Ask about one skill with: skilllint doctor NAME"


def one_skill_text(diagnoses: Sequence[Diagnosis], display: DisplayPath, style: Style) -> Iterator[str]:
    for diagnosis in diagnoses:
        answer = style("loads", "sees it") if diagnosis.sees else style("refused", "does not see it")
        yield f"{style('bold', printable(label(diagnosis.host)))} {answer}"
        for skill in diagnosis.sees:
            yield printable(f"  {display(skill.path)} ({skill.scope})")
            if skill.doubt:
                yield wrapped(printable(f"it may not load: {skill.doubt}"), "    ", "    ")
        yield from _findings(diagnosis, display, style)
        for miss in diagnosis.misses:
            yield from _miss(miss, display(miss.path), style)
    yield from _footnote(diagnoses, style)


def _seen_folders(diagnosis: Diagnosis, display: DisplayPath, *, verbose: bool) -> Iterator[str]:
    names_by_folder: dict[tuple[str, str], list[str]] = {}
    for skill in diagnosis.sees:
        names_by_folder.setdefault((skill.scope, skill.folder), []).append(skill.name)
    for (scope, folder), names in names_by_folder.items():
        yield f"  {len(names):>4,}  {scope:<7}  {printable(display(folder))}"
        if verbose:
            yield wrapped(printable(", ".join(names)), _NAMES_INDENT, _NAMES_INDENT)
    if diagnosis.sees:
        yield wrapped(f"listing: {listing_words(diagnosis.host, diagnosis.listing)}", "  ", "    ")
    if is_over(diagnosis.listing):
        yield wrapped(printable(f"costliest: {costliest_words(diagnosis.listing)}"), "  ", "    ")


def _grouped_by_cause(misses: Sequence[MissedSkill]) -> list[list[MissedSkill]]:
    """Failures come first."""
    groups: dict[tuple[str, str, str], list[MissedSkill]] = {}
    for miss in sorted(misses, key=lambda miss: not miss.is_failure):
        groups.setdefault((miss.rule, miss.message, miss.help), []).append(miss)
    return list(groups.values())


def _names(misses: Sequence[MissedSkill], display: DisplayPath, *, verbose: bool) -> str:
    names = []
    for miss in misses:
        needs_path = miss.is_failure or miss.rule == "shadowed-skill"
        names.append(display(miss.path) if needs_path else miss.name)
    if verbose or misses[0].is_failure or len(names) <= _MAX_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[:_MAX_NAMES])} and {len(names) - _MAX_NAMES:,} more"


def _miss(miss: MissedSkill, subject: str, style: Style) -> Iterator[str]:
    if miss.is_failure:
        severity = "error"
    elif RULES[miss.rule].level == "warning":
        severity = "warning"
    else:
        severity = "info"
    return _problem(miss, severity, subject, style)


def _findings(diagnosis: Diagnosis, display: DisplayPath, style: Style) -> Iterator[str]:
    for finding in diagnosis.findings:
        yield from _problem(finding, finding.severity, display(finding.path), style)


def _problem(problem: MissedSkill | Finding, severity: str, subject: str, style: Style) -> Iterator[str]:
    heading = wrapped(printable(f"{problem.rule}: {subject}"), "  ", "    ")
    yield heading.replace(problem.rule, style(severity, problem.rule), 1)
    yield wrapped(printable(problem.message), "    ", "    ")
    yield wrapped(printable(f"fix: {problem.help}"), "    ", "      ")


def _footnote(diagnoses: Sequence[Diagnosis], style: Style) -> Iterator[str]:
    if any(diagnosis.host.is_documented_only for diagnosis in diagnoses):
        yield style("dim", DOCUMENTED_ONLY)
