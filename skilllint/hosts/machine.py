"""Where a host looks on a user's machine. Each field is a key of its profile, described in host.schema.json."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Installed(NamedTuple):
    registry: str = ""
    key: str = ""
    path_key: str = ""
    folder: str = ""
    has_versions: bool = False
    marketplaces: str = ""
    switch: str = ""
    overrides: str = ""
    is_on_by_default: bool = False
    has_own_names: bool = False


class Trust(NamedTuple):
    file: str
    switch: str
    variable: str


class Machine(NamedTuple):
    signs: Sequence[str]
    user: Sequence[str]
    moved: Mapping[str, str] = {}
    above: str = "none"
    kind_before_nearness: bool = False
    order: Sequence[str] = ("project", "user", "plugin")
    twins: str = "unknown"
    known_by: str = "name"
    settings: Sequence[str] = ()
    switch: str = ""
    installed: Installed | None = None
    trust: Trust | None = None
