"""What a run of `check` looks at, and which of its findings it reports."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from skilllint.base import paths
from skilllint.cli.reporting import Linted, lint_cached
from skilllint.engine.project import Project
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import SKIPPED, enclosing_skill

if TYPE_CHECKING:
    from skilllint.changes import Change
    from skilllint.fs.revision import Difference, GitFileSystem, Repository


class Earlier(NamedTuple):
    source: FileSystem
    differences: "Sequence[Difference]"
    narrow: "Callable[[Change], Report]"


class Scope(NamedTuple):
    project: Project
    source: FileSystem = DISK
    earlier: Earlier | None = None

    def lint(self, *, use_cache: bool) -> Linted:
        if self.earlier is None:
            return lint_cached(self.project, self.source, use_cache=use_cache)
        from skilllint.changes import Change, State

        whole = self.project._replace(baseline=None)
        new = State(*lint_cached(whole, self.source, use_cache=use_cache)[:2])
        present = tuple(root for root in whole.roots if stat_or_none(self.earlier.source, root))
        old = State(*lint_cached(whole._replace(roots=present), self.earlier.source, use_cache=use_cache)[:2])
        change = Change(old, new, self.earlier.differences, whole.settings)
        return Linted(new.tree, self.project.without_known(self.earlier.narrow(change)))


def _repository(project: Project, stack: ExitStack, option: str) -> "tuple[Project, Repository]":
    from skilllint.fs.revision import Repository

    # Git names files by their real paths.
    roots = tuple(DISK.resolve(root) if os.path.lexists(root) else root for root in project.roots)
    return project._replace(roots=roots), Repository(
        roots[0] if os.path.isdir(roots[0]) else project.base, stack, option
    )


def _in_index(project: Project, source: FileSystem) -> Scope:
    """A folder with nothing staged in it is empty, not missing; so is one that the commit deletes."""
    expected = {paths.resolve(project.settings.root, path) for path in project.settings.paths}
    roots = (r for r in project.roots if stat_or_none(source, r) or not (os.path.lexists(r) or r in expected))
    return Scope(project._replace(roots=tuple(roots)), source)


def staged(project: Project, stack: ExitStack) -> Scope:
    project, repository = _repository(project, stack, "--staged")
    return _in_index(project, repository.staged())


def since(project: Project, stack: ExitStack, name: str, *, is_staged: bool) -> Scope:
    from skilllint.changes import Change
    from skilllint.fs.revision import Difference

    project, repository = _repository(project, stack, "--since")
    commit = repository.fork_point(name)
    differences = repository.differences(*["--cached"] * is_staged, commit, "--")
    differences += () if is_staged else (Difference("A", path, path) for path in repository.untracked())
    scope = _in_index(project, repository.staged()) if is_staged else Scope(project)
    return scope._replace(earlier=Earlier(repository.at(commit), differences, Change.brought))


def for_hook(project: Project, stack: ExitStack, passed: Sequence[str]) -> Scope:
    """`passed` are the SKILL.md files that pre-commit has chosen: the staged ones, or with --all-files all."""
    project, repository = _repository(project, stack, "--hook")
    differences = repository.differences("--cached")
    # Git sets this variable for a commit. In any run but that on all files, pre-commit hides unstaged changes.
    if "GIT_INDEX_FILE" not in os.environ:
        chosen = {DISK.resolve(paths.absolute(path)) for path in passed}
        if not differences or chosen - {each.new for each in differences} or repository.differences():
            return Scope(project)
    scope = _in_index(project, index := repository.staged())
    if (head := repository.commit_of("HEAD")) is None:
        return scope
    before = repository.at(head)
    if (skills := _alone_affected(scope.project, index, before, differences)) is not None:
        return scope._replace(project=scope.project._replace(roots=skills))
    from skilllint.changes import Change

    return scope._replace(earlier=Earlier(before, differences, Change.of_touched_skills))


def _alone_affected(
    project: Project, index: "GitFileSystem", before: FileSystem, differences: "Sequence[Difference]"
) -> tuple[str, ...] | None:
    """The touched skills, if nothing beyond them can be affected. Most commits are of that kind."""
    skills, indexes = set(), {policy.index_file for policy in project.settings.policies}
    for status, _, path in differences:
        skill = enclosing_skill(index, path)
        is_prose = paths.suffix(path) == ".md" and path not in indexes
        if status != "M" or not (is_prose or (skill and paths.suffix(path) != ".json" and paths.name(path)[0] != ".")):
            return None
        if paths.is_skill_file(path) and _frontmatter(index, path) != _frontmatter(before, path):
            return None
        if skill is None and any(index.resolve(link) == path for link in index.links):
            return None
        skills |= {skill} if skill and _is_searched(project, skill) else set()
    return tuple(sorted(skills))


def _frontmatter(source: FileSystem, path: str) -> str:
    document = SourceFile.at(source, path, is_main=True)
    return document.text[: document.body_start]


def _is_searched(project: Project, skill: str) -> bool:
    main = paths.join(skill, paths.SKILL_FILE)
    is_excluded = any(each.decide(main, is_folder=False) for each in project.settings.excluded)
    is_skipped = not SKIPPED.isdisjoint(paths.relative(skill, project.base).split("/"))
    return not (is_excluded or is_skipped) and any(paths.below(skill, root) is not None for root in project.roots)
