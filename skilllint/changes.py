"""Compares two states of a repository."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.baseline import Baseline
from skilllint.checks.plugins.changes import removed_skill, renamed_skill, unchanged_version
from skilllint.engine.findings import Sheet, Stated, make_finding
from skilllint.engine.guard import run_rule
from skilllint.engine.settings import Settings
from skilllint.findings import SEVERITIES, Finding, KeyPath, Report, SkillSummary, in_order
from skilllint.fs.revision import Difference
from skilllint.parse.source_file import SourceFile
from skilllint.project.routes import Routes
from skilllint.project.tree import Tree

# What hosts load from a plugin besides its skills. A changed README is no reason for a release.
_PLUGIN_PARTS = ("commands", "agents", "hooks", "scripts", "bin", ".mcp.json", ".lsp.json")


class State(NamedTuple):
    tree: Tree
    report: Report  # before any baseline


class Change:
    def __init__(self, old: State, new: State, differences: Sequence[Difference], settings: Settings) -> None:
        self._old, self._new, self._settings = old, new, settings
        self._base = new.tree.base
        self._touched = {path for each in differences for path in (each.old, each.new)}
        self._moves = {each.old: each.new for each in differences if each.status == "R"}
        self._successors = self._match_skills()
        self._moves |= {self._absolute(old): self._absolute(new.path) for old, new in self._successors.items() if new}

    def _absolute(self, shown: str) -> str:
        return paths.resolve(self._base, shown)

    def _match_skills(self) -> dict[str, SkillSummary | None]:
        """Each old skill with what became of it. Git sees no move until the new folder is added."""
        now = {skill.path: skill for skill in self._new.report.skills}
        before = {skill.path for skill in self._old.report.skills}
        added = [skill for path, skill in now.items() if path not in before]
        by_sign = {sign: skill for skill in added for sign in _signs(skill)}
        found = {}
        for skill in self._old.report.skills:
            main = self._moves.get(paths.join(self._absolute(skill.path), paths.SKILL_FILE), "")
            moved = now.get(paths.relative(paths.parent(main), self._base)) if main else None
            alike = (by_sign[sign] for sign in _signs(skill) if sign in by_sign)
            found[skill.path] = now.get(skill.path) or moved or next(alike, None)
        return found

    def new_findings(self) -> list[Finding]:
        """One that has become graver counts as new."""
        found = []
        for rank, severity in enumerate(SEVERITIES):
            known = Baseline.of(
                (f for f in self._old.report.findings if f.severity in SEVERITIES[: rank + 1]), self._base
            )
            alike = (each for each in self._new.report.findings if each.severity == severity)
            found += known.moved(lambda path: paths.after_moves(path, self._moves)).new_among(alike, self._base)
        return found

    def of_touched_skills(self) -> Report:
        """All about the skills and files that were touched, and what is new about the others."""
        report, around = self._new.report, {each for path in self._touched for each in (path, *paths.ancestors(path))}
        new = set(self.new_findings())
        skills = {each.path for each in report.skills if self._absolute(each.path) in around}
        kept = [f for f in report.findings if f in new or f.skill in skills or self._absolute(f.path) in self._touched]
        skills |= {each.skill for each in kept if each.skill}
        return report._replace(
            skills=tuple(each for each in report.skills if each.path in skills), findings=tuple(kept)
        )

    def brought(self) -> Report:
        findings = [*self.new_findings(), *self._about_skills(), *self._about_versions()]
        return self._new.report._replace(findings=in_order(findings))

    def _about_skills(self) -> Iterator[Finding]:
        names = {skill.offered.name for skill in self._new.report.skills}
        for old in (each for each in self._old.report.skills if each.offered.name not in names):
            new = self._successors[old.path]
            facts = (
                run_rule(renamed_skill, [(old.offered.name, new.offered.name)])
                if new
                else run_rule(removed_skill, [old.offered.name])
            )
            for _, rule, fact in facts:
                stated, path = Stated.for_no_host(rule, fact), (new or old).path
                if severity := stated.final_severity(self._settings, self._absolute(path)):
                    yield make_finding(stated, severity, path, new.path if new else None)

    def _about_versions(self) -> Iterator[Finding]:
        before, said = _versions(self._old.tree, self._settings), set()
        for key, (manifest, place, parts) in _versions(self._new.tree, self._settings).items():
            old = before.get(key)
            is_same = old and old.manifest.json.get(*old.place) == manifest.json.get(*place)
            changed = _first_within(self._touched, {*parts, *(old.parts if old else ())}) if is_same else None
            if changed and (manifest.absolute, place) not in said:
                said.add((manifest.absolute, place))
                facts = run_rule(unchanged_version, [(manifest, place, paths.relative(changed, self._base))])
                sheet = Sheet(manifest, self._settings, self._base, paths.parent(manifest.absolute), None)
                yield from sheet.findings(Stated.for_no_host(rule, fact) for _, rule, fact in facts)


def _signs(skill: SkillSummary) -> list[object]:
    return [skill.offered.name, *filter(None, [dict(skill.offered.fields).get("description")])]


def _first_within(changed: Collection[str], folders: Collection[str]) -> str | None:
    return min(
        (path for path in changed if any(each in folders for each in (path, *paths.ancestors(path)))), default=None
    )


class _Version(NamedTuple):
    manifest: SourceFile
    place: KeyPath
    parts: list[str]


def _versions(tree: Tree, settings: Settings) -> Mapping[object, _Version]:
    """Of each plugin that states one, for the hosts that its manifests were written for."""
    found: dict[object, _Version] = {}
    for offer in Routes(tree, settings.profiles).offers:
        for plugin in filter(offer.owns, offer.plugins):
            parts = [*plugin.folders, *(each.target for each in plugin.paths)]
            parts += (paths.join(plugin.root, name) for name in _PLUGIN_PARTS)
            stated = (
                (plugin.manifest, ("version",)),
                (plugin.marketplace if plugin.entry else None, (*plugin.entry, "version")),
            )
            for manifest, place in reversed(stated):
                if manifest and isinstance(manifest.json.get(*place), str):
                    found[offer.host, plugin.root, str(plugin.entry_fields.get("name"))] = _Version(
                        manifest, place, parts
                    )
    return found
