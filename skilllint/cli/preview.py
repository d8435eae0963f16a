"""`skilllint preview`."""

from typing import Annotated

import typer

from skilllint.cli import options


def preview(
    given: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH]",
            help="A folder or a snapshot. Default: the configured paths, skills, or the current folder.",
        ),
    ] = None,
    target: options.Targets = None,
    stdio: Annotated[bool, typer.Option("--stdio", help="Serve on stdin and stdout, for a host to launch.")] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="PORT", min=0, max=65535, help="0 for any. Default: 6420, or any if that is taken."),
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Beyond loopback, this needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", envvar="SKILLLINT_TOKEN", help="Require this bearer token.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Accept this host name too. Repeatable.")
    ] = None,
) -> None:
    """Serve skills over MCP, with live reload and a playground."""
    from skilllint.cli.serving import Address, serve_catalog

    serve_catalog(given, target, None if stdio else Address(host, port, token, options.listed(allow_host)))
