"""`skilllint explain`."""

import sys
from typing import Annotated

import typer

from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.cli import options
from skilllint.cli.terminal import show, style_for
from skilllint.config import load_settings


def explain(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[RULE|HOST]", autocompletion=options.rules_and_hosts, help="Omit it to list all rules and hosts."
        ),
    ] = None,
) -> None:
    """Describe a rule or a host."""
    from skilllint.output.host_pages import host_list, host_text
    from skilllint.output.rule_pages import rule_list, rule_text

    style = style_for(sys.stdout)
    if name in RULES:
        show(rule_text(RULES[name], style))
        return
    hosts = load_settings().profiles
    if name is None:
        show([*rule_list(style), *host_list(hosts, style)])
    elif name in hosts:
        show(host_text(hosts[name], style))
    else:
        raise unknown("rule or host", name, [*RULES, *hosts])
