"""`skilllint verify`."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.base.errors import UsageError
from skilllint.base.limits import MIB
from skilllint.base.wording import plural, printable, size
from skilllint.cli import options
from skilllint.cli.options import Format, listed
from skilllint.cli.reporting import exit_code, show_report
from skilllint.cli.terminal import log

if TYPE_CHECKING:
    from skilllint.preview.catalog.snapshot import Snapshot

Texts = list[str] | None


def verify(
    words: Annotated[list[str], typer.Argument(metavar="URL | -- COMMAND...", help="The server, or how to launch it.")],
    header: Annotated[Texts, typer.Option(metavar="'NAME: VALUE'", help="Send this HTTP header. Repeatable.")] = None,
    against: Annotated[str | None, typer.Option(metavar="PATH", help="Compare with a folder or a snapshot.")] = None,
    skill: Annotated[Texts, typer.Option(metavar="URI", help="Audit this unlisted skill too. Repeatable.")] = None,
    legacy: Annotated[bool, typer.Option("--legacy", help="Speak the protocol from before 2026-07-28.")] = False,
    max_pages: Annotated[int, typer.Option(metavar="N", min=1, help="Stop after N pages of one list.")] = 1000,
    max_mib: Annotated[int, typer.Option(metavar="N", min=1, help="Stop after fetching N MiB.")] = 256,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.1, help="Stop after this long.")] = 300,
    target: options.Targets = None,
    form: options.FormatOption = Format.text,
    strict: options.Strict = False,
    allow_empty: options.AllowEmpty = False,
    verbose: options.Hints = False,
) -> None:
    """Audit a Skills over MCP server."""
    import asyncio

    from skilllint.checks.serving import unverified
    from skilllint.preview.audit import Audit, Limits
    from skilllint.preview.verify import compare, report_of, run_audit

    server, name = _server(words)
    settings = options.open_project(None, targets=listed(target), strict=strict, without_baseline=True).settings
    local = _local_snapshot(against) if against else None
    audit = Audit(Limits(max_pages, max_mib * MIB, timeout))
    is_complete = asyncio.run(run_audit(audit, server, _headers(header or []), skill or [], legacy=legacy))
    is_empty = is_complete and not audit.entries and not allow_empty
    if is_empty and not audit.violations:
        audit.note(unverified, ("the server lists no skills", "name one with --skill URI, or pass --allow-empty"))
    count_before_comparing = len(audit.violations)
    if local and is_complete:
        compare(audit, local)
    is_equal = local and is_complete and len(audit.violations) == count_before_comparing
    report = report_of(audit, name, settings)
    show_report(report, form, verbose=verbose)
    total = size(sum(len(file.data) for file in audit.files.values()))
    log(printable(f"Read {plural(len(audit.files), 'file')} ({total}) over protocol {audit.protocol}."))
    if is_equal:
        log(printable(f"What is deployed equals {against}."))
    raise typer.Exit(2 if is_empty and not report.count_of("error") else exit_code(report, strict=settings.strict))


def _server(words: list[str]) -> tuple[str | list[str], str]:
    """The URL or command, and a name for it without credentials."""
    from urllib.parse import urlsplit

    if len(words) == 1 and words[0].lower().startswith(("http://", "https://")):
        try:
            url = urlsplit(words[0])
        except ValueError as error:
            raise UsageError(f"that is not a URL: {error}.") from None
        return words[0], f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
    # A mistyped URL must not be run as a program.
    if "--" not in sys.argv:
        raise UsageError("give a URL that starts with http:// or https://, or a command after --.")
    return words, words[0]


def _headers(given: list[str]) -> dict[str, str]:
    parts = [header.partition(":") for header in given]
    if not all(name.strip() and colon and (name + value).isascii() for name, colon, value in parts):
        raise UsageError("write each header in ASCII, as --header 'NAME: VALUE'.")
    return {name.strip(): value.strip() for name, _, value in parts}


def _local_snapshot(path: str) -> "Snapshot":
    """Skills with errors are included in the comparison."""
    from skilllint.checks.serving import unservable_skill
    from skilllint.preview.catalog.archive import read_snapshot
    from skilllint.preview.catalog.publisher import Publisher

    if options.is_archive(path):
        with open(path, "rb") as stream:
            return read_snapshot(stream, path)
    project = options.open_catalog(path, None)
    lenient = replace(project.settings, select=[unservable_skill.name])
    return Publisher().publish(project._replace(settings=lenient)).snapshot
