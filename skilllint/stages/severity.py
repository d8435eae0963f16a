"""Lowers a default severity if a skill's location shows that the problem does not matter there."""

import re

from skilllint.base import paths
from skilllint.checks import RULES_BY_SUBJECT
from skilllint.findings import REJECTIONS, Severity
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings
from skilllint.violations import Measure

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


def severity_in(folder: SkillDirectory, evaluated: EvaluatedViolation, settings: Settings) -> Severity | None:
    """For an error or a warning. What the user asked for, with a target or a limit, is never lowered."""
    rule, severity, test = evaluated.rule, evaluated.severity, evaluated.violation.test
    is_own_limit = isinstance(test, Measure) and test.limit in settings.limits
    if settings.targets or is_own_limit:
        return severity
    if settings.is_serving and _is_rejected_by(settings.selected_targets, evaluated):
        return severity
    if rule in _CONTENT_RULES and _is_data_of_outer_skill(folder):
        return "info"
    if rule in _CONTENT_RULES and _is_archived(folder):
        return "info"
    # The outer skill links to such a file, which is one of its steps and not a skill.
    if rule in _NOT_A_SKILL_RULES and folder.locations[0].is_nested and not folder.packaging.targets:
        return "info"
    # A skill at a repository's root is usually cloned, and most of its files are not meant for the model.
    if rule in _PACKAGE_LIMITS and folder.packaging.is_clone:
        return "info"
    packaging = folder.packaging
    if rule in _PACKAGE_LIMITS and _loads_in((*packaging.targets, *packaging.written_for), evaluated):
        return "info"
    # A project's own skill, such as one in `.claude/skills`, only has to work in the hosts that read it there.
    if rule in _SPEC_ONLY_RULES and _loads_in(packaging.written_for, evaluated):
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


def _is_rejected_by(hosts: tuple[str, ...], evaluated: EvaluatedViolation) -> bool:
    return any(host in hosts and verdict in REJECTIONS for host, verdict in evaluated.outcomes)


def _loads_in(hosts: tuple[str, ...], evaluated: EvaluatedViolation) -> bool:
    """Whether the violation affects only other hosts than these."""
    if not (hosts and evaluated.outcomes):
        return False
    return not any(host in hosts and verdict != "unknown" for host, verdict in evaluated.outcomes)
