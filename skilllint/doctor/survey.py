"""Every skill on a machine, wherever some host might look for it, checked once."""

from collections.abc import Iterator, Sequence

from skilllint.base import paths
from skilllint.checks import rules_in
from skilllint.doctor.host_setup import Computer, HostSetup, InstalledPlugin
from skilllint.fs.repository import nearest_repository
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.project.discovery import CATALOG_NAME, discover
from skilllint.project.find_deliveries import SkillSearch, with_deep_skills_unlisted
from skilllint.project.manifests import Manifests
from skilllint.project.misplaced import find_misplaced
from skilllint.project.plugin_reader import PluginReader
from skilllint.project.plugins import Marketplace, Plugin
from skilllint.settings import Settings
from skilllint.stages.skills import check_skills


class Survey:
    def __init__(self, computer: Computer, setups: Sequence[HostSetup], settings: Settings) -> None:
        self.folders = [each for each in dict.fromkeys(_likely_folders(computer, setups)) if computer.is_folder(each)]
        self.plugin_roots = list(dict.fromkeys(plugin.root for setup in setups for plugin in setup.plugins))
        self._tree = tree = discover(computer.source, [*self.folders, *self.plugin_roots], computer.start)
        self._manifests = Manifests(tree, (setup.host.plugins for setup in setups if setup.host.plugins))
        # Whether a skill loads depends on its SKILL.md alone.
        mains = [folder._replace(entries={folder.main: folder.entries[folder.main]}) for folder in tree.skills]
        self.results = {
            result.metadata.display_path: result for result in check_skills(mains, settings, _moot_rules(settings))
        }
        self.strays = [stray for stray in find_misplaced(tree) if stray.kind != "empty"]
        self._places = {place.path for folder in tree.skills for place in folder.locations}
        members = (
            DeliveredSkill(self.results[each.display_path].metadata, place)
            for each in tree.skills
            for place in each.locations
        )
        self._search = SkillSearch(sorted(members, key=lambda member: member.location.path))
        self.below = self._search.below
        self._options = settings.options

    def of_folder(self, setup: HostSetup, folder: str) -> Delivery:
        inside = (member for member in self.below.get(folder, ()) if member.location.path != folder)
        return Delivery(
            (setup.host.name,),
            "folder",
            folder,
            [each.found_in(folder, self._places) for each in inside],
            self._options,
        )

    def of_plugin(self, setup: HostSetup, installed: InstalledPlugin) -> Delivery:
        name, route, root = setup.host.name, setup.host.plugins, installed.root
        assert route
        plugin = self._as_listed(setup, installed, PluginReader(self._tree, self._manifests, name, route))
        offer = Marketplace(name, route, root, None, [plugin]) if plugin.manifest else None
        members = self._search.in_folders(plugin.folders)
        delivery = Delivery((name,), "plugin", root, members, self._options, (), plugin.traits, offer, plugin)
        return with_deep_skills_unlisted(delivery, setup.host)

    def _as_listed(self, setup: HostSetup, installed: InstalledPlugin, reader: PluginReader) -> Plugin:
        """Its entry in the host's copy of the marketplace may list its skills."""
        assert setup.machine.installed and setup.host.plugins
        if copies := setup.machine.installed.marketplaces:
            path = paths.join(setup.path(copies), f"{installed.marketplace}/{setup.host.plugins.marketplaces[0]}")
            marketplace = SourceFile.at(self._tree.source, path)
            entries = marketplace.json.get("plugins")
            for index, entry in enumerate(entries if isinstance(entries, list) else ()):
                if isinstance(entry, dict) and entry.get("name") == installed.name:
                    shares_root = entry.get("source") in (".", "./")
                    return reader.plugin(installed.root, marketplace, ("plugins", index), shares_root=shares_root)
        return reader.plugin(installed.root)

    def have_same_files(self, first: DeliveredSkill, second: DeliveredSkill) -> bool:
        folders = (
            each
            for each in self._tree.skills
            if each.display_path in (first.metadata.display_path, second.metadata.display_path)
        )
        contents = [folder.read_files() for folder in folders]
        return contents[0] == contents[-1]


def _moot_rules(settings: Settings) -> set[str]:
    """Those about the other files of a skill, unless some host's verdict depends on them."""
    names = {rule.name for rule in rules_in("references.links", "files.shipping")}
    return names.difference(*(host.outcomes for host in settings.profiles.values()))


def _likely_folders(computer: Computer, setups: Sequence[HostSetup]) -> Iterator[str]:
    """The hosts' own, then those that people take for them."""
    yield from (folder for setup in setups for folder in setup.folders)
    holders = {paths.parent(each) for setup in setups for each in setup.host.folders}
    holders |= {paths.parent(each).removeprefix("~/") for setup in setups for each in setup.machine.user}
    for above in (computer.start, *paths.ancestors(computer.start), computer.home):
        for holder in sorted(holders):
            yield from (paths.join(above, f"{holder}/{name}") for name in (CATALOG_NAME, "skill"))
    yield paths.join(nearest_repository(computer.source, computer.start) or computer.start, CATALOG_NAME)
