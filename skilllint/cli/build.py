"""`skilllint build`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.base import paths
from skilllint.base.atomic import replacing
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable, series, size
from skilllint.cli import options
from skilllint.cli.options import Format
from skilllint.cli.outputs import output_path, require_outside_skills
from skilllint.cli.reporting import exit_code, show_report
from skilllint.cli.terminal import log
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import OverlayFileSystem
from skilllint.project.tree import Tree
from skilllint.runner import Project
from skilllint.stages.parallel import check_in_parallel

if TYPE_CHECKING:
    from skilllint.fix.adapt import Adapted
    from skilllint.preview.catalog.publisher import Publication
    from skilllint.preview.catalog.snapshot import Snapshot


def build(
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The zip; or a folder, with --per-skill.")
    ],
    given: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH]", help="A folder. Default: the configured paths, skills, or the current folder."
        ),
    ] = None,
    target: options.Targets = None,
    per_skill: Annotated[bool, typer.Option("--per-skill", help="Write one zip per skill, for upload forms.")] = False,
    form: options.FormatOption = Format.text,
    strict: options.Strict = False,
) -> None:
    """Pack skills into a reproducible snapshot, or into zips for a target's upload form."""
    from skilllint.preview.catalog.archive import is_snapshot_file, write_snapshot
    from skilllint.preview.catalog.publisher import Publisher

    project = options.open_catalog(given, target)
    tree = project.read()
    options.require_skills(project, tree)
    require_outside_skills(output, tree)
    if per_skill and os.path.exists(output) and not os.path.isdir(output):
        raise UsageError(f"{output} is a file. --per-skill writes into a folder.")
    path = output if per_skill else output_path(output, "snapshot", is_snapshot_file)
    copies = _adapted_copies(project, tree)
    source = OverlayFileSystem(DISK, {each.folder.main_path: each.data for each in copies}) if copies else DISK
    publication = Publisher().publish(project, source, check_in_parallel)
    report = _with_missing_files_as_errors(publication)
    show_report(report, form)
    if code := exit_code(report, strict=strict or project.settings.strict):
        log("Nothing was written.")
        raise typer.Exit(code)
    _log_changes(publication, copies)
    snapshot = publication.snapshot
    if per_skill:
        _write_uploads(snapshot, output)
        return
    os.makedirs(paths.parent(path), exist_ok=True)
    with replacing(path) as file:
        write_snapshot(snapshot, file)
    log(f"Wrote {printable(output)}: {plural(len(snapshot.entries), 'skill')}, {size(os.path.getsize(path))}.")


def _adapted_copies(project: Project, tree: Tree) -> "list[Adapted]":
    from skilllint.fix.adapt import adapted

    if not project.settings.targets:
        return []
    return [copy for skill in tree.skills if (copy := adapted(skill, project.settings))]


def _with_missing_files_as_errors(publication: "Publication") -> Report:
    """An archive must not lack a file that a SKILL.md refers to. `check` reports each of these as a warning."""
    report = publication.report
    skill_files = {paths.join(skill.path, paths.SKILL_FILE) for skill in report.skills}
    findings = []
    for finding in report.findings:
        links_to_ignored_file = finding.path in skill_files and "ignored" in finding.traits
        if finding.path in publication.needed or links_to_ignored_file:
            message = f"{finding.message}; the archive would lack a file that {paths.SKILL_FILE} refers to"
            findings.append(finding._replace(severity="error", message=message))
        else:
            findings.append(finding)
    if unreported := publication.needed.keys() - {finding.path for finding in findings}:
        path = min(unreported)
        raise UsageError(f"{path} cannot be packed ({publication.withheld[path]}), but its skill refers to it.")
    return report._replace(findings=tuple(findings))


def _log_changes(publication: "Publication", copies: "Sequence[Adapted]") -> None:
    for path, reason in publication.withheld.items():
        log(printable(f"Withheld {path}: {reason}."))
    for copy in copies:
        keys = series(copy.removed_keys, "and")
        log(
            printable(
                f"Left {keys} out of the copy of {copy.folder.display_path}, which a target would otherwise reject."
            )
        )
        if copy.restrictions:
            log(
                printable(
                    f"warning: without {series(copy.restrictions, 'and')}, anyone may call {copy.folder.name} there."
                )
            )


def _write_uploads(snapshot: "Snapshot", directory: str) -> None:
    from skilllint.preview.catalog.archive import is_upload_file, write_upload

    skills_by_zip: dict[str, str] = {}
    for skill in snapshot.frontmatters:
        name = f"{paths.name(skill)}.zip"
        if name in skills_by_zip:
            raise UsageError(f"{skills_by_zip[name]} and {skill} would both be {name}. Rename one of them.")
        skills_by_zip[name] = skill
    # Check every destination before writing the first.
    destinations = {
        skill: output_path(os.path.join(directory, name), "skill zip", is_upload_file)
        for name, skill in skills_by_zip.items()
    }
    os.makedirs(directory, exist_ok=True)
    for skill, path in destinations.items():
        with replacing(path) as file:
            write_upload(snapshot, skill, file)
    log(f"Wrote {plural(len(destinations), 'zip')} to {printable(directory)}.")
    for name in sorted(os.listdir(directory)):
        path = os.path.join(directory, name)
        if name.endswith(".zip") and name not in skills_by_zip and os.path.isfile(path) and is_upload_file(path):
            log(printable(f"warning: {path} is from an earlier build. Delete it if its skill was removed or renamed."))
