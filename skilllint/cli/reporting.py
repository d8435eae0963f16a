"""A run as the command line makes it: cached, on several processes, with progress, and its report."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from skilllint.base.model import INTERNAL_ERROR, Report
from skilllint.cli.options import Format
from skilllint.cli.terminal import show, style_for, with_progress
from skilllint.engine.content import SkillResult, check_skills
from skilllint.engine.memo import Memo
from skilllint.engine.parallel import in_parallel
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.report.json_format import check_json, dumps
from skilllint.report.mirrors import once_for_mirrors
from skilllint.report.summary import shown_findings, summary
from skilllint.report.text import concise, detailed
from skilllint.tree.disk import DISK
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.source import Source

# Below this, checking is quicker than opening the cache.
_FEWEST_SKILLS_TO_CACHE = 16


def _run(folders: Sequence[SkillFolder], settings: Settings) -> Iterable[SkillResult]:
    return with_progress(in_parallel(folders, settings), len(folders))


def lint_cached(project: Project, source: Source = DISK, *, use_cache: bool) -> tuple[Tree, Report]:
    memo = Memo()
    tree = project.read(source)
    run = _run if source is DISK else check_skills  # git is asked through one pipe, which processes cannot share
    if not use_cache or len(tree.skills) < _FEWEST_SKILLS_TO_CACHE:
        return tree, project.lint(tree, run=run)
    from skilllint.engine.cache import Cache

    cache = Cache((project.base, project.roots, project.settings, source is DISK))
    memo.records = cache.load()
    report = project.lint(tree, memo, run)
    if memo.is_changed:
        memo.keep_only({folder.path for folder in tree.skills})
        cache.store(memo.records)
    return tree, report


def show_report(report: Report, form: Format, *, verbose: bool = False, may_fold: bool = True) -> None:
    show(_lines(once_for_mirrors(report), form, verbose=verbose, may_fold=may_fold))


def _lines(report: Report, form: Format, *, verbose: bool, may_fold: bool) -> Iterator[str]:
    findings = shown_findings(report, verbose=verbose)
    style = style_for(sys.stdout)
    match form:
        case Format.json:
            yield dumps(check_json(report, findings))
            return
        case Format.sarif:
            from skilllint.report.sarif import sarif

            yield dumps(sarif(findings, report.skills))
            return
        case Format.github:
            from skilllint.report.github import annotation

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
