"""The `skilllint` command: one thin module a subcommand. Each imports what is slow only when it runs."""

import gc
import os
import sys
from typing import Annotated

import typer

from skilllint.base.errors import UsageError
from skilllint.base.version import __version__
from skilllint.base.wording import inert
from skilllint.cli import build, check, compat, doctor, explain, init, inspect, new, preview, rename, verify
from skilllint.cli.terminal import log, prepare_streams, show

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    check.check,
    compat.compat,
    doctor.doctor,
    inspect.inspect,
    explain.explain,
    init.init,
    new.new,
    rename.rename,
):
    app.command()(command)
for serving in (preview.preview, build.build, verify.verify):
    app.command()(serving)


def _print_version(wanted: bool) -> None:
    if wanted:
        show([f"skilllint {__version__}"])
        raise typer.Exit


@app.callback()
def _skilllint(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Lint Agent Skills, see which hosts will load them, and serve them over MCP."""


def run() -> None:
    prepare_streams()
    gc.freeze()  # what is loaded by now lives to the end
    try:
        app(prog_name="skilllint")
    except UsageError as error:
        log(f"error: {inert(str(error))}")
        sys.exit(2)
    except OSError as error:
        subject = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        log(inert(f"error: {subject}{error.strerror or error}"))
        sys.exit(2)
    finally:
        gc.freeze()  # spares the collections at exit
