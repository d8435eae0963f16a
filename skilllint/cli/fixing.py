"""`check --fix` and `check --diff`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from skilllint.base import paths
from skilllint.base.wording import inert, plural
from skilllint.cli.scopes import Scope
from skilllint.cli.terminal import log, show, style_for
from skilllint.engine.config import CONFIG_FILES, load_settings
from skilllint.engine.project import Project
from skilllint.findings import Report
from skilllint.fix.fixer import Fixed, plan_fixes
from skilllint.fix.write import LeftAlone, is_behind_link, write_change
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem
from skilllint.output.diff import diff
from skilllint.parse.source_file import SourceFile
from skilllint.project.tree import Tree


def _tally(fixed: Sequence[Fixed]) -> str:
    return f"{plural(sum(each.fixes for each in fixed), 'fix')} in {plural(len(fixed), 'file')}"


def fixed_report(scope: Scope, tree: Tree, report: Report, *, unsafe: bool, hints: bool, as_diff: bool) -> Report:
    """The report on what remains."""
    planned = plan_fixes(scope.project, _as_checked_out(tree, report), report, unsafe=unsafe, hints=hints)
    if as_diff:
        _show_fixes(scope.project, planned)
    elif applied := _apply_fixes(scope.project, scope.source, tree, planned):
        return Scope(*applied, scope.earlier).lint(use_cache=False).report
    return report


def _show_fixes(project: Project, planned: Sequence[Fixed]) -> None:
    for change, _ in planned:
        path = paths.relative(change.path, project.base)
        show(diff(path, path, change.before, change.after, style_for(sys.stdout)))
    log(f"Would make {_tally(planned)}." if planned else "There is nothing to fix.")


def _as_checked_out(tree: Tree, report: Report) -> Tree:
    """Git may stage LF where the file on disk has CRLF. Fixes must be planned on the file that they are written to."""
    saved = {}
    for path in {paths.resolve(tree.base, each.path) for each in report.findings if each.fix}:
        data = SourceFile.at(DISK, path).data
        if b"\r\n" in data and data.replace(b"\r\n", b"\n") == SourceFile.at(tree.source, path).data:
            saved[path] = data
    return tree.with_contents(saved) if saved else tree


def _apply_fixes(
    project: Project, source: FileSystem, tree: Tree, planned: Sequence[Fixed]
) -> tuple[Project, FileSystem] | None:
    """What to check again, or None if no file was written."""
    written = []
    for fixed in planned:
        try:
            if is_behind_link(fixed.change.path, tree):
                raise LeftAlone("it lies behind a symlink; run --fix on the real folder")
            write_change(fixed.change)
            written.append(fixed)
        except LeftAlone as reason:
            log(inert(f"Left {paths.relative(fixed.change.path, project.base)} alone: {reason}."))
    if not written:
        return None
    log(f"Made {_tally(written)}.")
    if any(paths.name(each.change.path) in CONFIG_FILES for each in written):
        project = project._replace(
            settings=replace(project.settings, known_keys=load_settings(project.roots[0]).known_keys)
        )
    # The overlay lets a staged run see fixes that are not staged yet.
    return project, OverlayFileSystem(source, {each.change.path: each.change.after for each in written})
