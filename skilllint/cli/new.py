"""`skilllint new`."""

from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.wording import printable, series
from skilllint.cli.terminal import log, show
from skilllint.config import load_settings
from skilllint.runner import Project

_MAX_ALTERNATIVES = 5


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Lowercase letters, digits and hyphens.")],
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What it does and when to use it.")] = None,
    folder: Annotated[
        str | None, typer.Option("--in", metavar="FOLDER", help="Default: where the project keeps its skills.")
    ] = None,
) -> None:
    """Create a skill that passes on every host."""
    from skilllint.fix.scaffold import create_skill, list_in_manifests, skill_directories

    base = paths.absolute(".")
    settings = load_settings(folder or base)
    home, *alternatives = [paths.absolute(folder)] if folder else skill_directories(base, settings)
    path = create_skill(home, name, description, settings)
    show([f"Created {printable(paths.relative(path, base))}"])
    if alternatives:
        shown = [paths.relative(directory, base) for directory in alternatives[:_MAX_ALTERNATIVES]]
        if len(alternatives) > len(shown):
            shown.append(f"{len(alternatives) - len(shown):,} more")
        log(printable(f"This project also has skills in {series(shown, 'and')}. Use --in FOLDER to choose."))
    listed, undecided = list_in_manifests(Project(base, (home,), settings), paths.parent(path))
    show(f"Listed it in {printable(paths.relative(manifest, base))}" for manifest in listed)
    for manifest in undecided:
        log(printable(f"{paths.relative(manifest, base)} lists the skills beside it. Add it to the right list there."))
