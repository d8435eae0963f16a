"""`skilllint extract`."""

import sys
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable
from skilllint.cli.options import open_project
from skilllint.cli.terminal import log, show, style_for
from skilllint.project.skill import Skill


def extract(
    name: Annotated[str, typer.Argument(metavar="SKILL", help="The skill's name, or its path.")],
    heading: Annotated[str, typer.Argument(metavar="HEADING", help="The title of the section.")],
    diff: Annotated[bool, typer.Option("--diff", help="Show the changes as a diff, and write nothing.")] = False,
) -> None:
    """Move a section of a long skill into references/, and leave a link."""
    from skilllint.fix.extract import find_section, plan_extraction
    from skilllint.fix.rename import find_skill, writable
    from skilllint.fix.splice import Change, splice
    from skilllint.fix.write import LeftAlone, write_all
    from skilllint.output.diff import diff as diff_lines

    project = open_project(None)
    tree = project.read_everything()
    skill = Skill(find_skill(tree, name))
    path, text, edits = plan_extraction(writable(tree), skill, find_section(skill, heading))
    changes = [Change(path, None, text.encode())]
    changes += (Change(each.path, each.text.encode(), splice(each.text, each.edits).encode()) for each in edits)
    line_count = text.count("\n")
    summary = printable(f"{plural(line_count, 'line')} to {paths.relative(path, project.base)}.")
    if diff:
        for change in changes:
            shown = paths.relative(change.path, project.base)
            show(diff_lines(shown, shown, change.before, change.after, style_for(sys.stdout)))
        log(f"Would move {summary}")
        return
    try:
        write_all(changes)
    except LeftAlone as reason:
        raise UsageError(f"nothing was moved. {reason}.") from None
    show([f"Moved {summary}"])
