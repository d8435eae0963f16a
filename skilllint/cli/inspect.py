"""`skilllint inspect`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.cli import options
from skilllint.cli.reporting import exit_code
from skilllint.cli.terminal import show, style_for
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.output.json_format import dumps
from skilllint.settings import Settings

if TYPE_CHECKING:
    from skilllint.inspect.inventory import Inspection


def inspect(
    given: Annotated[str, typer.Argument(metavar="PATH", help="A skill, a plugin, a repository or a zip.")],
    against: Annotated[str | None, typer.Option(metavar="OLD", help="Show only what is new since this.")] = None,
    form: options.PlainFormatOption = options.PlainFormat.text,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List every file and address.")] = False,
) -> None:
    """List what a third-party skill or plugin can do, without running any of it."""
    from skilllint.inspect.inventory import added_since
    from skilllint.inspect.output import inspection_json, inspection_text

    inspection = _inspected(given)
    if not inspection.files:
        raise UsageError(f"{given} holds no files.")
    if against:
        inspection = added_since(inspection, _inspected(against))
    if form == options.PlainFormat.json:
        show([dumps(inspection_json(inspection))])
    else:
        show(inspection_text(inspection, style_for(sys.stdout), verbose=verbose, against=against))
    raise typer.Exit(exit_code(Report((), tuple(inspection.findings)), strict=False))


def _inspected(given: str) -> "Inspection":
    from skilllint.fs.zip import zipped_source
    from skilllint.inspect.inventory import inspect as inspect_source

    root, base = paths.absolute(given), paths.absolute(".")
    if not os.path.exists(root):
        raise UsageError(f"{given} does not exist. Name a skill, a plugin, a repository or a zip.")
    if not options.is_archive(root):
        return inspect_source(DISK, root if os.path.isdir(root) else paths.parent(root), base, Settings())
    source = zipped_source(root, given)
    # A zip of one folder stands for that folder, whatever version its name may hold.
    while list((listing := source.list(root)).values()) == ["folder"]:
        root = paths.join(root, next(iter(listing)))
    return inspect_source(source, root, base, Settings())
