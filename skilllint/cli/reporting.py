"""Runs `lint()` for a command, with the cache, several processes and a progress line, and prints the report."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.cli.options import Format
from skilllint.cli.terminal import show, style_for, with_progress
from skilllint.findings import INTERNAL_ERROR, Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.repository import repository_of
from skilllint.output.json_format import check_json, dumps
from skilllint.output.mirrors import once_for_mirrors
from skilllint.output.reach import host_focus
from skilllint.output.repository_paths import from_repository_root
from skilllint.output.summary import shown_findings, summary
from skilllint.output.text import concise, detailed
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.runner import Project
from skilllint.settings import Settings
from skilllint.stages.parallel import check_in_parallel
from skilllint.stages.skills import SkillResult, check_skills

# Below this, checking is quicker than opening the cache.
_FEWEST_SKILLS_TO_CACHE = 16


def _run(folders: Sequence[SkillDirectory], settings: Settings) -> Iterable[SkillResult]:
    return with_progress(check_in_parallel(folders, settings), len(folders))


class Linted(NamedTuple):
    tree: Tree
    report: Report


def lint_cached(project: Project, source: FileSystem = DISK, *, use_cache: bool) -> Linted:
    tree = project.read(source)
    run = _run if source is DISK else check_skills  # git is read through one pipe, which processes cannot share
    if not use_cache or len(tree.skills) < _FEWEST_SKILLS_TO_CACHE:
        return Linted(tree, project.lint(tree, run=run))
    from skilllint.cache import Cache

    key = (project.base, project.roots, project.settings, source is DISK)
    cache = Cache.read(key)
    report = project.lint(tree, cache, run)
    cache.write(key)
    return Linted(tree, report)


def show_report(report: Report, form: Format, *, verbose: bool = False, may_fold: bool = True) -> None:
    if form in (Format.text, Format.concise):
        report = once_for_mirrors(report)
    elif form in (Format.sarif, Format.github):
        base = paths.absolute(".")
        report = from_repository_root(report, base, repository_of(DISK, base) or base)
    show(list(_lines(report, form, verbose=verbose, may_fold=may_fold)))


def _lines(report: Report, form: Format, *, verbose: bool, may_fold: bool) -> Iterator[str]:
    findings = shown_findings(report, verbose=verbose)
    style = style_for(sys.stdout)
    match form:
        case Format.json:
            yield dumps(check_json(report, findings))
            return
        case Format.sarif:
            from skilllint.output.sarif import sarif

            yield dumps(sarif(findings, report.skills))
            return
        case Format.github:
            from skilllint.output.github import annotation

            yield from map(annotation, findings)
        case Format.concise:
            yield from concise(findings, style)
        case Format.text:
            yield from detailed(findings, style, may_fold=may_fold, focus=host_focus(report, verbose=verbose))
    yield from summary(report, style, verbose=verbose)


def exit_code(report: Report, *, strict: bool) -> int:
    if any(finding.rule == INTERNAL_ERROR for finding in report.findings):
        return 2
    return int(bool(report.count_of("error") or (strict and report.count_of("warning"))))
