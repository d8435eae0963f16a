"""All the ways in which a tree's skills reach the hosts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from skilllint.base import paths
from skilllint.fs.repository import repository_of
from skilllint.hosts.profile import HostProfile
from skilllint.project.delivery import Delivery, Member, by_folder
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.installer import installer_delivery
from skilllint.project.manifests import Manifests
from skilllint.project.metadata import SkillMetadata
from skilllint.project.plugins import Marketplace, Plugin, PluginReader, WrittenPath
from skilllint.project.tree import Shipping, SkillDirectory, Tree


class Routes:
    """Reads manifests only, so it can be asked before any skill is."""

    def __init__(self, tree: Tree, hosts: Mapping[str, HostProfile], named_targets: Collection[str] = ()) -> None:
        self._tree = tree
        self._hosts = hosts
        self._named = [name for name in named_targets if hosts[name].default != "always"]
        self._has_named = bool(named_targets)
        self._host_folders = tuple({f"/{folder}" for host in hosts.values() for folder in host.folders})
        routes = {name: host.plugins for name, host in hosts.items() if host.plugins}
        self.manifests = Manifests(tree, routes.values())
        readers = (PluginReader(tree.source, self.manifests, name, route) for name, route in routes.items())
        self.offers = [self._in_scope(offer) for reader in readers for offer in reader.offers()]
        self._searchers: dict[str, list[tuple[Marketplace, Plugin]]] = {}  # by the folder that they search
        for offer in self.offers:
            for plugin in offer.plugins:
                for folder in plugin.folders:
                    self._searchers.setdefault(folder, []).append((offer, plugin))

    @property
    def written_paths(self) -> list[WrittenPath]:
        """Every path in the manifests, once."""
        plugins = (plugin for offer in self.offers for plugin in offer.plugins)
        found = (path for plugin in plugins for path in (*plugin.paths, plugin.source) if path)
        return list({(each.manifest, each.at): each for each in found}.values())

    def _in_scope(self, offer: Marketplace) -> Marketplace:
        """Of a marketplace above the named paths, only the plugins that touch them."""
        roots = self._tree.roots
        if offer.marketplace is None:
            is_inner = repository_of(self._tree.source, offer.root) not in (None, offer.root)
            return offer._replace(plugins=[offer.plugins[0]._replace(is_inner=is_inner)])
        if any(paths.below(offer.manifest.absolute, root) is not None for root in roots):
            return offer
        touching = (
            plugin
            for plugin in offer.plugins
            if any(paths.common([plugin.root, root]) in (plugin.root, root) for root in roots)
        )
        return offer._replace(plugins=list(touching))

    def shipped(self, folder: SkillDirectory) -> SkillDirectory:
        ways = [
            way
            for place in (folder.places if self._searchers else ())
            for each in (place.path, *paths.ancestors(place.path))
            for way in self._searchers.get(each, ())
            if not (place.is_nested and each != place.path)
        ]
        hosts = {offer.host for offer, _ in ways}
        holders = [plugin.root for _, plugin in ways if paths.below(folder.path, plugin.root) is not None]
        shipping = Shipping(
            max(holders, key=len, default=None),
            () if self._has_named else tuple(sorted({offer.host for offer, plugin in ways if offer.owns(plugin)})),
            tuple(name for name in self._named if name not in hosts) if holders else (),
            folder.path == folder.top and not paths.parent(folder.path).endswith(self._host_folders),
        )
        return folder._replace(shipping=shipping)

    def deliveries(self, heads: Mapping[str, SkillMetadata], is_valid: Callable[[str, Member], bool]) -> list[Delivery]:
        """`heads` are by the skills' paths. `is_valid` says whether a host takes a skill's content."""
        by_root: dict[str, list[Member]] = {}
        for folder in (*self._tree.skills, *self._tree.neighbours):
            held = by_root.setdefault(self._installed_from(folder), [])
            held += (Member(heads[folder.path], place) for place in folder.places)
        members = sorted((member for held in by_root.values() for member in held), key=_place)
        below = by_folder(members)
        found = [*self._folders(members), *(each for offer in self.offers for each in _plugins(offer, below))]
        for name, host in self._hosts.items():
            for root, held in sorted(by_root.items()) if host.installer else ():
                assert host.installer
                found.append(installer_delivery(self._tree, name, host.installer, root, held, partial(is_valid, name)))
        return found

    def _installed_from(self, folder: SkillDirectory) -> str:
        """Its repository or, outside git, what is most like one."""
        if folder.top:
            return folder.top
        with_manifests = [each for each in (folder.path, *paths.ancestors(folder.path)) if each in self.manifests.roots]
        catalog = folder.places[0].catalog
        holder = next((catalog.removesuffix(end) for end in self._host_folders if catalog.endswith(end)), None)
        return next(
            reversed(with_manifests),
            holder or (paths.parent(catalog) if paths.name(catalog) == CATALOG_NAME else catalog),
        )

    def _folders(self, members: Sequence[Member]) -> Iterator[Delivery]:
        """A host reads a folder as it lies unless a manifest speaks for it, or the host has an installer."""
        catalogs: dict[str, list[Member]] = {}
        for member in members:
            catalogs.setdefault(member.place.catalog, []).append(member)
        offering: dict[str, set[str]] = {}
        for offer in self.offers:
            offering.setdefault(offer.root, set()).add(offer.host)
        for root, held in sorted(catalogs.items()):
            common = paths.common([held[0].place.path, held[-1].place.path])
            spoken_for = {host for folder in (common, *paths.ancestors(common)) for host in offering.get(folder, ())}
            hosts = (
                name
                for name, host in self._hosts.items()
                if not host.installer
                and (name not in spoken_for or root.endswith(tuple(f"/{f}" for f in host.folders)))
            )
            yield Delivery(tuple(hosts), "folder", root, held)


def _place(member: Member) -> str:
    return member.place.path


def _plugins(offer: Marketplace, below: Mapping[str, Sequence[Member]]) -> Iterator[Delivery]:
    """One for each plugin, and one for what lies outside them all."""
    inside = below.get(offer.root, ())
    places = {member.place.path for member in inside}
    found = [searched(plugin, below, places) for plugin in offer.plugins]
    met = {member.head.shown for members in found for member in members}
    delivered = frozenset(paths.parent(member.place.path) for members in found for member in members)
    strays: dict[str | None, list[Member]] = {}
    roots = {plugin.root for plugin in offer.plugins}
    for member in inside:
        if member.head.shown not in met:
            holders = (each for each in (member.place.path, *paths.ancestors(member.place.path)) if each in roots)
            strays.setdefault(next(holders, None), []).append(member)
    hosts = (offer.host,)
    for plugin, members in zip(offer.plugins, found, strict=True):
        traits = ("plugin", *["portable"] * plugin.is_portable)
        yield Delivery(
            hosts, "plugin", plugin.root, members, strays.pop(plugin.root, ()), traits, offer, plugin, delivered
        )
    if offer.marketplace:
        yield Delivery(hosts, "plugin", offer.root, (), strays.pop(None, ()), ("plugin",), offer, None, delivered)


def searched(plugin: Plugin, below: Mapping[str, Sequence[Member]], places: Collection[str]) -> list[Member]:
    """Each skill once, as the nearest search meets it."""
    found: dict[str, Member] = {}
    for folder in plugin.folders:
        for member in below.get(folder, ()):
            if len(folder) > len(found[member.place.path].place.catalog if member.place.path in found else ""):
                found[member.place.path] = member.within(folder, places)
    return list(found.values())
