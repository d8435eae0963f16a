"""`check --fix` and `check --diff`."""

import sys
from collections.abc import Sequence

from skilllint.base import paths
from skilllint.base.model import Report
from skilllint.base.wording import inert, plural
from skilllint.cli.terminal import log, show, style_for
from skilllint.edits.fixer import Fixed
from skilllint.edits.write import LeftAlone, is_behind_link, write_change
from skilllint.engine.project import Project
from skilllint.report.diff import diff
from skilllint.tree.folder import Tree
from skilllint.tree.source import Overlaid, Source


def _tally(fixed: Sequence[Fixed]) -> str:
    return f"{plural(sum(each.fixes for each in fixed), 'fix')} in {plural(len(fixed), 'file')}"


def show_fixes(project: Project, planned: Sequence[Fixed]) -> None:
    for change, _ in planned:
        path = paths.relative(change.path, project.base)
        show(diff(path, path, change.before, change.after, style_for(sys.stdout)))
    log(f"Would make {_tally(planned)}." if planned else "There is nothing to fix.")


def apply_fixes(project: Project, source: Source, tree: Tree, planned: Sequence[Fixed]) -> Report | None:
    """The report on what remains, or None if no file was written."""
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
    # The overlay lets a staged run see fixes that are not staged yet.
    return project.lint(project.read(Overlaid(source, {each.change.path: each.change.after for each in written})))
