"""How a host installs from a repository. Each field is a key of its profile, described in host.schema.json."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class PluginRoute(NamedTuple):
    manifests: Sequence[str] = ()
    marketplaces: Sequence[str] = ()
    own: Sequence[str] = ()
    manifest_schema: str = ""
    marketplace_schema: str = ""
    portable: str = ""
    portable_schema: str = ""
    product: str = ""
    reads_skills_object: bool = False
    listed_skills: str = "replace"
    entry_skills: str = "ignored"
    skipped_paths: Sequence[str] = ()
    path_keys: Sequence[str] = ("skills",)
    is_empty_list_default: bool = True
    has_root_skill: bool = False
    plugin_root: str = "ignored"
    bare_sources_in: Sequence[str] = ()
    faults_of_one_entry: Sequence[str] = ()


class InstallerRoute(NamedTuple):
    folders: Mapping[str, int]
    marketplace: str
    manifest: str
    fallback_depth: int
    skipped: Sequence[str]


def keyed(data: Mapping[str, Any]) -> dict[str, Any]:
    """Turns the keys of a profile into field names."""
    return {key.replace("-", "_"): value for key, value in data.items()}
