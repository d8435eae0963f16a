"""Reads a user's host profile that was written for 0.1.0, whose `machine` table had other key names."""

from collections.abc import Mapping
from typing import Any

_MACHINE_KEYS = {
    "signs": "markers",
    "moved": "moved-by",
    "twins": "same-name",
    "known-by": "named-by",
    "kind-before-nearness": "orders-by-folder-name",
    "installed": "plugins",
}
_PLUGIN_KEYS = {
    "key": "registry-key",
    "has-versions": "has-version-folders",
    "switch": "setting",
    "is-on-by-default": "is-enabled-by-default",
    "has-own-names": "prefixes-names",
}
_PROJECT_SEARCH = {"none": "start", "repository": "up-to-root", "repository-or-all": "up-to-root-or-all"}


def migrate_profile(profile: Any) -> Any:
    """Runs before validation, so a value of the wrong type is left for the schema to report."""
    if not isinstance(profile, Mapping) or not isinstance(profile.get("machine"), Mapping):
        return profile
    machine = _renamed(profile["machine"], _MACHINE_KEYS)
    if "above" in machine:
        above = machine.pop("above")
        machine["project-search"] = _PROJECT_SEARCH.get(str(above), above)
    if "switch" in machine:
        machine["disabled"] = {"setting": machine.pop("switch")}
    trust = machine.get("trust")
    if isinstance(trust, Mapping) and "switch" in trust:
        machine["trust"] = {"trusts-all": False, **_renamed(trust, {"switch": "setting"})}
    if isinstance(machine.get("plugins"), Mapping):
        plugins = machine["plugins"] = _renamed(machine["plugins"], _PLUGIN_KEYS)
        if "marketplaces" in plugins:
            plugins["marketplace-copies"] = [plugins.pop("marketplaces")]
    return {**profile, "machine": machine}


def _renamed(table: Mapping[str, Any], new_names: Mapping[str, str]) -> dict[str, Any]:
    return {new_names.get(key, key): value for key, value in table.items()}
