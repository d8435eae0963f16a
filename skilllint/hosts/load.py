"""Reads the bundled host profiles, and merges those from the config into them."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any
from zlib import crc32

import yaml

from skilllint.base.data import DATA_FOLDER, read_data, read_schema
from skilllint.base.errors import UsageError
from skilllint.base.wording import unknown
from skilllint.hosts.migration import migrate_profile
from skilllint.hosts.profile import HostProfile
from skilllint.violations import PatternTest

Profile = Mapping[str, Any]
COMPILED_PROFILES = "hosts.generated.json"
_EVIDENCE_ORDER = ("specification", "ran", "documentation", "policy")
_INHERITED = ("scalars", "listing", "fields", "limits", "file-types", "reserved-words", "outcomes")


@cache
def bundled_profiles() -> dict[str, Profile]:
    """Parsing the YAML takes a tenth of a typical run, so `tools.generate` stores the result as JSON."""
    compiled = json.loads(read_data(COMPILED_PROFILES))
    sources = _profile_sources()
    profiles: dict[str, Profile] = (
        compiled["profiles"] if compiled["checksum"] == _checksum(sources) else _parse(sources)
    )
    return profiles


def compile_profiles() -> str:
    sources = _profile_sources()
    return json.dumps({"checksum": _checksum(sources), "profiles": _parse(sources)}) + "\n"


def _profile_sources() -> dict[str, bytes]:
    files = sorted(name for name in os.listdir(os.path.join(DATA_FOLDER, "hosts")) if name.endswith(".yaml"))
    return {name.removesuffix(".yaml"): read_data(f"hosts/{name}") for name in files}


def _checksum(sources: Mapping[str, bytes]) -> int:
    # Git may check the files out with CRLF.
    return crc32(b"".join(name.encode() + data for name, data in sources.items()).replace(b"\r", b""))


def _parse(sources: Mapping[str, bytes]) -> dict[str, Profile]:
    return {name: yaml.load(data, yaml.CSafeLoader) for name, data in sources.items()}


@cache
def patterns() -> dict[str, Profile]:
    """Traits that the bundled profiles define for themselves, by name. Any profile may use them."""
    return {name: each for profile in bundled_profiles().values() for name, each in profile.get("patterns", {}).items()}


def pattern_traits(written: PatternTest) -> tuple[str, ...]:
    return tuple(name for name, each in patterns().items() if re.search(each["match"], getattr(written, each["in"])))


def hosts_blind_to(rule: str, text: str) -> list[str]:
    """The hosts that find no frontmatter in a SKILL.md, so this rule's violation does not affect them."""
    blind = []
    for name, profile in bundled_profiles().items():
        fences = profile.get("fences")
        if fences and rule in fences["rules"] and not re.match(fences["match"], text):
            blind.append(name)
    return blind


def load_hosts(own: Mapping[str, Profile], context: int | None = None) -> dict[str, HostProfile]:
    """All hosts, those with the strongest evidence first."""
    profiles = dict(bundled_profiles())
    for name, bundled in profiles.items():
        _require_known_keys(name, bundled)
    for name, profile in own.items():
        profiles[name] = _merged(profiles.get(name, {}), migrate_profile(profile))
    hosts = [HostProfile.from_data(name, _with_inherited(name, profiles, ()), context) for name in profiles]
    hosts.sort(key=lambda host: (_EVIDENCE_ORDER.index(host.evidence), host.default != "always"))
    return {host.name: host for host in hosts}


def _require_known_keys(name: str, profile: Profile) -> None:
    """A quick check on every run. The tests also validate the bundled profiles against the whole schema."""
    known = read_schema("host")["properties"]
    for key in profile:
        if key not in known:
            raise unknown(f"key in hosts/{name}.yaml:", key, known)


def _with_inherited(name: str, profiles: Mapping[str, Profile], children: tuple[str, ...]) -> Profile:
    if name not in profiles:
        raise unknown("host", name, profiles)
    if name in children:
        raise UsageError(f"hosts extend each other in a circle: {' -> '.join([*children, name])}")
    profile = profiles[name]
    if "extends" not in profile:
        return profile
    parent = _with_inherited(profile["extends"], profiles, (*children, name))
    return _merged({key: parent[key] for key in _INHERITED if key in parent}, profile)


def _merged(base: Profile, changes: Profile) -> Profile:
    """Tables merge key by key; anything else is replaced."""
    tables = {key: {**base.get(key, {}), **value} for key, value in changes.items() if isinstance(value, Mapping)}
    return {**base, **changes, **tables}
