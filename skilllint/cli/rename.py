"""`skilllint rename`."""

import sys
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, plural
from skilllint.cli.options import open_project
from skilllint.cli.terminal import log, show, style_for


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The skill's name, or the path of its folder.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    diff: Annotated[bool, typer.Option("--diff", help="Show the changes as a diff, and write nothing.")] = False,
) -> None:
    """Rename a skill: its folder, its name and the references to it."""
    from skilllint.fix.rename import plan_rename
    from skilllint.fix.write import LeftAlone, write_all
    from skilllint.output.diff import diff as diff_lines

    project = open_project(None)
    plan = plan_rename(project, old, new)

    def shown(path: str) -> str:
        return paths.relative(path, project.base)

    if diff:
        for path, before, after in plan.changes:
            moved = paths.moved(path, plan.old, plan.new)
            show(diff_lines(shown(path), shown(moved), before, after, style_for(sys.stdout)))
    else:
        try:
            write_all(plan.changes, (plan.old, plan.new))
        except LeftAlone as reason:
            raise UsageError(f"nothing was renamed. {reason}.") from None
    summary = inert(f"{shown(plan.old)} to {shown(plan.new)}, changing {plural(len(plan.changes), 'file')}.")
    if diff:
        log(f"Would rename {summary}")
    else:
        show([f"Renamed {summary}"])
    if plan.mentions:
        log(inert(f'"{paths.name(plan.old)}" still stands as a word, which may mean the skill, in:'))
        log("\n".join(f"  {inert(shown(path))}" for path in plan.mentions))
    for link in plan.stale_links:
        log(inert(f"warning: the symlink {shown(link)} points at the old folder. Make it again."))
