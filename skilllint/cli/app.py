"""Puts the subcommands together, and turns errors into messages."""

import gc
import os
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from skilllint.base.errors import UsageError
from skilllint.base.version import __version__
from skilllint.base.wording import inert
from skilllint.cli import (
    build,
    check,
    compat,
    doctor,
    explain,
    extract,
    init,
    inspect,
    new,
    preview,
    rename,
    trigger,
    verify,
)
from skilllint.cli.terminal import log, show, unwind_on_signals

_GROUPS: dict[str, list[Callable[..., None]]] = {
    "For authors": [
        check.check,
        compat.compat,
        explain.explain,
        init.init,
        new.new,
        rename.rename,
        extract.extract,
        trigger.trigger,
    ],
    "For those who serve or upload skills": [preview.preview, build.build, verify.verify],
    "For those who install them": [doctor.doctor, inspect.inspect],
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.__name__:<7}", (each.__doc__ or "").partition("\n")[0]) for each in commands]
                )


app = typer.Typer(
    cls=_Grouped,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in _GROUPS.values():
    for command in commands:
        app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        show([f"skilllint {__version__}"])
        raise typer.Exit


@app.callback()
def _skilllint(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Lint Agent Skills, see which reach each host, and serve them over MCP."""
    # The two that run an event loop write no files, and see to their own ends.
    if context.invoked_subcommand not in (preview.preview.__name__, verify.verify.__name__):
        unwind_on_signals()


def run() -> None:
    gc.freeze()  # what is loaded by now lives to the end
    try:
        # On Windows, Typer would expand $VAR and %VAR% in every argument, descriptions and requests included.
        app(prog_name="skilllint", windows_expand_args=False)
    except UsageError as error:
        log(f"error: {inert(str(error))}")
        sys.exit(2)
    except OSError as error:
        subject = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        log(inert(f"error: {subject}{error.strerror or error}"))
        sys.exit(2)
    finally:
        gc.freeze()  # spares the collections at exit
