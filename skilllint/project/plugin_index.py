"""The plugins that each host can install from a tree. This reads only manifests, and no skill."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from skilllint.base import paths
from skilllint.hosts.profile import HostProfile
from skilllint.project.manifests import Manifests
from skilllint.project.namespace import Namespace
from skilllint.project.parts import PluginParts
from skilllint.project.plugin_reader import PluginReader
from skilllint.project.plugins import Marketplace, WrittenPath
from skilllint.project.tree import Packaging, SkillDirectory, Tree


@dataclass
class _Searchers:
    """The hosts and plugins that look for skills in one folder."""

    hosts: set[str] = field(default_factory=set)
    hosts_with_own_manifest: set[str] = field(default_factory=set)
    plugin_roots: set[str] = field(default_factory=set)
    namespaces: set[Namespace] = field(default_factory=set)


class PluginIndex:
    def __init__(self, tree: Tree, hosts: Mapping[str, HostProfile], named_targets: Collection[str] = ()) -> None:
        self.hosts = hosts
        self.host_folders = tuple(dict.fromkeys(f"/{folder}" for host in hosts.values() for folder in host.folders))
        self._has_named_targets = bool(named_targets)
        self._named_agents = [name for name in named_targets if hosts[name].default != "always"]

        routes = {name: host.plugins for name, host in hosts.items() if host.plugins}
        self.manifests = Manifests(tree, routes.values())
        self.marketplaces: list[Marketplace] = []
        for name, route in routes.items():
            found = PluginReader(tree, self.manifests, name, route).marketplaces()
            self.marketplaces += [each._replace(host_title=hosts[name].title) for each in found]

        # Hosts also read manifests that were written for others. Their parts are checked only on request.
        self.parts: list[PluginParts] = []
        self._searchers: dict[str, _Searchers] = {}
        for marketplace in self.marketplaces:
            for plugin in marketplace.plugins:
                has_own_manifest = marketplace.is_for_this_host(plugin)
                namespace = None
                if hosts[marketplace.host].parts and (has_own_manifest or marketplace.host in named_targets):
                    parts = PluginParts(tree.source, marketplace, plugin, hosts)
                    self.parts.append(parts)
                    if parts.profile.prefixes_names and (marketplace.host in named_targets or not named_targets):
                        namespace = parts.namespace
                for folder in plugin.folders:
                    if folder not in self._searchers:
                        self._searchers[folder] = _Searchers()
                    searchers = self._searchers[folder]
                    searchers.hosts.add(marketplace.host)
                    searchers.plugin_roots.add(plugin.root)
                    if namespace:
                        searchers.namespaces.add(namespace)
                    if has_own_manifest:
                        searchers.hosts_with_own_manifest.add(marketplace.host)

    @property
    def written_paths(self) -> list[WrittenPath]:
        """Every path in the manifests, once."""
        plugins = (plugin for marketplace in self.marketplaces for plugin in marketplace.plugins)
        found = (path for plugin in plugins for path in (*plugin.paths, plugin.source) if path)
        return list({(each.manifest, each.at): each for each in found}.values())

    def with_packaging(self, folder: SkillDirectory) -> SkillDirectory:
        """Adds what the manifests mean for the checks of this skill's files."""
        is_clone = folder.path == folder.repository and not paths.parent(folder.path).endswith(self.host_folders)
        searchers = self._searchers_of(folder)
        catalog = folder.locations[0].catalog
        read_by: tuple[str, ...] = ()
        if not searchers and catalog.endswith(self.host_folders):
            read_by = tuple(name for name, host in self.hosts.items() if catalog.endswith(tuple(host.folders)))
        written_for = tuple(name for name in read_by if catalog.endswith(self.hosts[name].folders[0]))
        if not (searchers or is_clone or read_by or folder.packaging.plugin):
            return folder

        roots = [root for each in searchers for root in each.plugin_roots if paths.below(folder.path, root) is not None]
        targets: tuple[str, ...] = ()
        if not self._has_named_targets:
            targets = tuple(sorted({host for each in searchers for host in each.hosts_with_own_manifest}))
        alone_for: tuple[str, ...] = ()
        if roots and self._named_agents:
            installing = {host for each in searchers for host in each.hosts}
            alone_for = tuple(name for name in self._named_agents if name not in installing)
        root = max(roots, key=len, default=None)
        # A skill that several plugins ship has no single prefix.
        namespaces = {namespace for each in searchers for namespace in each.namespaces if namespace.root == root}
        namespace = namespaces.pop() if len(namespaces) == 1 else None
        return folder._replace(packaging=Packaging(root, targets, alone_for, read_by, written_for, is_clone, namespace))

    def _searchers_of(self, folder: SkillDirectory) -> list[_Searchers]:
        if not self._searchers:
            return []
        found = []
        for location in folder.locations:
            # A search of a parent folder stops at the outer skill.
            searched = [location.path]
            if not location.is_nested:
                outer = location.outer or "/"
                searched += (each for each in paths.ancestors(location.path) if paths.below(each, outer) is not None)
            found += [self._searchers[each] for each in searched if each in self._searchers]
        return found
