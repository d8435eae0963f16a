"""Decides what is served: it lints the very bytes that go into the snapshot."""

from collections.abc import Mapping, Sequence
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

_UNNAMEABLE = "its name cannot stand in a URI"


class Publication(NamedTuple):
    snapshot: Snapshot
    report: Report
    places: Mapping[str, str]  # each served skill's place in the catalog, by its path in the report
    withheld: Mapping[str, str]  # why a file of a served skill is not served, by its path
    needed: Mapping[str, str] = {}  # those of them that a SKILL.md refers to, each with its skill
    unserved: Mapping[str, str] = {}  # the masked SKILL.md of each skill that is left out
    problem: str | None = None  # with the config; earlier settings hold meanwhile

    def omitted(self) -> dict[str, list[Finding]]:
        """The skills that are left out, with their errors."""
        errors: dict[str, list[Finding]] = {s.path: [] for s in self.report.skills if s.path not in self.places}
        for finding in self.report.findings:
            if finding.severity == "error" and finding.skill in errors:
                errors[finding.skill].append(finding)
        return errors


class _Read(NamedTuple):
    files: dict[str, File]
    frontmatter: Json | None
    withheld: Mapping[str, Withheld]


class Publisher:
    """Reads again only the skills that have changed since its last publication."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._cache = Cache()
        self._read: dict[str, _Read] = {}
        self._reads: Reads = {}

    def publish(self, project: Project, source: FileSystem = DISK, run: SkillChecker = check_skills) -> Publication:
        if project.settings != self._settings:
            self._settings, self._cache = project.settings, Cache()
        tree = project.read_what_exists(source)
        report = lint(
            tree, project.settings, cache=self._cache, run=lambda stale, settings: run(self._frozen(stale), settings)
        )
        self._read = {folder.path: self._read[folder.path] for folder in tree.skills}
        self._reads = tree.source.reads
        return _Selection(tree, report, self._read).publication()

    def reads(self) -> list[Reads]:
        return [self._reads]

    def _frozen(self, folders: Sequence[SkillDirectory]) -> list[SkillDirectory]:
        """The skills with their bytes in memory, which are kept for the snapshot."""
        frozen = []
        for folder in folders:
            contents = {} if is_too_large(folder) else folder.read_files()
            files = {p: File.of(data, is_executable=bool(folder.entries[p].executable)) for p, data in contents.items()}
            frozen.append(folder.with_contents(contents))
            frontmatter = frontmatter_of(contents.get(paths.SKILL_FILE, b""))
            self._read[folder.path] = _Read(files, frontmatter, withheld_files(frozen[-1]) if contents else {})
        return frozen


class _Selection:
    def __init__(self, tree: Tree, report: Report, read: Mapping[str, _Read]) -> None:
        self._skills = tree.skills
        self._places = ServedPaths(tree)
        self._report = report
        self._read = read
        self._frontmatters: dict[str, Json] = {}
        self._files: dict[str, File] = {}
        self._withheld: dict[str, str] = {}
        self._needed: dict[str, str] = {}

    def publication(self) -> Publication:
        faulty = {finding.skill for finding in self._report.findings if finding.severity == "error"}
        findings, places = list(self._report.findings), {}
        for folder in self._skills:
            frontmatter, shown = self._read[folder.path].frontmatter, folder.display_path
            place = self._places.of(folder, name if isinstance(name := (frontmatter or {}).get("name"), str) else None)
            obstacle = None if shown in faulty else self._obstacle(folder, place)
            findings += unservable(folder, obstacle) if obstacle else ()
            if shown not in faulty and not obstacle:
                places[shown] = place
                self._add(folder, place)
            elif (outer := self._places.outer(folder.path)) and outer.display_path in places:
                self._withheld[shown] = "a nested skill that is left out"
        report = self._report._replace(findings=in_order(findings))
        mains = {
            each.display_path: self._read[each.path].files.get(each.main)
            for each in self._skills
            if each.display_path not in places
        }
        unserved = {path: mask(main.data.decode("utf-8", "replace")) for path, main in mains.items() if main}
        snapshot = Snapshot(self._frontmatters, self._files)
        return Publication(snapshot, report, places, self._withheld, self._needed, unserved)

    def _obstacle(self, folder: SkillDirectory, place: str) -> str | None:
        if not can_be_named(place):
            return _UNNAMEABLE
        return self._places.obstacle(folder, place) or entry_fault(
            self._read[folder.path].frontmatter, paths.name(place)
        )

    def _add(self, folder: SkillDirectory, place: str) -> None:
        files, frontmatter, withheld = self._read[folder.path]
        self._frontmatters[place] = frontmatter or {}
        self._places.take(folder, place)
        self._withheld |= {paths.join(folder.display_path, path): "ignored" for path in sorted(folder.ignored)}
        for path, entry in folder.entries.items():
            # A nested skill brings its own files, so that both manifests name the same bytes.
            if entry.kind == "folder" or (
                "/" in path and self._places.outer(paths.join(folder.path, path)) is not folder
            ):
                continue
            if path in files and path not in withheld and can_be_named(path):
                self._files[paths.join(place, path)] = files[path]
                continue
            why = _UNNAMEABLE if path in files else "not a file that can be read"
            is_named = paths.name(path).encode("utf-8", "replace") in files[folder.main].data
            why, is_needed = withheld.get(path, (why, is_named))
            self._withheld[paths.join(folder.display_path, path)] = why
            if is_needed:
                self._needed[paths.join(folder.display_path, path)] = folder.display_path
