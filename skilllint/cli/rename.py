"""`skilllint rename`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable
from skilllint.cli.options import open_project
from skilllint.cli.terminal import log, show, style_for

if TYPE_CHECKING:
    from skilllint.fix.rename import Plan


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
    summary = printable(f"{shown(plan.old)} to {shown(plan.new)}, changing {plural(len(plan.changes), 'file')}.")
    if diff:
        log(f"Would rename {summary}")
    else:
        show([f"Renamed {summary}"])
    _log_leftovers(plan, project.base)


def _log_leftovers(plan: "Plan", base: str) -> None:
    name = paths.name(plan.old)
    headings = {
        True: f'warning: these paths still contain "{name}". Update those that refer to the skill:',
        False: f'The word "{name}", which may refer to the skill, is still in:',
    }
    for is_in_path, heading in headings.items():
        lines_by_file: dict[str, list[str]] = {}
        for mention in plan.mentions:
            if mention.is_in_path == is_in_path:
                lines_by_file.setdefault(paths.relative(mention.path, base), []).append(str(mention.line))
        if lines_by_file:
            log(printable(heading))
        for path, (first, *others) in lines_by_file.items():
            more = f" (and {plural(len(others), 'more line')})" if others else ""
            log("  " + printable(f"{path}:{first}{more}"))
    for link in plan.broken_symlinks:
        log(printable(f"warning: the symlink {paths.relative(link, base)} points at the old folder. Create it again."))
    if plan.newly_ignored:
        count, example = plural(len(plan.newly_ignored), "file"), paths.relative(plan.newly_ignored[0], base)
        log(printable(f"warning: git ignores {count} under the new name, such as {example}. Use git add --force."))
