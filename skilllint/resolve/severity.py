"""Lowers a default severity if a skill's location or its repository's conventions show that it does not matter."""

import re
from collections.abc import Container, Iterable, Iterator

from skilllint.base import paths
from skilllint.checks import RULES_BY_SUBJECT
from skilllint.findings import REJECTIONS, Finding, Fix, Severity
from skilllint.project.practices import CUSTOM_KEYS
from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings
from skilllint.stages.candidates import Candidate, FileResult
from skilllint.stages.conventions import Convention, possible_convention

# The specification's requirements for the name and the description, which many agents do not enforce.
_SPEC_ONLY_RULES = ("name-mismatch", "invalid-name", "missing-field", "description-too-long", "compatibility-too-long")
_NOT_A_SKILL_RULES = ("missing-frontmatter", "skill-file-case")
_PACKAGE_LIMITS = ("skill-too-large", "too-many-files")
_CONTENT_RULES = frozenset(
    rule.name
    for subject in ("The SKILL.md file", "YAML", "Fields", "Body", "References")
    for rule in RULES_BY_SUBJECT[subject]
)
_COPIED_SKILL = re.compile(r"(?i)/(?:assets|upstream|vendor(?:ed)?)(?:/|$)|template")


def for_location(file: FileResult, folder: SkillDirectory, settings: Settings) -> FileResult:
    """The candidates of one of the skill's files, with the default severities that apply where the skill is."""
    candidates = []
    for candidate in file.candidates:
        severity = _severity_in(folder, candidate, settings)
        candidates.append(candidate if severity == candidate.severity else candidate._replace(severity=severity))
    return FileResult(tuple(candidates), file.comments)


def _severity_in(folder: SkillDirectory, candidate: Candidate, settings: Settings) -> Severity | None:
    finding, severity, packaging = candidate.finding, candidate.severity, folder.packaging
    rule = finding.rule
    if severity not in ("error", "warning"):
        return severity
    # What the user asked for, with a target or a limit, is never lowered.
    if settings.targets or candidate.limit in settings.limits:
        return severity
    if settings.is_serving and _is_rejected_by(settings.selected_targets, finding):
        return severity
    if rule in _CONTENT_RULES and _is_data_of_outer_skill(folder):
        return "info"
    if rule in _CONTENT_RULES and _is_archived(folder):
        return "info"
    # The outer skill links to such a file, which is one of its steps and not a skill.
    if rule in _NOT_A_SKILL_RULES and folder.locations[0].is_nested and not packaging.targets:
        return "info"
    # A skill at a repository's root is usually cloned, and most of its files are not meant for the model.
    if rule in _PACKAGE_LIMITS and packaging.is_clone:
        return "info"
    if rule in _PACKAGE_LIMITS and _loads_in((*packaging.targets, *packaging.written_for), finding):
        return "info"
    # A project's own skill, such as one in `.claude/skills`, only has to work in the hosts that read it there.
    if rule in _SPEC_ONLY_RULES and _loads_in(packaging.written_for, finding):
        return "warning"
    return severity


def _is_data_of_outer_skill(folder: SkillDirectory) -> bool:
    """Whether this is a template, an example or a vendored copy inside another skill."""
    location = folder.locations[0]
    if location.outer in (None, folder.repository) or folder.packaging.targets:
        return False
    if location.is_nested:
        inside = location.in_catalog.partition("/")[2]
    else:
        # The example has a catalog of its own, and a name in that catalog says nothing.
        inside = paths.below(location.catalog, location.outer or "") or ""
    return bool(_COPIED_SKILL.search(f"/{inside}")) or paths.is_sample(inside)


def _is_archived(folder: SkillDirectory) -> bool:
    """Whether the skill is in a folder such as `skills/archived`, and no plugin ships it."""
    categories = folder.locations[0].in_catalog.split("/")[:-1]
    return not folder.packaging.targets and any(map(paths.is_archive, categories))


def _is_rejected_by(hosts: tuple[str, ...], finding: Finding) -> bool:
    return any(host in hosts and verdict in REJECTIONS for host, verdict in finding.outcomes)


def _loads_in(hosts: tuple[str, ...], finding: Finding) -> bool:
    """Whether the violation affects only other hosts than these."""
    if not (hosts and finding.outcomes):
        return False
    return not any(host in hosts and verdict != "unknown" for host, verdict in finding.outcomes)


def with_conventions(
    findings: Iterable[Finding],
    skills: Iterable[SkillDirectory],
    conventions: Container[Convention],
    settings: Settings,
) -> Iterator[Finding]:
    """Turns the warnings about a convention into hints. A custom key gets one hint for the whole repository."""
    folders = {folder.display_path: folder for folder in skills}
    reported_keys = set()
    for finding in findings:
        folder = folders.get(finding.skill or "")
        convention = possible_convention(finding, folder, settings) if folder else None
        if convention is None:
            yield finding
        elif convention.rule != CUSTOM_KEYS:
            yield finding._replace(severity="info") if convention in conventions else finding
        elif convention not in conventions:
            # Offered only here, because the setting does not help with a host that rejects the key.
            yield finding._replace(help=f"{finding.help}, or add it to known-keys in skilllint.toml")
        elif finding.excerpt and (convention, key := finding.excerpt.marked.strip("\"'")) not in reported_keys:
            reported_keys.add((convention, key))
            fix = Fix("add it to known-keys", (), safe=True, adds_known_key=key)
            yield finding._replace(severity="info", help=fix.title, fix=fix)
