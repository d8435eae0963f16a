"""Decides what is served, by linting the same bytes that go into the snapshot."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.secrets import mask
from skilllint.cache import Cache
from skilllint.findings import Finding, Json, Report, in_order
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.recording import Reads
from skilllint.linter import lint
from skilllint.preview.catalog.frontmatter import entry_fault, frontmatter_of
from skilllint.preview.catalog.snapshot import File, Snapshot
from skilllint.preview.catalog.uris import can_be_named
from skilllint.project.packing import Withheld, withheld_files
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.runner import Project
from skilllint.settings import Settings
from skilllint.stages.serving import ServedPaths, is_too_large, unservable
from skilllint.stages.skills import SkillChecker, check_skills

_INVALID_IN_URI = "its name cannot be used in a URI"


class Publication(NamedTuple):
    snapshot: Snapshot
    report: Report
    places: Mapping[str, str]  # each served skill's path in the catalog, by its path in the report
    withheld: Mapping[str, str]  # why a file of a served skill is not served, by its path
    needed: Mapping[str, str] = {}  # the withheld files that a SKILL.md refers to, each with its skill
    unserved: Mapping[str, str] = {}  # the masked SKILL.md of each skill that is left out
    problem: str | None = None  # an error in the config; the previous settings stay in use

    def omitted(self) -> dict[str, list[Finding]]:
        """The skills that are left out, with their errors."""
        errors: dict[str, list[Finding]] = {s.path: [] for s in self.report.skills if s.path not in self.places}
        for finding in self.report.findings:
            if finding.severity == "error" and finding.skill in errors:
                errors[finding.skill].append(finding)
        return errors


class _LoadedSkill(NamedTuple):
    files: dict[str, File]
    frontmatter: Json | None
    withheld: Mapping[str, Withheld]


class Publisher:
    """Rereads only the skills that have changed since the last publication."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._cache = Cache()
        self._loaded: dict[str, _LoadedSkill] = {}
        self._reads: Reads = {}

    def publish(self, project: Project, source: FileSystem = DISK, run: SkillChecker = check_skills) -> Publication:
        settings = replace(project.settings, is_serving=True)
        if settings != self._settings:
            self._settings, self._cache = settings, Cache()
        tree = project.read_what_exists(source)
        report = lint(
            tree,
            self._settings,
            cache=self._cache,
            run=lambda stale, settings: run(list(map(self._load, stale)), settings),
        )
        self._loaded = {skill.path: self._loaded[skill.path] for skill in tree.skills}
        self._reads = tree.source.reads
        return _PublicationBuilder(tree, report, self._loaded).build()

    def reads(self) -> list[Reads]:
        return [self._reads]

    def _load(self, skill: SkillDirectory) -> SkillDirectory:
        """Reads a skill into memory, so that the linter and the snapshot get the same bytes."""
        contents = {} if is_too_large(skill) else skill.read_files()
        in_memory = skill.with_contents(contents)
        files = {}
        for path, data in contents.items():
            files[path] = File.of(data, is_executable=bool(skill.entries[path].executable))
        frontmatter = frontmatter_of(contents.get(paths.SKILL_FILE, b""))
        self._loaded[skill.path] = _LoadedSkill(files, frontmatter, withheld_files(in_memory) if contents else {})
        return in_memory


class _PublicationBuilder:
    def __init__(self, tree: Tree, report: Report, loaded: Mapping[str, _LoadedSkill]) -> None:
        self._skills = tree.skills
        self._served_paths = ServedPaths(tree)
        self._report = report
        self._loaded = loaded
        self._frontmatters: dict[str, Json] = {}
        self._files: dict[str, File] = {}
        self._places: dict[str, str] = {}
        self._withheld: dict[str, str] = {}
        self._needed: dict[str, str] = {}
        self._unserved: dict[str, str] = {}

    def build(self) -> Publication:
        findings = list(self._report.findings)
        with_errors = {finding.skill for finding in findings if finding.severity == "error"}
        for skill in self._skills:
            name = (self._loaded[skill.path].frontmatter or {}).get("name")
            served_path = self._served_paths.of(skill, name if isinstance(name, str) else None)
            if skill.display_path in with_errors:
                self._leave_out(skill)
            elif obstacle := self._obstacle(skill, served_path):
                findings += unservable(skill, obstacle)
                self._leave_out(skill)
            else:
                self._add(skill, served_path)
        snapshot = Snapshot(self._frontmatters, self._files)
        report = self._report._replace(findings=in_order(findings))
        return Publication(snapshot, report, self._places, self._withheld, self._needed, self._unserved)

    def _obstacle(self, skill: SkillDirectory, served_path: str) -> str | None:
        if not can_be_named(served_path):
            return _INVALID_IN_URI
        if obstacle := self._served_paths.obstacle(skill, served_path):
            return obstacle
        return entry_fault(self._loaded[skill.path].frontmatter, paths.name(served_path))

    def _leave_out(self, skill: SkillDirectory) -> None:
        outer = self._served_paths.outer(skill.path)
        if outer and outer.display_path in self._places:
            self._withheld[skill.display_path] = "a nested skill that is left out"
        if main := self._loaded[skill.path].files.get(skill.main):
            self._unserved[skill.display_path] = mask(main.data.decode("utf-8", "replace"))

    def _add(self, skill: SkillDirectory, served_path: str) -> None:
        loaded = self._loaded[skill.path]
        self._places[skill.display_path] = served_path
        self._frontmatters[served_path] = loaded.frontmatter or {}
        self._served_paths.take(skill, served_path)
        self._withheld |= {paths.join(skill.display_path, path): "ignored" for path in sorted(skill.ignored)}
        for path, entry in skill.entries.items():
            if entry.kind == "folder":
                continue
            # A nested skill adds its own files, so that both manifests list the same bytes.
            if "/" in path and self._served_paths.outer(paths.join(skill.path, path)) is not skill:
                continue
            if path in loaded.files and path not in loaded.withheld and can_be_named(path):
                self._files[paths.join(served_path, path)] = loaded.files[path]
            else:
                self._withhold(skill, path)

    def _withhold(self, skill: SkillDirectory, path: str) -> None:
        loaded = self._loaded[skill.path]
        if path in loaded.withheld:
            reason, is_needed = loaded.withheld[path]
        else:
            reason = _INVALID_IN_URI if path in loaded.files else "not a file that can be read"
            is_needed = paths.name(path).encode("utf-8", "replace") in loaded.files[skill.main].data
        self._withheld[paths.join(skill.display_path, path)] = reason
        if is_needed:
            self._needed[paths.join(skill.display_path, path)] = skill.display_path
