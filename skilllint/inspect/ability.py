"""One thing that a file can do on the machine that it is installed on."""

from typing import Literal, NamedTuple

from skilllint.findings import Span

# In the order of the report.
Kind = Literal[
    "runs-on-load", "hook", "prompt-hook", "server", "monitor", "allowed-tools", "script", "binary", "address", "hidden"
]
# The kinds that run without anyone asking.
ACTIVE_KINDS = ("runs-on-load", "hook", "server", "monitor")


class Ability(NamedTuple):
    kind: Kind
    text: str
    span: Span | None = None  # None for the file as a whole
    is_unbounded: bool = False  # for a pre-approved tool
