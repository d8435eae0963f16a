"""One folder of an editor's workspace, with the results of its skills."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.engine.assembly import Assembly
from skilllint.engine.config import CONFIG_FILES, load_settings
from skilllint.engine.content import SkillResult, check_skill
from skilllint.engine.lint import check_all
from skilllint.engine.memo import Memo
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.findings import Finding, Report, SkillSummary
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem, stat_or_none
from skilllint.fs.ignore import GITIGNORE
from skilllint.fs.recording import Recording, paths_in
from skilllint.ide.summary import Checked, Summary, brought_up_to_date, differs_to_others, sum_up
from skilllint.project.discovery import CATALOG_NAME, SKIPPED, enclosing_skill
from skilllint.project.manifests import manifest_root
from skilllint.project.tree import SkillDirectory, Tree


class Scan(NamedTuple):
    project: Project
    memo: Memo
    checked: Checked
    tree: Tree
    ways: frozenset[str] = frozenset()  # all that the skills' checks looked at, and the folders above that
    mirrors: Mapping[str, Sequence[str]] = {}  # the skills whose SKILL.md is a link to each file


class OpenFolder:
    """The skills as they are saved, with those that have open buffers laid over them.

    `scan` and the work that `summing_up` returns may run in a thread. Nothing else grows with the folder's size.
    """

    def __init__(self, path: str, targets: Sequence[str]) -> None:
        self.path = path
        self.project = Project(path, (path,), Settings(root=path))
        self.problem: str | None = None  # with the config; the defaults hold meanwhile
        self.summary = Summary()
        self.is_behind = False  # whether the summary must be made again
        self._saved = Scan(self.project, Memo(), {}, Tree(Recording(DISK), path, (path,), ()))
        self._newer: Checked = {}
        self._edited: set[str] = set()  # since the summary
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
        project = self.project
        memo = self._saved.memo if project.settings == self._saved.project.settings else Memo()
        memo.begin()
        tree = project.read_what_exists()
        tree = tree._replace(skills=Assembly(tree, project.settings, memo).shipped())
        results = check_all(tree.skills, project.settings, memo)
        checked = {folder.path: (folder, result) for folder, result in zip(tree.skills, results, strict=True)}
        memo.keep_only(checked)
        looked_at = {*checked, *(path for result in results for path in paths_in(result.reads))}
        ways = frozenset(step for path in looked_at for step in (path, *paths.ancestors(path)))
        mirrors: dict[str, list[str]] = {}
        for path, (_, result) in checked.items():
            if result.head.origin != result.head.main:
                mirrors.setdefault(result.head.origin, []).append(path)
        return Scan(project, memo, checked, tree, ways, mirrors)

    def adopt(self, scan: Scan) -> None:
        self._saved, self._newer, self.is_behind = scan, {}, True

    def has_scanned(self, path: str) -> bool:
        """Whether the last scan saw the file as it now is on the disk."""
        return self._saved.tree.source.reads.get(("stat", path), "") == stat_or_none(DISK, path)

    def skills_around(self, path: str, source: OverlayFileSystem) -> list[SkillDirectory]:
        """Outermost first. The disk is searched only for a file that no scan has met."""
        saved = self._saved.checked
        folders = [saved[each][0] for each in paths.ancestors(path) if each in saved][::-1]
        if folders and paths.relative(path, folders[-1].path) in folders[-1].entries:
            return [folder.read_from(source, source.paths_below(folder.path)) for folder in folders]
        if not enclosing_skill(source, path):
            return []
        tree = self.project.read_what_exists(source, towards=path)
        return [self._with_saved_places(folder) for folder in tree.skills if paths.below(path, folder.path)]

    def _with_saved_places(self, folder: SkillDirectory) -> SkillDirectory:
        """A search towards one path meets no other way to its skill."""
        saved = self._saved.checked.get(folder.path)
        return folder._replace(places=saved[0].places, shipping=saved[0].shipping) if saved else folder

    def check_file(self, path: str, source: OverlayFileSystem) -> set[str]:
        """Returns the files whose findings may have changed."""
        mirrors = (self._saved.checked[each][0]._replace(source=source) for each in self._saved.mirrors.get(path, ()))
        folders = {folder.path: folder for folder in (*mirrors, *self.skills_around(path, source))}
        skills = {*folders, *(each for each in paths.ancestors(path) if each in self._newer)}
        results = [self._result(skill) for skill in skills]
        for skill in skills:
            self._newer.pop(skill, None)
        self._newer |= {
            skill: (folder, check_skill(folder, self.project.settings)) for skill, folder in folders.items()
        }
        for skill in skills:
            summed, result = self.summary.checked.get(skill), self._result(skill)
            self.is_behind |= not (summed and result) or differs_to_others(summed[1], result)
            results.append(result)
        if path in self.summary.read:
            self.is_behind = True
            self._edited.add(path)
        return {path, *(self.absolute(each.path) for result in results if result for each in result.findings)}

    def _result(self, skill: str) -> SkillResult | None:
        found = self._newer.get(skill) or self._saved.checked.get(skill)
        return found[1] if found else None

    def findings_in(self, path: str) -> Sequence[Finding]:
        summed, shown = self.summary.findings.get(path, ()), paths.relative(path, self.path)
        skills = [path, *paths.ancestors(path)][::-1]
        old = [self.summary.checked[each][1] for each in skills if each in self.summary.checked]
        new = list(filter(None, map(self._result, skills)))
        if path not in self._edited and list(map(id, old)) == list(map(id, new)):
            return summed
        before, now = ([f for result in each for f in result.findings if f.path == shown] for each in (old, new))
        return brought_up_to_date(summed, before, self.project.without_known(Report((), tuple(now))).findings)

    def checked(self) -> Checked:
        return dict(sorted((self._saved.checked | self._newer).items()))

    def tree(self, source: FileSystem) -> Tree:
        recording = Recording(source)
        skills = tuple(folder._replace(source=recording) for folder, _ in self.checked().values())
        return self._saved.tree._replace(source=recording, skills=skills)

    def summing_up(self, source: FileSystem) -> Callable[[], Summary]:
        self.is_behind = False
        return partial(sum_up, self.project, self.tree(source), self.checked())

    def adopt_summary(self, summary: Summary) -> set[str]:
        """Returns the files whose findings may have changed. A summary that edits have overtaken is dropped."""
        if self.is_behind:
            return set()
        files = {*self.files_with_findings(), *summary.findings}
        self.summary, self._edited = summary, set()
        return files

    def files_with_findings(self) -> set[str]:
        newer = (self.absolute(each.path) for _, result in self._newer.values() for each in result.findings)
        return {*self.summary.findings, *newer}

    def absolute(self, path: str) -> str:
        return paths.resolve(self.path, path)

    def summary_of(self, folder: SkillDirectory) -> SkillSummary | None:
        summed, result = self.summary.skills.get(folder.shown), self._result(folder.path)
        return summed._replace(cost=result.head.cost) if summed and result else None

    def is_concerned_by(self, path: str) -> bool:
        """Most changes in a repository have nothing to do with its skills."""
        steps = paths.relative(path, self.path).split("/")
        return SKIPPED.isdisjoint(steps) and bool(
            path in self._saved.ways
            or path in self.summary.read
            or path in self.project.settings.named_files
            or paths.name(path) in (*CONFIG_FILES, GITIGNORE)
            or paths.is_skill_file(path)
            or CATALOG_NAME in steps
            or manifest_root(path, self.project.settings.profiles)
            or any(each in self._saved.checked for each in paths.ancestors(path))
            or os.path.isdir(path)
            or self.problem
        )
