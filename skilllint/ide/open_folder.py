"""One folder of an editor's workspace, with the results of its skills."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.model import Finding, Report, SkillSummary
from skilllint.engine.assembly import assemble
from skilllint.engine.config import CONFIG_FILES, load_settings
from skilllint.engine.content import SkillResult, check_skill
from skilllint.engine.lint import check_all
from skilllint.engine.memo import Memo
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.index.routes import Routes
from skilllint.tree.discovery import SKIPPED
from skilllint.tree.disk import DISK
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.ignore import GITIGNORE
from skilllint.tree.recording import Recording, paths_in
from skilllint.tree.source import Source

_Checked = dict[str, tuple[SkillFolder, SkillResult]]


class Scan(NamedTuple):
    project: Project
    memo: Memo
    checked: _Checked
    tree: Tree


class OpenFolder:
    """The skills as they are saved, with those that have open buffers laid over them."""

    def __init__(self, path: str, targets: Sequence[str]) -> None:
        self.path = path
        self.project = Project(path, (path,), Settings(root=path))
        self.problem: str | None = None  # with the config; the defaults hold meanwhile
        self.report = Report((), ())
        self.findings: dict[str, list[Finding]] = {}  # by absolute path
        self._saved = Scan(self.project, Memo(), {}, Tree(Recording(DISK), path, (path,), ()))
        self._open: dict[str, _Checked] = {}  # by the buffer's path
        self.configure(targets)

    def configure(self, targets: Sequence[str]) -> None:
        try:
            settings = load_settings(self.path)
            project = Project.open(self.path, (), replace(settings, targets=targets or settings.targets))
            # Configured paths may lie beside this folder, or above it.
            roots = (self.path if paths.below(self.path, each) else each for each in project.roots)
            inside = tuple(dict.fromkeys(each for each in roots if paths.below(each, self.path) is not None))
            self.project, self.problem = project._replace(roots=inside or (self.path,)), None
        except UsageError as error:
            self.project, self.problem = Project(self.path, (self.path,), Settings(root=self.path)), str(error)

    def scan(self) -> Scan:
        """Changes nothing that others read, so it may run in a thread; one at a time."""
        project = self.project
        memo = self._saved.memo if project.settings == self._saved.project.settings else Memo()
        memo.begin()
        tree = project.read_what_exists()
        routes = Routes(tree, project.settings.profiles, project.settings.named_targets)
        tree = tree._replace(skills=tuple(map(routes.shipped, tree.skills)))
        results = check_all(tree, project.settings, memo)
        checked = {folder.path: (folder, result) for folder, result in zip(tree.skills, results, strict=True)}
        memo.keep_only(checked)
        return Scan(project, memo, checked, tree)

    def adopt(self, scan: Scan) -> None:
        self._saved = scan

    def skills_around(self, path: str, source: Source) -> list[SkillFolder]:
        """Outermost first, exactly as a search of the whole root finds them."""
        tree = self.project.read_what_exists(source, towards=path)
        return [self._with_saved_places(folder) for folder in tree.skills if paths.below(path, folder.path)]

    def check_buffer(self, path: str, source: Source) -> bool:
        """Returns whether the buffer is, or was, part of a skill."""
        mirrors = [
            folder._replace(source=source)
            for folder, result in self._saved.checked.values()
            if result.head.origin == path and not paths.below(path, folder.path)
        ]
        folders = [*self.skills_around(path, source), *mirrors]
        before = self._open.pop(path, None)  # the newest check of a skill must come last
        self._open[path] = {folder.path: (folder, check_skill(folder, self.project.settings)) for folder in folders}
        return bool(folders or before)

    def _with_saved_places(self, folder: SkillFolder) -> SkillFolder:
        """A search towards one path meets no other way to its skill."""
        saved = self._saved.checked.get(folder.path)
        return folder._replace(places=saved[0].places, shipping=saved[0].shipping) if saved else folder

    def forget_buffer(self, path: str) -> None:
        self._open.pop(path, None)

    def checked(self) -> _Checked:
        checked = dict(self._saved.checked)
        for newer in self._open.values():
            checked |= newer
        return dict(sorted(checked.items()))

    def tree(self, source: Source) -> Tree:
        skills = tuple(folder._replace(source=source) for folder, _ in self.checked().values())
        return self._saved.tree._replace(source=Recording(source), skills=skills)

    def sum_up(self, source: Source) -> None:
        checked = self.checked().values()
        tree = self._saved.tree._replace(source=Recording(source), skills=tuple(folder for folder, _ in checked))
        settings = self.project.settings
        routes = Routes(tree, settings.profiles, settings.named_targets)
        self.report = self.project.without_known(assemble(tree, routes, [result for _, result in checked], settings))
        self.findings = {}
        for finding in self.report.findings:
            self.findings.setdefault(self.absolute(finding.path), []).append(finding)

    def absolute(self, path: str) -> str:
        return paths.resolve(self.path, path)

    def summary_of(self, folder: SkillFolder) -> SkillSummary | None:
        shown = folder.shown
        return next((skill for skill in self.report.skills if skill.path == shown), None)

    def is_concerned_by(self, changed: Iterable[str]) -> bool:
        """Most changes in a repository have nothing to do with its skills."""
        checked = self.checked()
        looked_at = {path for _, result in checked.values() for path in paths_in(result.reads)}
        ways = {step for path in (*checked, *looked_at) for step in (path, *paths.ancestors(path))}
        return any(
            path in ways
            or path == self.project.settings.baseline_path
            or paths.name(path) in (*CONFIG_FILES, GITIGNORE)
            or paths.is_skill_file(path)
            or not checked.keys().isdisjoint(paths.ancestors(path))
            or os.path.isdir(path)
            or self.problem
            for path in changed
            if SKIPPED.isdisjoint(paths.relative(path, self.path).split("/"))
        )
