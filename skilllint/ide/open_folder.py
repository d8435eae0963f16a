"""One folder of an editor's workspace, with its findings."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import unknown
from skilllint.cache import Cache
from skilllint.config import CONFIG_FILES, load_settings
from skilllint.findings import Finding, Report, SkillSummary
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem, stat_or_none
from skilllint.fs.ignore import GITIGNORE
from skilllint.fs.recording import Recording
from skilllint.ide.advice import for_editor
from skilllint.ide.scan import Scan, findings_by_file
from skilllint.project.discovery import CATALOG_NAME, SKIPPED, enclosing_skill
from skilllint.project.manifests import manifest_root
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.runner import Project
from skilllint.settings import ALL, Settings

_PLUGIN_PARTS = frozenset(
    {"commands", "agents", "hooks", "monitors", "hooks.json", ".mcp.json", "mcp.json", ".lsp.json"}
)


class OpenFolder:
    """After a keystroke, `lint()` runs on the edited skill. After a pause, it runs on the whole folder, in a thread."""

    def __init__(self, path: str, targets: Sequence[str], *, is_in_workspace: bool = True) -> None:
        self.path = path
        self.is_in_workspace = is_in_workspace  # False for a skill whose file was opened on its own
        self.project = Project(path, (path,), Settings(root=path))
        self.config_error: str | None = None  # the defaults are used until it is fixed
        self.warnings: list[str] = []  # about the config, the baseline and the targets
        self.needs_scan = False
        self.last_scan = Scan(Tree(Recording(DISK), path, (path,), ()), Report((), ()))
        self._cache = Cache()
        # What has been checked since the last scan.
        self._newer_findings: dict[str, list[Finding]] = {}  # by absolute path
        self._newer_skills: dict[str, SkillSummary] = {}
        self._edited_during_scan: set[str] = set()
        self.configure(targets)

    def configure(self, targets: Sequence[str]) -> None:
        """Reads the config, and applies the editor's targets to it. An error in one does not discard the other."""
        previous = self.project.settings
        self.config_error = None
        self.warnings = []
        try:
            settings = load_settings(self.path)
        except UsageError as error:
            settings = Settings(root=self.path)
            self.config_error = for_editor(str(error))
            self.warnings.append(f"skilllint is using its defaults: {self.config_error}")
        settings = replace(settings, targets=self._known_targets(targets, settings) or settings.targets)
        try:
            project = Project.open(self.path, (), settings)
        except UsageError as error:
            project = Project.open(self.path, (), replace(settings, baseline=None))._replace(settings=settings)
            self.warnings.append(f"skilllint is showing all findings: {error}")
        # Configured paths may be next to this folder, or above it.
        roots = (self.path if paths.below(self.path, each) else each for each in project.roots)
        inside = tuple(dict.fromkeys(each for each in roots if paths.below(each, self.path) is not None))
        self.project = project._replace(roots=inside or (self.path,))
        if settings != previous:
            self._cache = Cache()

    def _known_targets(self, targets: Sequence[str], settings: Settings) -> list[str]:
        known = []
        for target in targets:
            if target == ALL or target in settings.profiles:
                known.append(target)
            else:
                error = unknown("host", target, settings.profiles, f"The hosts are {', '.join(settings.profiles)}.")
                self.warnings.append(f'Setting "skilllint.targets": {error}')
        return known

    def begin_scan(self) -> None:
        self.needs_scan = False
        self._edited_during_scan = set()

    def scan(self, source: FileSystem) -> Scan:
        """Safe to run in a thread, one at a time."""
        project = self.project
        tree = project.read_what_exists(source)
        return Scan(tree, project.lint(tree, self._cache))

    def finish_scan(self, scan: Scan, source: OverlayFileSystem) -> set[str]:
        """Returns the files whose findings may have changed."""
        changed = self.files_with_findings() | scan.findings.keys()
        self.last_scan = scan
        self._newer_findings = {}
        self._newer_skills = {}
        return changed | self.check_files(list(self._edited_during_scan), source)

    def check_files(self, files: Collection[str], source: OverlayFileSystem) -> set[str]:
        """Lints the skills that contain these files. Returns the files whose findings may have changed."""
        self._edited_during_scan.update(files)
        edited: dict[str, SkillDirectory] = {}
        for path in files:
            folders = [*self.last_scan.links_to.get(path, ()), *self.skills_around(path, source)]
            edited.update((folder.path, folder) for folder in folders)
            if folders or self.is_affected_by(path):
                self.needs_scan = True
            if not folders:
                # These findings stay until the next scan, but their fixes could now edit the wrong text.
                self._newer_findings[path] = [each._replace(fix=None) for each in self.findings_in(path)]
        if not edited:
            return set(files)

        report = self.project.lint(self._tree_around(edited.values(), files, source))
        display_paths = {folder.display_path for folder in edited.values()}
        self._newer_skills.update((skill.path, skill) for skill in report.skills if skill.path in display_paths)
        found = findings_by_file(report, self.path)
        in_edited = {path for path in found if not edited.keys().isdisjoint(paths.ancestors(path))}
        for folder in edited.values():
            in_edited.update(paths.join(folder.path, path) for path in folder.entries)
        changed = {path for path in in_edited if found.get(path, []) != self.findings_in(path)}
        self._newer_findings.update((path, found.get(path, [])) for path in changed)
        return changed.union(files)

    def _tree_around(
        self, edited: Collection[SkillDirectory], files: Collection[str], source: OverlayFileSystem
    ) -> Tree:
        folders = {folder.path: folder for folder in (*self.last_scan.related_to(edited), *edited)}
        roots = tuple(sorted(folders))
        skills = tuple(folders[path] for path in roots)
        tree = Tree(Recording(source), self.path, roots, skills, selected_from=self.project.roots)
        return tree.read_from(source, [*files, *source.replaced_files])

    def skills_around(self, path: str, source: OverlayFileSystem) -> list[SkillDirectory]:
        """The skills that contain a file, outermost first. The disk is searched only for a file that is new."""
        known = self.last_scan.folders
        folders = [known[each] for each in paths.ancestors(path) if each in known][::-1]
        if folders and paths.relative(path, folders[-1].path) in folders[-1].entries:
            return [folder.read_from(source, [paths.relative(path, folder.path)]) for folder in folders]
        is_left_out = not set(self.last_scan.tree.left_out).isdisjoint(paths.ancestors(path))
        if is_left_out or not enclosing_skill(source, path):
            return []
        tree = self.project.read_what_exists(source, towards=path)
        return [self._with_known_locations(folder) for folder in tree.skills if paths.below(path, folder.path)]

    def _with_known_locations(self, folder: SkillDirectory) -> SkillDirectory:
        """A search for one path does not find the symlinks to its skill."""
        known = self.last_scan.folders.get(folder.path)
        return folder._replace(locations=known.locations, packaging=known.packaging) if known else folder

    def is_unchanged_since_scan(self, path: str) -> bool:
        """Whether this is a skill's SKILL.md, and the last scan saw that skill's files as they are on disk now."""
        folder = self.last_scan.folders.get(paths.parent(path))
        if folder is None or folder.main_path != path:
            return False
        return all(stat_or_none(DISK, paths.join(folder.path, name)) == stat for name, stat in folder.entries.items())

    def findings_in(self, path: str) -> list[Finding]:
        if path in self._newer_findings:
            return self._newer_findings[path]
        return self.last_scan.findings.get(path, [])

    def files_with_findings(self) -> set[str]:
        return {*self.last_scan.findings, *self._newer_findings}

    def tree(self, source: FileSystem) -> Tree:
        """All skills of the last scan, with the present content of unsaved files."""
        tree = self.last_scan.tree._replace(skills=tuple(self.last_scan.folders.values()))
        return tree.read_from(source, self._edited_during_scan)

    def absolute(self, path: str) -> str:
        return paths.resolve(self.path, path)

    def summary_of(self, folder: SkillDirectory) -> SkillSummary | None:
        """The verdicts come from the last scan, because they depend on all skills. The cost follows each keystroke."""
        skill = self.last_scan.skills.get(folder.display_path)
        newer = self._newer_skills.get(folder.display_path)
        return skill._replace(cost=newer.cost) if skill and newer else skill

    def is_affected_by(self, path: str) -> bool:
        """Whether a change to `path` needs a new scan. Most changes in a repository do not."""
        steps = paths.relative(path, self.path).split("/")
        return SKIPPED.isdisjoint(steps) and bool(
            path in self.last_scan.read_paths
            or path in self.project.settings.named_files
            or paths.name(path) in (*CONFIG_FILES, GITIGNORE)
            or paths.is_skill_file(path)
            or CATALOG_NAME in steps
            or not _PLUGIN_PARTS.isdisjoint(steps)
            or manifest_root(path, self.project.settings.profiles)
            or any(each in self.last_scan.folders for each in paths.ancestors(path))
            or os.path.isdir(path)
            or self.config_error
        )
