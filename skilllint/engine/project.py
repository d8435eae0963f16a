"""What a command or an editor works on: some folders, with their settings and baseline."""

from collections.abc import Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.baseline import Baseline
from skilllint.engine.config import CONFIG_FILES
from skilllint.engine.content import check_skills
from skilllint.engine.lint import Runner, lint
from skilllint.engine.memo import Memo
from skilllint.engine.settings import Settings
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.fs.recording import Reads, Recording
from skilllint.fs.repository import GIT, repository_of
from skilllint.project.discovery import discover
from skilllint.project.tree import Tree


class Project(NamedTuple):
    base: str
    roots: tuple[str, ...]
    settings: Settings
    baseline: Baseline | None = None

    @classmethod
    def open(cls, base: str, roots: Sequence[str], settings: Settings, source: FileSystem = DISK) -> "Project":
        """With no `roots`, the configured paths or else `base`."""
        configured = [paths.resolve(settings.root, path) for path in settings.paths]
        baseline = Baseline.read(settings.baseline_path, source) if settings.baseline_path else None
        return cls(base, tuple(roots or configured or [base]), settings, baseline)

    def read(self, source: FileSystem = DISK) -> Tree:
        return discover(source, self.roots, self.base, self.settings.filters)

    def read_everything(self, source: FileSystem = DISK) -> Tree:
        """The whole repository, for a change that must be followed everywhere."""
        top = repository_of(source, self.base) or (self.settings.root if self.settings.paths else self.base)
        roots = [top, *(root for root in self.roots if paths.below(root, top) is None and stat_or_none(source, root))]
        return discover(source, roots, self.base, self.settings.filters._replace(exclude=()))

    def read_what_exists(self, source: FileSystem = DISK, towards: str | None = None) -> Tree:
        """For programs that keep running, a folder that has gone holds no skills."""
        roots = [root for root in self.roots if stat_or_none(source, root)]
        return discover(source, roots, self.base, self.settings.filters, towards)

    def settings_reads(self) -> Reads:
        """The files that gave the settings and the baseline, and those that would if they were there."""
        source, folders = (
            Recording(DISK),
            {up for each in (self.base, *self.roots) for up in (each, *paths.ancestors(each))},
        )
        candidates = (paths.join(folder, name) for folder in folders for name in (*CONFIG_FILES, GIT))
        for path in (*candidates, *self.settings.named_files):
            if stat_or_none(source, path):
                stat_or_none(source, source.resolve(path))
        return source.reads

    def lint(self, tree: Tree, memo: Memo | None = None, run: Runner = check_skills) -> Report:
        return self.without_known(lint(tree, self.settings, memo=memo, run=run))

    def without_known(self, report: Report) -> Report:
        return self.baseline.subtract_from(report, self.base) if self.baseline else report
