"""`skilllint check`."""

import os
from contextlib import ExitStack
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.atomic import write_atomically
from skilllint.base.errors import UsageError
from skilllint.baseline import Baseline, is_baseline_file
from skilllint.checks import RULES
from skilllint.cli import options, scopes
from skilllint.cli.options import Format, listed, open_project, require_skills
from skilllint.cli.outputs import log_recorded, output_path
from skilllint.cli.reporting import Linted, exit_code, show_report
from skilllint.cli.scopes import CheckInput
from skilllint.cli.terminal import log
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, read_text
from skilllint.output.summary import shown_findings
from skilllint.project.tree import Tree
from skilllint.runner import Project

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
        Rules, typer.Option(metavar="RULE", autocompletion=options.rules, help="Do not report this rule. Repeatable.")
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the safe fixes.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="With --fix or --diff, include fixes that may change the meaning.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print the fixes as a diff instead of applying them.")] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Hide the findings that this baseline lists.")
    ] = None,
    write_baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the current findings as a baseline.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="Report only findings that are new since this branch or commit.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Check the files as they are staged in git.")] = False,
    hook: Annotated[
        bool, typer.Option("--hook", help="For pre-commit: report on the skills that a commit affects.")
    ] = False,
    summary: Annotated[
        str | None, typer.Option(metavar="FILE", help="Append the report to this file as Markdown.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
    allow_empty: options.AllowEmpty = False,
    no_cache: options.NoCache = False,
    verbose: options.Hints = False,
) -> None:
    """Find problems that stop skills and plugins from loading or working."""
    if watch and (fix or diff or staged or write_baseline or since or hook):
        raise UsageError("--watch cannot be used with --fix, --diff, --staged, --since, --hook or --write-baseline.")
    if unsafe_fixes and not (fix or diff):
        raise UsageError("--unsafe-fixes needs --fix to apply the fixes, or --diff to show them.")
    if write_baseline and (since or hook):
        raise UsageError("--write-baseline saves all findings, so it cannot be used with --since or --hook.")
    # pre-commit passes the SKILL.md files that it selected. Other arguments are paths to check.
    hook_files = [path for path in given or () if hook and paths.is_skill_file(paths.absolute(path))]
    check_paths = [path for path in given or () if not (hook and paths.is_skill_file(paths.absolute(path)))]
    new_baseline = output_path(write_baseline, "baseline", is_baseline_file) if write_baseline else None

    def load_project(source: FileSystem = DISK) -> Project:
        baseline_path = None if write_baseline or not baseline else paths.absolute(baseline)
        lists = {"targets": listed(target), "select": listed(select), "ignore": listed(ignore)}
        return open_project(
            check_paths, source, strict=strict, baseline=baseline_path, without_baseline=bool(write_baseline), **lists
        )

    def show(report: Report) -> None:
        show_report(report, form, verbose=verbose, may_fold=not select)

    if watch:
        from skilllint.cli.watch import keep_checking

        keep_checking(load_project, show)
        return
    project = load_project()
    with ExitStack() as stack:
        if since:
            scope = scopes.since(project, stack, since, is_staged=staged or hook, reopen=load_project)
        elif hook:
            scope = scopes.for_hook(project, stack, hook_files, load_project)
        else:
            scope = scopes.staged(project, stack, load_project) if staged else CheckInput(project)
        if upload := _upload(project, may_change=fix or diff or staged or hook or bool(since)):
            from skilllint.uploads import lint_upload

            linted = Linted(*lint_upload(project, upload))
        else:
            linted = scope.lint(use_cache=not no_cache, is_fixing=fix or diff)
        tree, report = linted
        if not (allow_empty or hook):
            require_skills(project, tree, report)
        strict = scope.project.settings.strict
        # Fixes are written to the working tree, so they do not change what git would commit.
        staged_code = 0 if scope.source is DISK else exit_code(report, strict=strict)
        if fix or diff:
            from skilllint.cli.fixing import fixed_report

            report = fixed_report(scope, tree, report, unsafe=unsafe_fixes, hints=verbose, as_diff=diff)
    if new_baseline:
        report = _write_baseline(project, tree, report, new_baseline, is_partial=bool(check_paths or select or ignore))
    if summary:
        from skilllint.output.github import job_summary

        with open(summary, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(f"{line}\n" for line in job_summary(report, verbose=verbose))
    is_silent = hook and form == Format.text and not shown_findings(report, verbose=verbose)
    if not (diff or is_silent):
        show(report)
    raise typer.Exit(max(staged_code, exit_code(report, strict=strict)))


def _upload(project: Project, *, may_change: bool) -> str | None:
    path = options.named_zip(project)
    if path and may_change:
        raise UsageError("--fix, --diff, --staged, --since and --hook cannot be used on a zip. Unpack it first.")
    return path


def _write_baseline(project: Project, tree: Tree, report: Report, path: str, *, is_partial: bool) -> Report:
    shown, known = paths.relative(path, project.base), Baseline.of(report.findings, project.base)
    if not os.path.isdir(paths.parent(path)):
        raise UsageError(f"cannot write {shown}: its folder does not exist.")
    checked = {*tree.roots, *(folder.path for folder in tree.skills)}

    def was_checked(place: str, rule: str) -> bool:
        is_on = rule not in RULES or project.settings.final_severity(rule, place, "error")
        return bool(is_on) and not checked.isdisjoint((place, *paths.ancestors(place)))

    stored = Baseline.read(path).renewed(known, was_checked) if is_partial and read_text(DISK, path) else known
    write_atomically(path, stored.serialised(path))
    log_recorded(report, shown)
    report = known.subtract_from(report, project.base)
    log("To use it, pass --baseline or set the baseline key in skilllint.toml.")
    return report
