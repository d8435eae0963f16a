"""`skilllint check`."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.model import Report
from skilllint.base.wording import inert, plural
from skilllint.cli import options
from skilllint.cli.options import Format, listed, open_project, require_skills
from skilllint.cli.reporting import exit_code, lint_disk, show_report
from skilllint.cli.terminal import log
from skilllint.engine.baseline import Baseline
from skilllint.engine.project import Project
from skilllint.tree.disk import DISK
from skilllint.tree.source import Source, stat_or_none

Rules = list[str] | None


def check(
    given: options.Paths = None,
    target: options.Targets = None,
    form: options.FormatOption = Format.text,
    strict: options.Strict = False,
    select: Annotated[
        Rules, typer.Option(metavar="RULE", autocompletion=options.rules, help="Report only this rule. Repeatable.")
    ] = None,
    ignore: Annotated[
        Rules, typer.Option(metavar="RULE", autocompletion=options.rules, help="Never report this rule. Repeatable.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the safe fixes.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="Include fixes that may change meaning.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show the fixes as a diff, and write nothing.")] = False,
    baseline: Annotated[str | None, typer.Option(metavar="FILE", help="Report only what is not in this file.")] = None,
    write_baseline: Annotated[str | None, typer.Option(metavar="FILE", help="Record the findings as known.")] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Check what git would commit.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
    allow_empty: options.AllowEmpty = False,
    no_cache: options.NoCache = False,
    verbose: options.Hints = False,
) -> None:
    """Find what stops skills from loading or working."""
    if watch and (fix or diff or staged or write_baseline):
        raise UsageError("--watch only reports. Leave out --fix, --diff, --staged and --write-baseline.")
    if unsafe_fixes and not (fix or diff):
        raise UsageError("--unsafe-fixes needs --fix to apply the fixes, or --diff to show them.")

    def project_now() -> Project:
        known = None if write_baseline or not baseline else paths.absolute(baseline)
        lists = {"targets": listed(target), "select": listed(select), "ignore": listed(ignore)}
        return open_project(given, strict=strict, baseline=known, without_baseline=bool(write_baseline), **lists)

    def present(report: Report) -> None:
        show_report(report, form, verbose=verbose, may_fold=not select)

    if watch:
        from skilllint.cli.watch import keep_checking

        keep_checking(project_now, present)
        return
    project = project_now()
    with ExitStack() as stack:
        source: Source = DISK
        if upload := _upload(project, may_change=fix or diff or staged):
            from skilllint.engine.uploads import lint_upload

            tree, report = lint_upload(project, upload)
        elif staged:
            project, source = _staged(project, stack)
            tree = project.read(source)
            report = project.lint(tree)
        else:
            tree, report = lint_disk(project, use_cache=not no_cache)
        if not allow_empty:
            require_skills(project, tree, report)
        if fix or diff:
            from skilllint.cli.fixing import apply_fixes, show_fixes
            from skilllint.edits.fixer import plan_fixes

            planned = plan_fixes(project, tree, report, unsafe=unsafe_fixes, hints=verbose)
            if diff:
                show_fixes(project, planned)
                raise typer.Exit(exit_code(report, strict=project.settings.strict))
            report = apply_fixes(project, source, tree, planned) or report
    _finish(project, report, write_baseline, present)


def _upload(project: Project, *, may_change: bool) -> str | None:
    """A zip that is named by itself. Among other paths, as a hook passes them, it is one more file."""
    [path, *others] = project.roots
    if others or paths.suffix(path) not in (".zip", ".skill") or not os.path.isfile(path):
        return None
    if may_change:
        raise UsageError("a zip is only read. Leave out --fix, --diff and --staged.")
    return path


def _staged(project: Project, stack: ExitStack) -> tuple[Project, Source]:
    from skilllint.tree.staged import staged_source

    # Git names files by their real paths.
    roots = [DISK.resolve(root) if os.path.lexists(root) else root for root in project.roots]
    source = stack.enter_context(staged_source(roots[0] if os.path.isdir(roots[0]) else project.base))
    # A folder with nothing staged in it is empty, not missing; so is one that the commit deletes.
    present = tuple(root for root in roots if stat_or_none(source, root) or not _is_expected(project, root))
    return project._replace(roots=present), source


def _is_expected(project: Project, root: str) -> bool:
    return os.path.lexists(root) or root in (paths.resolve(project.settings.root, p) for p in project.settings.paths)


def _finish(project: Project, report: Report, write_baseline: str | None, present: Callable[[Report], None]) -> None:
    if write_baseline:
        from skilllint.base.atomic import write_atomically

        path, known = paths.absolute(write_baseline), Baseline.of(report.findings, project.base)
        if not os.path.isdir(paths.parent(path)):
            raise UsageError(f"cannot write {write_baseline}: its folder does not exist.")
        write_atomically(path, known.serialised(path))
        report = known.subtract_from(report, project.base)
        log(f"Recorded {plural(report.baselined, 'finding')} in {inert(write_baseline)}.")
        log("Use it with --baseline, or with the baseline key in skilllint.toml.")
    present(report)
    raise typer.Exit(exit_code(report, strict=project.settings.strict))
