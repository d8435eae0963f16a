"""The marketplaces that a host has on this machine: its own copies, and local folders."""

import os
from typing import NamedTuple

from skilllint.base import paths
from skilllint.doctor.host_setup import HostSetup
from skilllint.doctor.settings_files import as_dict, as_list, as_text, lookup
from skilllint.hosts.machine import InstalledPlugins
from skilllint.hosts.routes import PluginRoute
from skilllint.parse.source_file import SourceFile


class MarketplaceEntry(NamedTuple):
    file: SourceFile
    index_in_file: int
    version: str
    folder: str | None  # the plugin's folder, if it is inside the marketplace
    shares_root: bool  # whether that folder is the marketplace's own
    is_local: bool  # whether the marketplace is a user's folder, as opposed to the host's copy


def marketplace_entries(setup: HostSetup, rules: InstalledPlugins, route: PluginRoute) -> dict[str, MarketplaceEntry]:
    """By NAME@MARKETPLACE. Each marketplace is parsed once."""
    computer = setup.computer
    entries = {}
    for written in rules.marketplace_copies:
        for root in computer.subfolders(setup.path(written)):
            entries.update(_read_marketplace(setup, route, root, local_name=None))
    for setting in setup.settings(rules.marketplace_setting):
        for name, marketplace in as_dict(setting.value).items():
            path = as_text(lookup(marketplace, rules.marketplace_path_key))
            # For a remote marketplace, the same key holds a URL or a path within the repository.
            if os.path.isabs(path):
                entries.update(_read_marketplace(setup, route, computer.absolute(path), local_name=name))
    return entries


def _read_marketplace(
    setup: HostSetup, route: PluginRoute, root: str, local_name: str | None
) -> dict[str, MarketplaceEntry]:
    computer = setup.computer
    path = next(filter(computer.exists, (paths.join(root, name) for name in route.marketplaces)), None)
    if path is None:
        return {}
    file = SourceFile.at(computer.source, path, is_main=True)
    name = local_name or as_text(file.json.get("name")) or paths.name(root)
    plugin_root = as_text(file.json.get("metadata", "pluginRoot"))
    entries: dict[str, MarketplaceEntry] = {}
    for index, entry in enumerate(map(as_dict, as_list(file.json.get("plugins")))):
        source = _local_source(entry.get("source"), plugin_root, route)
        folder = computer.absolute(source, root) if source else None
        if folder and paths.below(folder, root) is None:
            folder = None
        entries.setdefault(
            f"{as_text(entry.get('name'))}@{name}",
            MarketplaceEntry(
                file=file,
                index_in_file=index,
                version=as_text(entry.get("version")),
                folder=folder,
                shares_root=folder == root,
                is_local=local_name is not None,
            ),
        )
    return entries


def _local_source(source: object, plugin_root: str, route: PluginRoute) -> str:
    """An entry's path from the marketplace's root. It is empty for a remote plugin."""
    if as_dict(source).get("source") == "local":
        source = as_dict(source).get("path")
    path = as_text(source)
    if not path or ":" in path:
        return ""
    is_bare_name = "/" not in path and path != "."
    if route.plugin_root == "always" or (route.plugin_root == "bare" and is_bare_name):
        return paths.join(plugin_root, path)
    return path
