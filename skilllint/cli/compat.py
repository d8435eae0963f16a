"""`skilllint compat`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from skilllint.cli import options
from skilllint.cli.reporting import lint_cached
from skilllint.cli.terminal import log, show, style_for
from skilllint.findings import INTERNAL_ERROR
from skilllint.output.compat import only_for_hosts
from skilllint.output.json_format import compat_json, dumps
from skilllint.output.summary import left_out_note
from skilllint.output.text import concise
from skilllint.settings import ALL


class CompatFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def compat(
    given: options.Paths = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST", autocompletion=options.hosts, help="Show only this host. Repeatable."),
    ] = None,
    form: Annotated[CompatFormat, typer.Option("--format", help="The output format.")] = CompatFormat.text,
    context_size: options.ContextSize = None,
    allow_empty: options.AllowEmpty = False,
    no_cache: options.NoCache = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List every skill and every reason.")] = False,
) -> None:
    """Show which skills each host loads, why it skips others, and their token cost."""
    from skilllint.output.compat_markdown import compat_markdown
    from skilllint.output.compat_text import compat_text

    targets = options.listed(target)
    project = options.open_project(given, without_baseline=True, context_size=context_size, targets=targets)
    if archive := options.named_zip(project):
        from skilllint.uploads import lint_upload

        tree, report = lint_upload(project, archive)
    else:
        tree, report = lint_cached(project, use_cache=not no_cache)
    if not allow_empty:
        options.require_skills(project, tree)
    hosts = project.settings.profiles
    if targets and ALL not in targets:
        hosts = {name: host for name, host in hosts.items() if name in targets}
        report = only_for_hosts(report, hosts)
    if form == CompatFormat.json:
        show([dumps(compat_json(report, hosts))])
    elif form == CompatFormat.markdown:
        show(compat_markdown(report, hosts))
    else:
        show(compat_text(report, hosts, style_for(sys.stdout), verbose=verbose))
        show(left_out_note(report))
    if crashes := [finding for finding in report.findings if finding.rule == INTERNAL_ERROR]:
        log("\n".join(concise(crashes, style_for(sys.stderr))))
        raise typer.Exit(2)
