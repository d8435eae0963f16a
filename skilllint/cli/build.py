"""`skilllint build`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.base import paths
from skilllint.base.atomic import replacing
from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, plural, size
from skilllint.cli import options
from skilllint.cli.options import Format
from skilllint.cli.reporting import exit_code, show_report
from skilllint.cli.terminal import log
from skilllint.engine.parallel import in_parallel

if TYPE_CHECKING:
    from skilllint.catalog.snapshot import Snapshot


def build(
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The zip; or a folder, with --per-skill.")
    ],
    given: Annotated[
        str | None, typer.Argument(metavar="[PATH]", help="A folder. Default: the configured paths, skills, or here.")
    ] = None,
    target: options.Targets = None,
    per_skill: Annotated[bool, typer.Option("--per-skill", help="Write one zip a skill, for upload forms.")] = False,
    form: options.FormatOption = Format.text,
    strict: options.Strict = False,
) -> None:
    """Pack skills into a reproducible snapshot, if they have no error."""
    from skilllint.catalog.archive import write_snapshot
    from skilllint.catalog.publisher import Publisher

    project = options.open_catalog(given, target)
    tree = project.read()
    options.require_skills(project, tree)
    if inside := next((each for each in tree.skills if paths.below(paths.absolute(output), each.path)), None):
        raise UsageError(f"{output} would become part of the skill {inside.shown}. Write it somewhere else.")
    if os.path.exists(output) and os.path.isdir(output) != per_skill:
        raise UsageError(f"{output} is {'a file' if per_skill else 'a folder'}. Only --per-skill writes into a folder.")
    snapshot, report, _, withheld = Publisher().publish(project, run=in_parallel)
    show_report(report, form)
    if code := exit_code(report, strict=strict or project.settings.strict):
        log("Nothing was written.")
        raise typer.Exit(code)
    for path, reason in withheld.items():
        log(inert(f"Withheld {path}: {reason}."))
    if per_skill:
        _write_uploads(snapshot, output)
        log(f"Wrote {plural(len(snapshot.entries), 'zip')} to {inert(output)}.")
        return
    os.makedirs(paths.parent(paths.absolute(output)), exist_ok=True)
    with replacing(output) as file:
        write_snapshot(snapshot, file)
    log(f"Wrote {inert(output)}: {plural(len(snapshot.entries), 'skill')}, {size(os.path.getsize(output))}.")


def _write_uploads(snapshot: "Snapshot", folder: str) -> None:
    from skilllint.catalog.archive import write_upload

    by_name: dict[str, str] = {}
    for place in snapshot.frontmatters:
        if (other := by_name.setdefault(paths.name(place), place)) != place:
            raise UsageError(f"{other} and {place} would both be {paths.name(place)}.zip. Rename one of them.")
    os.makedirs(folder, exist_ok=True)
    for name, place in by_name.items():
        with replacing(os.path.join(folder, f"{name}.zip")) as file:
            write_upload(snapshot, place, file)
