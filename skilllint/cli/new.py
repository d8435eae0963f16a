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
    from skilllint.fix.scaffold import create_skill, home_for_skills, list_in_manifests

    base = paths.absolute(".")
    settings = load_settings(folder or base)
    home = paths.absolute(folder) if folder else home_for_skills(base, settings)
    path = create_skill(home, name, description, settings)
    show([f"Created {inert(paths.relative(path, base))}"])
    listed, undecided = list_in_manifests(Project(base, (home,), settings), paths.parent(path))
    show(f"Listed it in {inert(paths.relative(manifest, base))}" for manifest in listed)
    for manifest in undecided:
        log(inert(f"{paths.relative(manifest, base)} lists the skills beside it. Add it to the right list there."))
