"""Arguments that several commands take, and the project that they describe."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.checks import RULES
from skilllint.config import load_settings
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.letter_case import spelled_as_on_disk
from skilllint.hosts.load import bundled_profiles
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import Tree
from skilllint.runner import Project
from skilllint.settings import ALL


class PlainFormat(StrEnum):
    text = "text"
    json = "json"


class Format(StrEnum):
    text = "text"
    concise = "concise"
    json = "json"
    sarif = "sarif"
    github = "github"


def hosts(incomplete: str) -> list[str]:
    return [name for name in (ALL, *bundled_profiles()) if name.startswith(incomplete)]


def rules(incomplete: str) -> list[str]:
    return [name for name in RULES if name.startswith(incomplete)]


def rules_and_hosts(incomplete: str) -> list[str]:
    return [*rules(incomplete), *(name for name in hosts(incomplete) if name != ALL)]


Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATH]...",
        help="Skills, folders to search, or one zip. Default: the configured paths, or the current folder.",
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HOST",
        autocompletion=hosts,
        help="Report an error if this host rejects a skill. Repeat it for several hosts, or pass 'all'.",
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="The output format.")]
PlainFormatOption = Annotated[PlainFormat, typer.Option("--format", help="The output format.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 1 on warnings too.")]
AllowEmpty = Annotated[bool, typer.Option("--allow-empty", help="Do not fail if no skills are found.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Do not read or write the cache.")]
ContextSize = Annotated[
    int | None,
    typer.Option(
        metavar="TOKENS", min=1, help="The model's context window. Default: that of each host's default model."
    ),
]
Hints = Annotated[bool, typer.Option("--verbose", "-v", help="Also show hints, and list every affected host.")]


def listed(values: Iterable[str] | None) -> list[str]:
    """An option can be repeated, or given a comma-separated list."""
    return [word.strip() for value in values or () for word in value.split(",") if word.strip()]


def open_project(given: Sequence[str] | None, source: FileSystem = DISK, **flags: Any) -> Project:
    """Flags override the config, which is searched for from the paths' common parent or the current folder."""
    base = spelled_as_on_disk(paths.absolute("."))
    roots = [spelled_as_on_disk(paths.absolute(path)) for path in _expand_wildcards(given or ())]
    start = (
        next((f for f in (roots[0], *paths.ancestors(roots[0])) if _contains_all(f, roots)), base) if roots else base
    )
    settings = load_settings(start, source)
    if ignored := flags.pop("ignore", None):
        flags["ignore"] = [*settings.ignore, *ignored]
    if flags.pop("without_baseline", False):
        settings = replace(settings, baseline=None)
    settings = replace(settings, **{key: value for key, value in flags.items() if value})
    # A baseline that is named on the command line need not be in the repository.
    return Project.open(base, roots, settings, DISK if flags.get("baseline") else source)


def _expand_wildcards(arguments: Iterable[str]) -> Iterator[str]:
    """Windows shells leave `*` and `~` to the program. A path that exists is taken literally."""
    for argument in arguments:
        if os.name != "nt" or os.path.lexists(argument):
            yield argument
        else:
            from glob import glob

            yield from sorted(glob(os.path.expanduser(argument), recursive=True)) or [argument]


def _contains_all(folder: str, roots: Sequence[str]) -> bool:
    return all(paths.below(root, folder) is not None for root in roots)


def open_catalog(given: str | None, targets: Iterable[str] | None) -> Project:
    """The project that `preview` and `build` serve. They ignore the baseline."""
    project = open_project([given] if given else None, targets=listed(targets), without_baseline=True)
    if not (given or project.settings.paths) and os.path.isdir(CATALOG_NAME):
        project = project._replace(roots=(paths.join(project.base, CATALOG_NAME),))
    if missing := next((root for root in project.roots if not os.path.exists(root)), None):
        shown = paths.relative(missing, project.base)
        raise UsageError(f"{shown} does not exist. Pass a folder of skills, or create a skill with: skilllint new NAME")
    return project


def named_zip(project: Project) -> str | None:
    """A zip that is the only path. Among other paths, as a hook passes them, it is an ordinary file."""
    path, *others = project.roots
    is_zip = paths.suffix(path) in (".zip", ".skill") and os.path.isfile(path)
    return path if is_zip and not others else None


def is_archive(path: str) -> bool:
    return os.path.isfile(path) and not paths.is_skill_file(paths.absolute(path))


def require_skills(project: Project, tree: Tree, report: Report | None = None) -> None:
    """Fails if there are no skills, unless a finding already explains why."""
    if not tree.skills and not tree.unreadable and not (report and report.findings):
        where = ", ".join(paths.relative(root, project.base) for root in project.roots)
        raise UsageError(
            f"no SKILL.md in {'this folder' if where == '.' else where} (ignored files were not searched). "
            "Pass another path, or create a skill with: skilllint new NAME"
        )
