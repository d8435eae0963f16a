"""Decides what is served: it lints the very bytes that go into the snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_FILES, MAX_SERVED_SKILL_BYTES
from skilllint.base.model import Finding, Json, Report, in_order
from skilllint.base.wording import size
from skilllint.catalog.frontmatter import entry_fault, frontmatter_of
from skilllint.catalog.snapshot import File, Snapshot
from skilllint.catalog.uris import can_be_named, uri_of
from skilllint.checks.serving import unservable_skill
from skilllint.engine.content import check_skills
from skilllint.engine.findings import Stated, make_finding
from skilllint.engine.guard import run_rule
from skilllint.engine.lint import Runner, lint
from skilllint.engine.memo import Memo
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.tree.disk import DISK
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.source import Entry, Source


class Publication(NamedTuple):
    snapshot: Snapshot
    report: Report
    places: Mapping[str, str]  # each served skill's place in the catalog, by its path in the report
    withheld: Mapping[str, str]  # why a file of a served skill is not served, by its path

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


class Publisher:
    """Reads again only the skills that have changed since its last publication."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._memo = Memo()
        self._read: dict[str, _Read] = {}

    def publish(self, project: Project, source: Source = DISK, run: Runner = check_skills) -> Publication:
        if project.settings != self._settings:
            self._settings, self._memo = project.settings, Memo()
        self._memo.begin()
        tree = project.read_what_exists(source)
        report = lint(
            tree, project.settings, memo=self._memo, run=lambda stale, settings: run(self._frozen(stale), settings)
        )
        self._read = {folder.path: self._read[folder.path] for folder in tree.skills}
        self._memo.keep_only(self._read)
        return _Selection(tree, report, self._read).publication()

    def read_paths(self) -> set[str]:
        return self._memo.read_paths()

    def _frozen(self, folders: Sequence[SkillFolder]) -> list[SkillFolder]:
        """The skills with their bytes in memory, which are kept for the snapshot."""
        frozen = []
        for folder in folders:
            contents = {} if _is_too_large(folder) else folder.read_files()
            files = {p: File.of(data, is_executable=bool(folder.entries[p].executable)) for p, data in contents.items()}
            self._read[folder.path] = _Read(files, frontmatter_of(contents.get(paths.SKILL_FILE, b"")))
            frozen.append(folder.with_contents(contents))
        return frozen


def _is_too_large(folder: SkillFolder) -> bool:
    sizes = [entry.size for entry in folder.entries.values() if entry.kind == "file"]
    return len(sizes) > MAX_FILES or sum(sizes) > MAX_SERVED_SKILL_BYTES


def _why_withheld(path: str, entry: Entry) -> str | None:
    if "/." in f"/{path}":
        return "a dotfile"
    if "/__pycache__/" in f"/{path}":
        return "Python's cache"
    if entry.kind != "file":
        return "a symlink" if entry.kind == "link" else "not a file that can be read"
    return None if can_be_named(path) else "its name cannot stand in a URI"


class _Selection:
    def __init__(self, tree: Tree, report: Report, read: Mapping[str, _Read]) -> None:
        self._skills = {folder.path: folder for folder in tree.skills}
        self._report = report
        self._read = read
        self._frontmatters: dict[str, Json] = {}
        self._files: dict[str, File] = {}
        self._withheld: dict[str, str] = {}
        self._origins: dict[str, str] = {}  # the folder on disk behind each served skill, and each prefix above one

    def publication(self) -> Publication:
        faulty = {finding.skill for finding in self._report.findings if finding.severity == "error"}
        findings, places = list(self._report.findings), {}
        for folder in self._skills.values():
            place, shown = self._place(folder), folder.shown
            obstacle = None if shown in faulty else self._obstacle(folder, place)
            facts = run_rule(unservable_skill, [obstacle] if obstacle else [])
            findings += (make_finding(Stated.for_no_host(rule, fact), "error", shown, shown) for _, rule, fact in facts)
            if shown not in faulty and not obstacle:
                places[shown] = place
                self._add(folder, place)
            elif (outer := self._outer(folder.path)) and outer.shown in places:
                self._withheld[shown] = "a nested skill that is left out"
        report = self._report._replace(findings=in_order(findings))
        return Publication(Snapshot(self._frontmatters, self._files), report, places, self._withheld)

    def _outer(self, path: str) -> SkillFolder | None:
        return next((self._skills[above] for above in paths.ancestors(path) if above in self._skills), None)

    def _place(self, folder: SkillFolder) -> str:
        outer = self._outer(folder.path)
        if folder.path == folder.top and isinstance(
            name := (self._read[folder.path].frontmatter or {}).get("name"), str
        ):
            return name  # a clone's folder may have any name
        if outer is None or outer.path == folder.places[0].catalog:
            return folder.places[0].in_catalog
        return paths.join(self._place(outer), paths.relative(folder.path, outer.path))

    def _obstacle(self, folder: SkillFolder, place: str) -> str | None:
        if _is_too_large(folder):
            return f"it has more than {MAX_FILES:,} files or {size(MAX_SERVED_SKILL_BYTES)}"
        if why := _why_withheld(paths.join(place, folder.main), folder.entries[folder.main]):
            return "it lies in a dot folder" if why == "a dotfile" else f"{folder.main} is withheld: {why}"
        for step, origin in _steps(place, folder.path):
            is_a_skills_own = step == place or step in self._frontmatters
            if is_a_skills_own and self._origins.get(step, origin) != origin:
                return f"{paths.relative(self._origins[step], folder.base)} has the URI {uri_of(step)} already"
        return entry_fault(self._read[folder.path].frontmatter, paths.name(place))

    def _add(self, folder: SkillFolder, place: str) -> None:
        files, frontmatter = self._read[folder.path]
        self._frontmatters[place] = frontmatter or {}
        self._origins.update(_steps(place, folder.path))
        self._withheld |= {paths.join(folder.shown, path): "ignored" for path in sorted(folder.ignored)}
        for path, entry in folder.entries.items():
            # A nested skill brings its own files, so that both manifests name the same bytes.
            if entry.kind == "folder" or ("/" in path and self._outer(paths.join(folder.path, path)) is not folder):
                continue
            if why := _why_withheld(path, entry if path in files or entry.kind == "link" else Entry("unreadable")):
                self._withheld[paths.join(folder.shown, path)] = why
            else:
                self._files[paths.join(place, path)] = files[path]


def _steps(place: str, folder: str) -> Iterator[tuple[str, str]]:
    """A place and those above it, each with its folder on disk."""
    return zip((place, *paths.ancestors(place)), (folder, *paths.ancestors(folder)), strict=False)
