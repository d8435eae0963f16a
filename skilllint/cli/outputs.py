"""Protects existing files from a command's output, and reports what was written."""

import os
from collections.abc import Callable

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable, series
from skilllint.cli.terminal import log
from skilllint.findings import INTERNAL_ERROR, Report
from skilllint.fs.disk import DISK
from skilllint.output.mirrors import once_for_mirrors
from skilllint.project.tree import Tree


def output_path(given: str, kind: str, is_of_kind: Callable[[str], bool]) -> str:
    """The real path to write to. An existing file is replaced only if it is empty or of the same `kind`."""
    path = DISK.resolve(paths.absolute(given))
    if os.path.isdir(given):
        raise UsageError(f"{given} is a folder. Name a file.")
    if os.path.exists(given) and not os.path.isfile(given):
        raise UsageError(f"{given} is not a regular file. Name a file.")
    if os.path.isfile(path) and os.path.getsize(path) and not is_of_kind(path):
        raise UsageError(f"{given} exists and is not a {kind} that skilllint wrote. Name another file, or delete it.")
    return path


def require_outside_skills(given: str, tree: Tree) -> None:
    path = DISK.resolve(paths.absolute(given))
    for skill in tree.skills:
        inside = paths.below(path, DISK.resolve(skill.path))
        # Files that git ignores are not packed.
        if inside is not None and skill.ignored.isdisjoint((inside, *paths.ancestors(inside))):
            raise UsageError(f"{given} would become part of the skill {skill.display_path}. Write it somewhere else.")


def log_recorded(report: Report, baseline: str) -> None:
    """Counts a new baseline's findings as `check` counts them: copies of a skill once, and hints separately."""
    report = report._replace(findings=tuple(found for found in report.findings if found.rule != INTERNAL_ERROR))
    shown = once_for_mirrors(report)
    counts = [plural(shown.count_of(kind), kind) for kind in ("error", "warning") if shown.count_of(kind)]
    log(f"Recorded {series(counts, 'and') or 'no errors or warnings'} in {printable(baseline)}.")
    if hints := shown.count_of("info"):
        log(f"It also covers {plural(hints, 'hint')}, which only --verbose shows.")
