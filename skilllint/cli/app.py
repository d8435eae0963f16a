"""Puts the subcommands together, and turns errors into messages."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from skilllint.base.errors import UsageError
from skilllint.base.version import __version__
from skilllint.base.wording import printable
from skilllint.cli.terminal import log, show, unwind_on_signals

# Each command is the function of that name in the module of that name.
_COMMANDS_BY_GROUP = {
    "For authors": ("check", "compat", "explain", "init", "new", "rename", "extract", "trigger"),
    "For those who serve or upload skills": ("preview", "build", "verify"),
    "For those who install them": ("doctor", "inspect"),
}
_COMMANDS = [name for names in _COMMANDS_BY_GROUP.values() for name in names]


def _load_command(name: str) -> Callable[..., None]:
    function: Callable[..., None] = getattr(import_module(f"skilllint.cli.{name}"), name)
    return function


class _GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _COMMANDS_BY_GROUP.items():
            summaries = [(f"{name:<7}", (_load_command(name).__doc__ or "").partition("\n")[0]) for name in names]
            with formatter.section(title):
                formatter.write_dl(summaries)


def _print_version(wanted: bool) -> None:
    if wanted:
        show([f"skilllint {__version__}"])
        raise typer.Exit


def _skilllint(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Lint Agent Skills, see which reach each host, and serve them over MCP."""
    # These two run an event loop, which handles signals itself. They write no files.
    if context.invoked_subcommand not in ("preview", "verify"):
        unwind_on_signals()


def make_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """If `arguments` start with a command, only that one is loaded, which shortens start-up."""
    app = typer.Typer(
        cls=_GroupedHelp,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_skilllint)
    for name in arguments[:1] if arguments and arguments[0] in _COMMANDS else _COMMANDS:
        app.command()(_load_command(name))
    return app


def run() -> None:
    app = make_app(sys.argv[1:])
    gc.freeze()  # modules live until exit, so the garbage collector can skip them
    try:
        # On Windows, Typer would expand $VAR and %VAR% in every argument, descriptions and requests included.
        app(prog_name="skilllint", windows_expand_args=False)
    except UsageError as error:
        log(f"error: {printable(str(error))}")
        sys.exit(2)
    except OSError as error:
        subject = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        log(printable(f"error: {subject}{error.strerror or error}"))
        sys.exit(2)
    finally:
        gc.freeze()  # skips a slow collection at exit
