"""`check --fix` and `check --diff`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from skilllint.base import paths
from skilllint.base.wording import plural, printable
from skilllint.cli.scopes import CheckInput
from skilllint.cli.terminal import log, show, style_for
from skilllint.config import CONFIG_FILES, load_settings
from skilllint.findings import Report
from skilllint.fix.fixer import Fixed, plan_fixes
from skilllint.fix.write import LeftAlone, is_behind_link, write_change
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem
from skilllint.output.diff import diff
from skilllint.output.mirrors import once_for_mirrors
from skilllint.parse.source_file import SourceFile
from skilllint.project.tree import Tree
from skilllint.runner import Project


def fixed_report(scope: CheckInput, tree: Tree, report: Report, *, unsafe: bool, hints: bool, as_diff: bool) -> Report:
    """Applies or shows the fixes, and returns the report on what remains."""
    planned = plan_fixes(scope.project, _as_checked_out(tree, report), report, unsafe=unsafe, hints=hints)
    if not planned:
        log(_nothing_to_fix(report, unsafe=unsafe, hints=hints))
    elif as_diff:
        _show_fixes(scope.project, planned)
    elif applied := _apply_fixes(scope.project, scope.source, tree, planned):
        return CheckInput(*applied, scope.earlier).lint(use_cache=False).report
    return report


def _nothing_to_fix(report: Report, *, unsafe: bool, hints: bool) -> str:
    remaining = [finding for finding in once_for_mirrors(report).findings if hints or finding.severity != "info"]
    if not remaining:
        return "There is nothing to fix."
    verb = "remains" if len(remaining) == 1 else "remain"
    summary = f"{plural(len(remaining), 'problem')} {verb}"
    unsafe_fixes = sum(finding.fix is not None and not finding.fix.safe for finding in remaining)
    if unsafe_fixes and not unsafe:
        return f"No safe fixes: {summary}. --unsafe-fixes would fix {unsafe_fixes:,}; add --diff to review that first."
    return f"No automatic fixes, safe or unsafe: {summary} to be fixed by hand."


def _describe(fixed: Sequence[Fixed]) -> str:
    return f"{plural(sum(file.fixes for file in fixed), 'fix')} in {plural(len(fixed), 'file')}"


def _show_fixes(project: Project, planned: Sequence[Fixed]) -> None:
    for fixed in planned:
        path = paths.relative(fixed.change.path, project.base)
        show(diff(path, path, fixed.change.before, fixed.change.after, style_for(sys.stdout)))
    log(f"Would make {_describe(planned)}.")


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
                raise LeftAlone("it is behind a symlink; run --fix on the real folder")
            write_change(fixed.change)
            written.append(fixed)
        except LeftAlone as reason:
            log(printable(f"Left {paths.relative(fixed.change.path, project.base)} alone: {reason}."))
    if not written:
        return None
    log(f"Made {_describe(written)}.")
    if source is not DISK:
        log("The fixes are not staged. Stage them with: git add")
    if any(paths.name(each.change.path) in CONFIG_FILES for each in written):
        project = project._replace(
            settings=replace(project.settings, known_keys=load_settings(project.roots[0]).known_keys)
        )
    # The overlay lets a staged run see fixes that are not staged yet.
    return project, OverlayFileSystem(source, {each.change.path: each.change.after for each in written})
