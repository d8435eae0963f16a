"""Chooses what `check` reads (the working tree, the index or a commit) and what it compares that with."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.cli.reporting import Linted, lint_cached
from skilllint.cli.terminal import log
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.runner import Project

if TYPE_CHECKING:
    from skilllint.fs.revision import Difference, Repository

# Opens the project of this command line, with the config and the baseline that a file system has.
ProjectOpener = Callable[[FileSystem], Project]


class Earlier(NamedTuple):
    """The state before a change."""

    project: Project
    source: FileSystem
    differences: "Sequence[Difference]"
    is_for_hook: bool = False


class CheckInput(NamedTuple):
    project: Project
    source: FileSystem = DISK
    earlier: Earlier | None = None

    def lint(self, *, use_cache: bool, is_fixing: bool = False) -> Linted:
        linted = lint_cached(self.project, self.source, use_cache=use_cache)
        if (earlier := self.earlier) is None:
            return linted
        from skilllint.changes import Change, State

        new = old = State(linted.tree, linted.report, self.project.settings)
        if earlier.differences:
            before = lint_cached(earlier.project, earlier.source, use_cache=use_cache)
            old = State(before.tree, before.report, earlier.project.settings)
        change = Change(old, new, earlier.differences)
        if earlier.is_for_hook:
            return Linted(linted.tree, change.hook_report(keep_fixable=is_fixing))
        return Linted(linted.tree, change.report())


def staged(project: Project, stack: ExitStack, reopen: ProjectOpener) -> CheckInput:
    """For `--staged`."""
    return _scope_of(_repository(project, stack, "--staged").staged(), reopen)


def since(
    project: Project, stack: ExitStack, name: str, *, is_staged: bool, reopen: ProjectOpener | None = None
) -> CheckInput:
    """For `--since`. Without `reopen`, both states are checked with the settings of `project`."""
    reopen = reopen or (lambda _: project)
    repository = _repository(project, stack, "--since")
    index = repository.staged() if is_staged else None
    scope = _scope_of(index, reopen) if index else CheckInput(_with_real_roots(project))
    if _is_null_commit(name):
        return scope
    commit = repository.fork_point(name)
    if index:
        before = repository.at(commit)
        return _compared_with(scope, before, repository.differences(before, index, "--cached", commit), reopen)
    differences = repository.working_tree_differences(commit)
    return _compared_with(scope, repository.working_tree_at(commit, differences), differences, reopen)


def for_hook(project: Project, stack: ExitStack, passed: Sequence[str], reopen: ProjectOpener) -> CheckInput:
    """For `--hook`. `passed` has the SKILL.md files that pre-commit selected."""
    repository = _repository(project, stack, "--hook")
    # pre-commit sets these for `run --from-ref A --to-ref B`, and in a pre-push hook.
    from_ref = os.environ.get("PRE_COMMIT_FROM_REF")
    to_ref = os.environ.get("PRE_COMMIT_TO_REF")
    if from_ref and to_ref:
        return _for_commit_range(repository, from_ref, to_ref, reopen)

    index = repository.staged()
    head = repository.commit_of("HEAD")
    if head is None:
        return _scope_of(index, reopen)
    before = repository.at(head)
    differences = repository.differences(before, index, "--cached", head)
    has_skills = any(map(paths.is_skill_file, index.entries))
    if _is_run_on_all_files(repository, passed, differences, has_skills=has_skills):
        return CheckInput(_with_real_roots(project))
    return _compared_with(_scope_of(index, reopen), before, differences, reopen, is_for_hook=True)


def _for_commit_range(repository: "Repository", from_ref: str, to_ref: str, reopen: ProjectOpener) -> CheckInput:
    last = repository.require_commit(to_ref)
    after = repository.at(last, is_checked=True)
    scope = _scope_of(after, reopen)
    if _is_null_commit(from_ref):
        return scope
    first = repository.fork_point(from_ref, last)
    before = repository.at(first)
    return _compared_with(scope, before, repository.differences(before, after, first, last), reopen, is_for_hook=True)


def _is_run_on_all_files(
    repository: "Repository", passed: Sequence[str], differences: "Sequence[Difference]", *, has_skills: bool
) -> bool:
    """pre-commit does not tell a hook about `--all-files`, so this is inferred."""
    if "GIT_INDEX_FILE" in os.environ:
        return False  # git sets it during a commit
    if not passed:
        return not has_skills and not differences
    selected = {DISK.resolve(paths.absolute(path)) for path in passed}
    if selected - {difference.new for difference in differences}:
        return True
    return bool(repository.unstaged_differences())  # pre-commit stashes these in every other run


def _is_null_commit(name: str) -> bool:
    """GitHub sends this id as the previous commit of a new branch."""
    if not re.fullmatch("0{40}|0{64}", name):
        return False
    log("There is no earlier commit to compare with, so all skills are checked.")
    return True


def _repository(project: Project, stack: ExitStack, option: str) -> "Repository":
    from skilllint.fs.revision import Repository

    folder = project.roots[0] if os.path.isdir(project.roots[0]) else project.base
    return Repository.containing(folder, stack, option)


def _with_real_roots(project: Project) -> Project:
    """Git names files by their real paths."""
    roots = tuple(DISK.resolve(root) if os.path.lexists(root) else root for root in project.roots)
    return project._replace(roots=roots)


def _scope_of(source: FileSystem, reopen: ProjectOpener) -> CheckInput:
    """A directory that exists only on disk counts as empty. One that exists nowhere is an error, as in `check`."""
    project = _with_real_roots(reopen(source))
    roots = tuple(root for root in project.roots if stat_or_none(source, root) or not os.path.lexists(root))
    return CheckInput(project._replace(roots=roots), source)


def _compared_with(
    scope: CheckInput,
    before: FileSystem,
    differences: "Sequence[Difference]",
    reopen: ProjectOpener,
    *,
    is_for_hook: bool = False,
) -> CheckInput:
    from skilllint.changes import find_moves

    try:
        project = _with_real_roots(reopen(before))
    except UsageError:
        project = scope.project  # the change repairs a broken config or baseline
    origins = {new: old for old, new in find_moves(differences, scope.source).items()}
    roots = (root if stat_or_none(before, root) else paths.after_moves(root, origins) for root in project.roots)
    project = project._replace(roots=tuple(root for root in roots if stat_or_none(before, root)))
    return scope._replace(earlier=Earlier(project, before, differences, is_for_hook))
