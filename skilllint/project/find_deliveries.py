"""Finds every route by which a tree's skills reach each host."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from skilllint.base import paths
from skilllint.findings import REJECTIONS, Reason
from skilllint.hosts.profile import HostProfile
from skilllint.project.delivery import DeliveredSkill, Delivery, by_folder
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.installer import installer_delivery
from skilllint.project.metadata import SkillMetadata
from skilllint.project.options import RuleOptions
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.plugins import Marketplace, Plugin
from skilllint.project.tree import SkillDirectory, Tree


def find_deliveries(
    tree: Tree,
    index: PluginIndex,
    metadata: Mapping[str, SkillMetadata],
    own_reasons: Mapping[str, Sequence[Reason]],
    options: RuleOptions,
) -> list[Delivery]:
    """`metadata` is keyed by absolute path. `own_reasons`, by reported path, says which skills an installer skips."""
    by_repository: dict[str, list[DeliveredSkill]] = {}
    for folder in (*tree.skills, *tree.neighbours):
        in_repository = by_repository.setdefault(folder.repository or _repository_like(folder, index), [])
        in_repository += [DeliveredSkill(metadata[folder.path], location) for location in folder.locations]
    members = [member for in_repository in by_repository.values() for member in in_repository]
    members.sort(key=lambda member: member.location.path)

    deliveries = list(_folder_deliveries(members, index, options))
    if index.marketplaces:
        search = SkillSearch(members)
        for marketplace in index.marketplaces:
            deliveries += _plugin_deliveries(marketplace, index, search, options)
    for host in index.hosts.values():
        if host.installer:
            rejected = {skill for skill, reasons in own_reasons.items() if reasons and _rejects(host.name, reasons)}
            for root, in_repository in sorted(by_repository.items()):
                deliveries.append(installer_delivery(tree, host, root, in_repository, rejected, options))
    return deliveries


def _rejects(host: str, reasons: Iterable[Reason]) -> bool:
    return any((host, verdict) in reason.outcomes for reason in reasons for verdict in REJECTIONS)


def _repository_like(folder: SkillDirectory, index: PluginIndex) -> str:
    """Outside git: the outermost folder with a manifest, or else the folder that contains the catalog."""
    with_manifests = [each for each in (folder.path, *paths.ancestors(folder.path)) if each in index.manifests.roots]
    if with_manifests:
        return with_manifests[-1]
    catalog = folder.locations[0].catalog
    if catalog.endswith(index.host_folders):
        for suffix in index.host_folders:
            if catalog.endswith(suffix) and catalog != suffix:
                return catalog.removesuffix(suffix)
    return paths.parent(catalog) if paths.name(catalog) == CATALOG_NAME else catalog


def _folder_deliveries(
    members: Sequence[DeliveredSkill], index: PluginIndex, options: RuleOptions
) -> Iterator[Delivery]:
    """A host reads a catalog directly, unless it installs from a manifest there or is itself an installer."""
    catalogs: dict[str, list[DeliveredSkill]] = {}
    for member in members:
        catalogs.setdefault(member.location.catalog, []).append(member)
    plugin_hosts: dict[str, set[str]] = {}  # by the marketplace's root
    for marketplace in index.marketplaces:
        plugin_hosts.setdefault(marketplace.root, set()).add(marketplace.host)
    own_folders = {
        name: tuple(f"/{folder}" for folder in host.folders) for name, host in index.hosts.items() if not host.installer
    }
    for root, in_catalog in sorted(catalogs.items()):
        common = paths.common([in_catalog[0].location.path, in_catalog[-1].location.path])
        installing = {host for folder in (common, *paths.ancestors(common)) for host in plugin_hosts.get(folder, ())}
        hosts = [name for name, folders in own_folders.items() if name not in installing or root.endswith(folders)]
        yield Delivery(tuple(hosts), "folder", root, in_catalog, options)


class SkillSearch:
    """Finds the skills in a plugin's folders. Hosts that search the same folders share the result."""

    def __init__(self, members: Sequence[DeliveredSkill]) -> None:
        self.below = by_folder(members)
        self._skill_paths = {member.location.path for member in members}
        self._found: dict[tuple[str, ...], list[DeliveredSkill]] = {}

    def in_folders(self, folders: Sequence[str]) -> list[DeliveredSkill]:
        """Each skill once, as found from the nearest of `folders`."""
        key = tuple(folders)
        if key not in self._found:
            nearest: dict[str, DeliveredSkill] = {}
            for folder in dict.fromkeys(folders):
                for member in self.below.get(folder, ()):
                    known = nearest.get(member.location.path)
                    if known is None or len(folder) > len(known.location.catalog):
                        nearest[member.location.path] = member.found_in(folder, self._skill_paths)
            self._found[key] = list(nearest.values())
        return self._found[key]


def _plugin_deliveries(
    marketplace: Marketplace, index: PluginIndex, search: SkillSearch, options: RuleOptions
) -> Iterator[Delivery]:
    """One delivery for each plugin, and one for the skills that are in none."""
    same_skills: dict[tuple[str, ...], list[Plugin]] = {}
    for plugin in marketplace.plugins:
        same_skills.setdefault((plugin.root, *plugin.folders), []).append(plugin)
    groups = [(entries, search.in_folders(entries[0].folders)) for entries in same_skills.values()]
    found = [member for _, members in groups for member in members]
    delivered_folders = frozenset({member.location.path.rpartition("/")[0] or "/" for member in found})
    plugins_per_folder = Counter(folder for _, members in groups for folder in _parents(members))
    shared_folders = frozenset(folder for folder, count in plugins_per_folder.items() if count > 1)
    unlisted = _unlisted_by_plugin(marketplace, search, {member.metadata.display_path for member in found})

    unlisted_by_group = _assign_unlisted(unlisted, [(entries[0].root, members) for entries, members in groups])

    hosts = (marketplace.host,)
    for number, ((plugin, *other_entries), members) in enumerate(groups):
        delivery = Delivery(
            hosts,
            "plugin",
            plugin.root,
            members,
            options,
            unlisted=unlisted_by_group.get(number, ()),
            traits=plugin.traits,
            marketplace=marketplace,
            plugin=plugin,
            other_entries=other_entries,
            delivered_folders=delivered_folders,
            shared_folders=shared_folders,
            has_own_manifest=marketplace.is_for_this_host(plugin),
            manifest_roots=index.manifests.roots,
        )
        yield with_deep_skills_unlisted(delivery, index.hosts[marketplace.host])
    if marketplace.file:
        yield Delivery(
            hosts,
            "plugin",
            marketplace.root,
            (),
            options,
            unlisted=unlisted.get(None, ()),
            traits=("plugin",),
            marketplace=marketplace,
            delivered_folders=delivered_folders,
            has_own_manifest=marketplace.is_for_this_host(),
        )


def _unlisted_by_plugin(
    marketplace: Marketplace, search: SkillSearch, found: Container[str]
) -> dict[str | None, list[DeliveredSkill]]:
    """The skills that no plugin ships, by the root of the nearest plugin that contains them."""
    roots = {plugin.root for plugin in marketplace.plugins}
    unlisted: dict[str | None, list[DeliveredSkill]] = {}
    for member in search.below.get(marketplace.root, ()):
        if member.metadata.display_path not in found:
            path = member.location.path
            root = next((each for each in (path, *paths.ancestors(path)) if each in roots), None)
            unlisted.setdefault(root, []).append(member)
    return unlisted


def _assign_unlisted(
    unlisted: Mapping[str | None, list[DeliveredSkill]], plugins: Sequence[tuple[str, Sequence[DeliveredSkill]]]
) -> dict[int, list[DeliveredSkill]]:
    """If plugins share a root, an unlisted skill belongs to the one that ships its siblings, or else to the first.

    `plugins` has each plugin's root and skills. The result is keyed by the index in that list.
    """
    first_at_root: dict[str, int] = {}
    shipping_from: dict[tuple[str, str], int] = {}
    for index, (root, members) in enumerate(plugins):
        if root in unlisted:
            first_at_root.setdefault(root, index)
            for folder in _parents(members):
                shipping_from.setdefault((root, folder), index)
    assigned: dict[int, list[DeliveredSkill]] = {}
    for root, first in first_at_root.items():
        for member in unlisted[root]:
            index = shipping_from.get((root, paths.parent(member.location.path)), first)
            assigned.setdefault(index, []).append(member)
    return assigned


def with_deep_skills_unlisted(delivery: Delivery, host: HostProfile) -> Delivery:
    """If a manifest lists skills one by one, the fix for a skill that is too deep to be found is to list it too."""
    limit = host.limits.get("discovery-depth")
    if limit is None or not any(each.location.path == each.location.catalog for each in delivery.members):
        return delivery
    too_deep = [each for each in delivery.members if each.depth > limit.max]
    if not (too_deep or delivery.unlisted):
        return delivery
    members = [each for each in delivery.members if each.depth <= limit.max]
    unlisted = [*delivery.unlisted, *too_deep]
    emptied = _parents(unlisted) - _parents(members)
    return delivery._replace(members=members, unlisted=unlisted, delivered_folders=delivery.delivered_folders - emptied)


def _parents(members: Iterable[DeliveredSkill]) -> set[str]:
    return {paths.parent(each.location.path) for each in members}
