"""A run as the command line makes it: cached, on several processes, with progress, and its report."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.cli.options import Format
from skilllint.cli.terminal import show, style_for, with_progress
from skilllint.engine.content import SkillResult, check_skills
from skilllint.engine.memo import Memo, is_steady
from skilllint.engine.parallel import in_parallel
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.findings import INTERNAL_ERROR, Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.repository import repository_of
from skilllint.output.json_format import check_json, dumps
from skilllint.output.mirrors import once_for_mirrors
from skilllint.output.repository_paths import from_repository_root
from skilllint.output.summary import shown_findings, summary
from skilllint.output.text import concise, detailed
from skilllint.project.tree import SkillDirectory, Tree

# Below this, checking is quicker than opening the cache.
_FEWEST_SKILLS_TO_CACHE = 16


def _run(folders: Sequence[SkillDirectory], settings: Settings) -> Iterable[SkillResult]:
    return with_progress(in_parallel(folders, settings), len(folders))


class Linted(NamedTuple):
    tree: Tree
    report: Report
    memo: Memo | None = None


def lint_cached(project: Project, source: FileSystem = DISK, *, use_cache: bool) -> Linted:
    began = time.time_ns()
    tree = project.read(source)
    run = _run if source is DISK else check_skills  # git is asked through one pipe, which processes cannot share
    if not use_cache:
        return Linted(tree, project.lint(tree, run=run))
    if len(tree.skills) < _FEWEST_SKILLS_TO_CACHE:
        (memo := Memo()).begin(began)
        return Linted(tree, project.lint(tree, memo, run), memo)
    from skilllint.engine.cache import load_memo, store_memo

    (memo := load_memo(key := (project.base, project.roots, project.settings, source is DISK))).begin(began)
    report = project.lint(tree, memo, run)
    if memo.is_changed:
        memo.keep_only({folder.path for folder in tree.skills})
        store_memo(key, memo)
    return Linted(tree, report, memo)


def show_report(report: Report, form: Format, *, verbose: bool = False, may_fold: bool = True) -> list[str]:
    if form in (Format.text, Format.concise):
        report = once_for_mirrors(report)
    elif form in (Format.sarif, Format.github):
        base = paths.absolute(".")
        report = from_repository_root(report, base, repository_of(DISK, base) or base)
    show(lines := list(_lines(report, form, verbose=verbose, may_fold=may_fold)))
    return lines


def keep_output(reopen: Callable[[], Project], project: Project, linted: Linted, lines: list[str], code: int) -> None:
    """For a run that only reported on the disk, and whose files have all come to rest."""
    from skilllint.cli.replay import keep_for_replay
    from skilllint.fs.evidence import evidence_of

    memo = linted.memo
    if memo and memo.is_whole and is_steady(linted.report.findings):
        reads = [*memo.reads, project.settings_reads()]
        evidence = evidence_of(reads, project.roots, memo.settled_before)
        # A config that was deleted during the run has left no newer file to tell of it.
        if evidence and reopen().settings == project.settings:
            keep_for_replay(evidence, lines, code)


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
            yield from detailed(findings, style, may_fold=may_fold)
    yield from summary(report, style, verbose=verbose)


def exit_code(report: Report, *, strict: bool) -> int:
    if any(finding.rule == INTERNAL_ERROR for finding in report.findings):
        return 2
    return int(bool(report.count_of("error") or (strict and report.count_of("warning"))))
