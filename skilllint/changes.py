"""Compares the reports from before and after a change, to find what the change introduced."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.baseline import Baseline
from skilllint.checks.plugins.changes import (
    Rename,
    UnchangedVersion,
    removed_skill,
    renamed_skill,
    unchanged_version,
)
from skilllint.findings import SEVERITIES, Finding, Report, SkillSummary, in_order
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.fs.revision import Difference
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.releases import Version, version_of
from skilllint.project.tree import Tree
from skilllint.resolve.files import findings_about, findings_in_file
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner
from skilllint.stages.rules import violations_of


class State(NamedTuple):
    """What `check` reports for one state of the repository, with that state's own config and baseline."""

    tree: Tree
    report: Report
    settings: Settings

    def fails_on(self, finding: Finding) -> bool:
        return finding.severity == "error" or (finding.severity == "warning" and self.settings.strict)


def find_moves(differences: Sequence[Difference], after: FileSystem) -> dict[str, str]:
    """The new path of each moved file and directory. Git reports only files, so directories are inferred."""
    moves = {}
    for difference in differences:
        if difference.status != "R":
            continue
        old, new = difference.old, difference.new
        moves[old] = new
        while paths.name(old) == paths.name(new):
            old, new = paths.parent(old), paths.parent(new)
            if old in moves or stat_or_none(after, old):
                break
            moves[old] = new
    return moves


class Change:
    def __init__(self, old: State, new: State, differences: Sequence[Difference]) -> None:
        self._old = old
        self._new = new
        self._base = new.tree.base
        self._changed_paths = {path for difference in differences for path in (difference.old, difference.new)}
        self._moves = find_moves(differences, new.tree.source)
        self._successors = self._match_skills()
        for old_path, successor in self._successors.items():
            if successor:
                self._moves[self._absolute(old_path)] = self._absolute(successor.path)

    def report(self) -> Report:
        """For `--since`: the new findings, removed and renamed skills, and plugins that need a new version."""
        findings = [*self._new_findings(), *self._removed_and_renamed_skills(), *self._unchanged_versions()]
        return self._new.report._replace(findings=in_order(findings))

    def hook_report(self, *, keep_fixable: bool) -> Report:
        """For the hook: the new findings, and the older ones in changed skills and files that fail the check."""
        report = self._new.report
        changed_folders = {folder for path in self._changed_paths for folder in (path, *paths.ancestors(path))}
        changed_skills = {skill.path for skill in report.skills if self._absolute(skill.path) in changed_folders}
        new_findings = set(self._new_findings())

        def is_reported(finding: Finding) -> bool:
            if finding in new_findings:
                return True
            if finding.skill not in changed_skills and self._absolute(finding.path) not in self._changed_paths:
                return False
            return self._new.fails_on(finding) or (keep_fixable and finding.fix is not None)

        findings = tuple(filter(is_reported, report.findings))
        affected = changed_skills | {finding.skill for finding in findings}
        skills = tuple(skill for skill in report.skills if skill.path in affected)
        return report._replace(skills=skills, findings=findings)

    def _absolute(self, path: str) -> str:
        return paths.resolve(self._base, path)

    def _match_skills(self) -> dict[str, SkillSummary | None]:
        """Maps the path of each old skill to the skill that it became, or to None if it was removed."""
        current = {skill.path: skill for skill in self._new.report.skills}
        old_paths = {skill.path for skill in self._old.report.skills}
        # Git detects no rename until the new directory is added, so names and descriptions are compared too.
        added = [skill for skill in current.values() if skill.path not in old_paths]
        added_by_identity = {identity: skill for skill in added for identity in _identities(skill)}
        successors = {}
        for skill in self._old.report.skills:
            candidates = [current.get(skill.path)]
            if moved_file := self._moves.get(paths.join(self._absolute(skill.path), paths.SKILL_FILE)):
                candidates.append(current.get(paths.relative(paths.parent(moved_file), self._base)))
            candidates += (added_by_identity.get(identity) for identity in _identities(skill))
            successors[skill.path] = next(filter(None, candidates), None)
        return successors

    def _new_findings(self) -> list[Finding]:
        """A finding also counts as new if it has become more severe, or has begun to fail the check."""
        found = []
        for rank, severity in enumerate(SEVERITIES):
            findings = [finding for finding in self._new.report.findings if finding.severity == severity]
            # What the history says about versions is not caused by this change.
            findings = [finding for finding in findings if finding.rule != unchanged_version.name]
            if not findings:
                continue
            known = [finding for finding in self._old.report.findings if finding.severity in SEVERITIES[: rank + 1]]
            if self._new.fails_on(findings[0]):
                known = [finding for finding in known if self._old.fails_on(finding)]
            baseline = Baseline.of(known, self._base).moved(lambda path: paths.after_moves(path, self._moves))
            found += baseline.new_among(findings, self._base)
        return found

    def _removed_and_renamed_skills(self) -> Iterator[Finding]:
        current_names = {skill.listing_entry.name for skill in self._new.report.skills}
        for old in self._old.report.skills:
            if old.listing_entry.name in current_names:
                continue
            if new := self._successors[old.path]:
                path = new.path
                rename = Rename(old.listing_entry.name, new.listing_entry.name)
                violations = violations_of(renamed_skill, rename)
            elif stat_or_none(self._new.tree.source, paths.join(self._absolute(old.path), paths.SKILL_FILE)):
                continue  # it still exists, but the config now excludes it
            else:
                path = old.path
                violations = violations_of(removed_skill, old.listing_entry.name)
            owner = Owner(self._base, self._base, new.path if new else None)
            yield from findings_about(self._absolute(path), violations, owner, self._new.settings)

    def _unchanged_versions(self) -> Iterator[Finding]:
        old_versions = _plugin_versions(self._old)
        reported = set()
        for plugin, new in _plugin_versions(self._new).items():
            old = old_versions.get(plugin)
            location = (new.manifest.absolute, new.key)
            if old is None or old.value != new.value or location in reported:
                continue
            changed = _first_within(self._changed_paths, {*new.content_paths, *old.content_paths})
            if changed is None:
                continue
            reported.add(location)
            subject = UnchangedVersion(new.manifest, new.key, paths.relative(changed, self._base))
            violations = violations_of(unchanged_version, subject)
            owner = Owner(self._base, paths.parent(new.manifest.absolute))
            yield from findings_in_file(new.manifest, violations, owner, self._new.settings, use_comments=True)


def _identities(skill: SkillSummary) -> list[object]:
    """The values by which a moved skill is recognised."""
    if description := dict(skill.listing_entry.fields).get("description"):
        return [skill.listing_entry.name, description]
    return [skill.listing_entry.name]


def _first_within(files: Collection[str], folders: set[str]) -> str | None:
    return min((path for path in files if not folders.isdisjoint((path, *paths.ancestors(path)))), default=None)


class _PluginId(NamedTuple):
    host: str
    root: str
    entry_name: str


def _plugin_versions(state: State) -> dict[_PluginId, Version]:
    """The version of each plugin that has one, for the hosts that its manifests were written for."""
    versions = {}
    for marketplace in PluginIndex(state.tree, state.settings.profiles).marketplaces:
        for plugin in filter(marketplace.is_for_this_host, marketplace.plugins):
            if version := version_of(plugin):
                versions[_PluginId(marketplace.host, plugin.root, str(plugin.entry_fields.get("name")))] = version
    return versions
