"""Where a host looks on a user's machine. Each field is a key of its profile, described in host.schema.json."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from skilllint.hosts.routes import keyed

Scope = Literal["managed", "project", "user", "added", "plugin"]


class AddedFolders(NamedTuple):
    """A setting or an environment variable that names more folders of skills."""

    setting: str = ""
    variable: str = ""
    separator: str = ""
    subfolders: Sequence[str] = ("",)
    relative_to: Literal["start", "file"] = "start"
    expands_home: bool = True
    merges_files: bool = False


class SkippedFolders(NamedTuple):
    """Folders that the host does not search: always, or while a setting or a variable says so."""

    folders: Sequence[str] = ()
    scopes: Sequence[Scope] = ()
    variable: str = ""
    setting: str = ""
    values: Sequence[object] = ()


class DisabledSkills(NamedTuple):
    setting: str = ""
    format: Literal["names", "path-patterns"] = "names"
    ignores_case: bool = False
    field: str = ""


class Trust(NamedTuple):
    file: str
    setting: str
    trusts_all: object
    is_only_default: bool = False
    variable: str = ""
    ignores_case_on: Sequence[str] = ()


class InstalledPlugins(NamedTuple):
    registry: str = ""
    registry_key: str = ""
    path_key: str = ""
    folder: str = ""
    has_version_folders: bool = False
    source_file: str = ""
    clone_folders: Sequence[str] = ()
    clone_marketplace: str = ""
    project_files: Sequence[str] = ()
    project_trust_key: str = ""
    setting: str = ""
    overrides: str = ""
    is_enabled_by_default: bool = False
    prefixes_names: bool = False
    marketplace_copies: Sequence[str] = ()
    marketplace_setting: str = ""
    marketplace_path_key: str = ""
    loads_local_in_place: bool = False
    update_command: str = ""
    update_needs_new_version: bool = False


class Machine(NamedTuple):
    markers: Sequence[str]
    user: Sequence[str]
    project: Sequence[str] | None = None
    managed: Sequence[str] = ()
    system_folder: Mapping[str, str] = {}
    moved_by: Mapping[str, str] = {}
    project_search: Literal["start", "root", "up-to-root", "up-to-root-or-all"] = "start"
    start_only: Sequence[str] = ()
    root_markers_setting: str = ""
    orders_by_folder_name: bool = False
    order: Sequence[Scope] = ("managed", "project", "user", "added", "plugin")
    added: Sequence[AddedFolders] = ()
    skipped: Sequence[SkippedFolders] = ()
    internal: Sequence[str] = ()
    built_in_list: str = ""
    loads_root_skill: bool = False
    flat_files_in: Sequence[str] = ()
    same_name: Literal["first", "all", "unknown"] = "unknown"
    named_by: Literal["name", "folder"] = "name"
    settings: Sequence[str] = ()
    has_json5_settings: bool = False
    disabled: DisabledSkills = DisabledSkills()
    trust: Trust | None = None
    plugins: InstalledPlugins | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Machine":
        fields = keyed(data)
        fields["added"] = [AddedFolders(**keyed(each)) for each in data.get("added", ())]
        fields["skipped"] = [SkippedFolders(**keyed(each)) for each in data.get("skipped", ())]
        fields["disabled"] = DisabledSkills(**keyed(data.get("disabled", {})))
        if "trust" in data:
            fields["trust"] = Trust(**keyed(data["trust"]))
        if "plugins" in data:
            fields["plugins"] = InstalledPlugins(**keyed(data["plugins"]))
        return cls(**fields)
