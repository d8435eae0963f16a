"""`skilllint new`."""

from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.wording import inert
from skilllint.cli.terminal import log, show
from skilllint.engine.config import load_settings
from skilllint.engine.project import Project


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Lowercase letters, digits and hyphens.")],
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What it does and when to use it.")] = None,
    folder: Annotated[
        str | None, typer.Option("--in", metavar="FOLDER", help="Default: the first configured path, or skills.")
    ] = None,
) -> None:
    """Create a skill that passes on every host."""
    from skilllint.edits.scaffold import create_skill, home_for_skills, listing_changes
    from skilllint.edits.write import LeftAlone, write_change

    base = paths.absolute(".")
    settings = load_settings(folder or base)
    home = paths.absolute(folder) if folder else home_for_skills(base, settings)
    path = create_skill(home, name, description, settings)
    show([f"Created {inert(paths.relative(path, base))}"])
    changes, undecided = listing_changes(Project(base, (home,), settings), paths.parent(path))
    for change in changes:
        try:
            write_change(change)
            show([f"Listed it in {inert(paths.relative(change.path, base))}"])
        except LeftAlone:
            undecided.append(change.path)
    for manifest in undecided:
        log(inert(f"{paths.relative(manifest, base)} lists the skills beside it. Add it to the right list there."))
