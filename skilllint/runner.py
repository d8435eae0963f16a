"""What a command or an editor works on: some folders, with their settings and baseline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from skilllint.base import paths
from skilllint.baseline import Baseline
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.fs.repository import repository_of
from skilllint.linter import lint
from skilllint.project.discovery import discover
from skilllint.project.samples import without_samples
from skilllint.project.tree import Tree
from skilllint.settings import Settings
from skilllint.stages.skills import SkillChecker, check_skills

if TYPE_CHECKING:
    from skilllint.cache import Cache


class Project(NamedTuple):
    base: str  # reported paths start here
    roots: tuple[str, ...]  # the paths to check
    settings: Settings
    baseline: Baseline | None = None

    @classmethod
    def open(cls, base: str, roots: Sequence[str], settings: Settings, source: FileSystem = DISK) -> "Project":
        """Without `roots`, the configured paths are checked, or else `base`."""
        configured = [paths.resolve(settings.root, path) for path in settings.paths]
        baseline = Baseline.read(settings.baseline_path, source) if settings.baseline_path else None
        return cls(base, tuple(roots or configured or [base]), settings, baseline)

    def read(self, source: FileSystem = DISK) -> Tree:
        return without_samples(self.read_with_samples(source), self.settings.profiles)

    def read_with_samples(self, source: FileSystem = DISK) -> Tree:
        return discover(source, self.roots, self.base, self.settings.filters)

    def read_everything(self, source: FileSystem = DISK) -> Tree:
        """The whole repository, including excluded paths, for a change such as a rename that affects any file."""
        top = repository_of(source, self.base) or (self.settings.root if self.settings.paths else self.base)
        outside = [root for root in self.roots if paths.below(root, top) is None and stat_or_none(source, root)]
        return discover(source, [top, *outside], self.base, self.settings.filters._replace(exclude=()))

    def read_what_exists(self, source: FileSystem = DISK, towards: str | None = None) -> Tree:
        """For a server or a watcher, a deleted folder is empty and not an error."""
        roots = [root for root in self.roots if stat_or_none(source, root)]
        return without_samples(
            discover(source, roots, self.base, self.settings.filters, towards), self.settings.profiles
        )

    def lint(self, tree: Tree, cache: "Cache | None" = None, run: SkillChecker = check_skills) -> Report:
        return self.without_baselined(lint(tree, self.settings, cache=cache, run=run))

    def without_baselined(self, report: Report) -> Report:
        """Removes the findings that are in the baseline."""
        return self.baseline.subtract_from(report, self.base) if self.baseline else report
