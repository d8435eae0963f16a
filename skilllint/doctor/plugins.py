"""The plugins that a host has installed, and whether each is enabled."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.doctor.host_setup import HostSetup, Setting, is_project_path
from skilllint.doctor.marketplaces import MarketplaceEntry, marketplace_entries
from skilllint.doctor.settings_files import as_dict, as_list, as_strings, as_text
from skilllint.hosts.machine import InstalledPlugins
from skilllint.hosts.routes import PluginRoute


class InstalledPlugin(NamedTuple):
    name: str
    marketplace: str
    root: str  # the folder that the host loads it from
    is_enabled: bool
    is_trusted: bool = True
    deciding_file: str = ""  # the settings file in which it is enabled or disabled
    entry: MarketplaceEntry | None = None
    source_folder: str | None = None  # the folder that it was copied from, if that is on this machine

    @property
    def id(self) -> str:
        return f"{self.name}@{self.marketplace}" if self.marketplace else self.name


def installed_plugins(setup: HostSetup) -> list[InstalledPlugin]:
    rules, route = setup.machine.plugins, setup.host.plugins
    if rules is None or route is None:
        return []
    return _PluginFinder(setup, rules, route).plugins()


class _PluginFinder:
    def __init__(self, setup: HostSetup, rules: InstalledPlugins, route: PluginRoute) -> None:
        self._setup = setup
        self._computer = setup.computer
        self._rules = rules
        self._route = route
        self._real_start = setup.computer.real(".")
        self._entries = marketplace_entries(setup, rules, route)
        self._states: dict[str, Setting] = {}  # by plugin id, from the last settings file that names it
        for file, states in setup.settings(rules.setting):
            for plugin_id, state in as_dict(states).items():
                self._states[plugin_id] = Setting(file, state)

    def plugins(self) -> list[InstalledPlugin]:
        found = [*self._in_registry(), *self._in_folder(), *self._cloned()]
        found += self._only_in_settings({plugin.id for plugin in found})
        located = map(self._with_entry, found)
        return [self._with_state(plugin) for plugin in located if self._computer.is_folder(plugin.root)]

    def _in_registry(self) -> Iterator[InstalledPlugin]:
        rules = self._rules
        if not rules.registry:
            return
        for row in _registry_rows(self._setup.files.get(self._setup.path(rules.registry), rules.registry_key)):
            project = as_text(row.get("projectPath"))
            if project and paths.below(self._real_start, self._computer.real(project)) is None:
                continue
            if root := as_text(row.get(rules.path_key)):
                yield InstalledPlugin(
                    name=as_text(row.get("name")),
                    marketplace=as_text(row.get("marketplace")),
                    root=self._computer.absolute(root),
                    is_enabled=rules.is_enabled_by_default and row.get("enabled") is not False,
                )

    def _in_folder(self) -> Iterator[InstalledPlugin]:
        if not self._rules.folder:
            return
        for folder in self._computer.subfolders(self._setup.path(self._rules.folder)):
            if self._rules.has_version_folders:
                yield from self._newest_versions(folder)
            else:
                yield self._copied_or_linked(folder)

    def _newest_versions(self, marketplace: str) -> Iterator[InstalledPlugin]:
        for plugin in self._computer.subfolders(marketplace):
            if versions := self._computer.subfolders(plugin):
                newest = max(versions, key=_version_folder_order)
                yield InstalledPlugin(
                    paths.name(plugin), paths.name(marketplace), newest, self._rules.is_enabled_by_default
                )

    def _copied_or_linked(self, folder: str) -> InstalledPlugin:
        plugin = InstalledPlugin(paths.name(folder), "", folder, self._rules.is_enabled_by_default)
        if not self._rules.source_file:
            return plugin
        record = as_dict(self._setup.files.get(paths.join(folder, self._rules.source_file)))
        source = as_text(record.get("source"))
        if source and record.get("type") == "link":
            return plugin._replace(root=self._computer.absolute(source))
        if source and record.get("type") == "local":
            return plugin._replace(source_folder=self._computer.absolute(source))
        return plugin

    def _cloned(self) -> Iterator[InstalledPlugin]:
        """Plugins that were put in a folder of skills."""
        # In the home folder, a project's folder is also the user's, and needs no trust.
        folders: dict[str, str] = {}
        for written in self._rules.clone_folders:
            folders.setdefault(self._setup.path(written), written)
        for folder, written in folders.items():
            for root in self._computer.subfolders(folder):
                manifests = (paths.join(root, name) for name in self._route.manifests)
                if manifest := next(filter(self._computer.exists, manifests), None):
                    yield InstalledPlugin(
                        name=as_text(self._setup.files.get(manifest, "name")) or paths.name(root),
                        marketplace=self._rules.clone_marketplace,
                        root=root,
                        is_enabled=True,
                        is_trusted=not is_project_path(written) or self._is_project_trusted,
                    )

    @cached_property
    def _is_project_trusted(self) -> bool:
        for written in self._rules.project_files:
            projects = as_dict(self._setup.files.get(self._setup.path(written), "projects"))
            for folder in (self._real_start, *paths.ancestors(self._real_start)):
                if as_dict(projects.get(folder)).get(self._rules.project_trust_key) is True:
                    return True
        return False

    def _only_in_settings(self, known_ids: set[str]) -> list[InstalledPlugin]:
        """A host that loads a local marketplace in place may record its plugins nowhere else."""
        if not self._rules.loads_local_in_place:
            return []
        found = []
        for plugin_id in self._states:
            entry = self._entries.get(plugin_id)
            if plugin_id not in known_ids and entry and entry.is_local and entry.folder:
                name, _, marketplace = plugin_id.rpartition("@")
                found.append(InstalledPlugin(name, marketplace, entry.folder, is_enabled=False))
        return found

    def _with_entry(self, plugin: InstalledPlugin) -> InstalledPlugin:
        entry = self._entries.get(plugin.id)
        if entry is None:
            return plugin
        if entry.is_local and entry.folder and self._rules.loads_local_in_place:
            return plugin._replace(entry=entry, root=entry.folder)
        return plugin._replace(entry=entry, source_folder=entry.folder)

    def _with_state(self, plugin: InstalledPlugin) -> InstalledPlugin:
        if self._rules.overrides:
            file = self._setup.path(self._rules.overrides)
            overrides = as_dict(as_dict(self._setup.files.get(file)).get(plugin.name)).get("overrides")
            is_enabled = is_enabled_in(self._real_start, as_strings(overrides))
            return plugin._replace(is_enabled=is_enabled, deciding_file=file)
        if plugin.id in self._states:
            file, state = self._states[plugin.id]
            is_enabled = state is not False and as_dict(state).get("enabled") is not False
            return plugin._replace(is_enabled=is_enabled, deciding_file=file)
        return plugin._replace(deciding_file=self._setup.user_settings_file)


def _registry_rows(registry: object) -> Iterator[dict[str, Any]]:
    """A registry is a list of rows, or a mapping from NAME@MARKETPLACE to one or more rows."""
    yield from map(as_dict, as_list(registry))
    for plugin_id, rows in as_dict(registry).items():
        name, _, marketplace = plugin_id.partition("@")
        for row in rows if isinstance(rows, list) else [rows]:
            yield {"name": name, "marketplace": marketplace, **as_dict(row)}


def is_enabled_in(folder: str, overrides: Sequence[str]) -> bool:
    """The last override that matches decides. `!` disables, and a final `*` includes the subfolders.

    An override has a slash at both ends, also before a drive letter: `!/C:/Users/me/*`.
    """
    path = f"/{folder.strip('/')}/".replace("//", "/")
    is_enabled = True
    for override in overrides:
        rule = override.removeprefix("!")
        matches = path.startswith(rule[:-1]) if rule.endswith("*") else path == rule
        if matches:
            is_enabled = not override.startswith("!")
    return is_enabled


def version_order(version: str) -> tuple[list[int], bool]:
    """A sort key. A pre-release comes before its release."""
    release, _, pre_release = version.partition("+")[0].partition("-")
    return [int(number) for number in re.findall(r"\d{1,9}", release)], not pre_release


def _version_folder_order(folder: str) -> tuple[bool, tuple[list[int], bool]]:
    return paths.name(folder) == "local", version_order(paths.name(folder))
