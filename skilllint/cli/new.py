"""`skilllint new`."""

from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.wording import inert
from skilllint.cli.terminal import show
from skilllint.engine.config import load_settings


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Lowercase letters, digits and hyphens.")],
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What it does and when to use it.")] = None,
    folder: Annotated[
        str | None, typer.Option("--in", metavar="FOLDER", help="Default: the first configured path, or skills.")
    ] = None,
) -> None:
    """Create a skill that passes on every host."""
    from skilllint.edits.scaffold import create_skill, home_for_skills

    base = paths.absolute(".")
    settings = load_settings(folder or base)
    home = paths.absolute(folder) if folder else home_for_skills(base, settings)
    show([f"Created {inert(paths.relative(create_skill(home, name, description, settings), base))}"])
