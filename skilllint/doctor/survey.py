"""Finds every skill that some host on the machine might look for, and checks each once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.checks import rules_in
from skilllint.doctor.computer import Computer
from skilllint.doctor.folders import SkillFolder
from skilllint.doctor.host_setup import HostSetup
from skilllint.doctor.plugins import InstalledPlugin
from skilllint.findings import Reason
from skilllint.fs.repository import nearest_repository
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.project.discovery import CATALOG_NAME, discover
from skilllint.project.find_deliveries import SkillSearch, with_deep_skills_unlisted
from skilllint.project.manifests import Manifests
from skilllint.project.misplaced import find_misplaced
from skilllint.project.plugin_reader import PluginReader
from skilllint.project.plugins import Marketplace
from skilllint.settings import Settings
from skilllint.stages.skills import check_skills


class HostSources(NamedTuple):
    """Everything from which one host loads skills."""

    setup: HostSetup
    folders: Sequence[SkillFolder]
    plugins: Sequence[InstalledPlugin]


class Survey:
    def __init__(self, computer: Computer, hosts: Sequence[HostSources], settings: Settings) -> None:
        setups = [host.setup for host in hosts]
        candidates = [folder.path for host in hosts for folder in host.folders]
        candidates += _plausible_folders(computer, setups)
        self.folders = [folder for folder in dict.fromkeys(candidates) if computer.is_folder(folder)]
        self.plugins = {plugin.root: plugin for host in hosts for plugin in host.plugins}
        self._options = settings.options
        self._internal = {setup.path(folder) for setup in setups for folder in setup.machine.internal}
        self._built_in_names = dict(_built_in_names(setups))

        tree = discover(computer.source, [*self.folders, *self.plugins], computer.start)
        self._directories = {directory.display_path: directory for directory in tree.skills}
        # Whether a skill loads depends only on its SKILL.md, so its other files are not read.
        mains = [each._replace(entries={each.main: each.entries[each.main]}) for each in tree.skills]
        results = check_skills(mains, settings, _irrelevant_rules(settings))
        self._results = {result.metadata.display_path: result for result in results}
        self.misplaced = [
            file for file in find_misplaced(tree) if file.kind != "empty" and not self._is_internal(file.path)
        ]

        skills = [
            DeliveredSkill(self._results[directory.display_path].metadata, location)
            for directory in tree.skills
            for location in directory.locations
            if not self._is_internal(location.path)
        ]
        self._skill_paths = {skill.location.path for skill in skills}
        self._search = SkillSearch(sorted(skills, key=lambda skill: skill.location.path))
        routes = {setup.host.name: setup.host.plugins for setup in setups if setup.host.plugins}
        manifests = Manifests(tree, routes.values())
        self._readers = {name: PluginReader(tree, manifests, name, route) for name, route in routes.items()}

    def _is_internal(self, path: str) -> bool:
        return not self._internal.isdisjoint(paths.ancestors(path))

    def skills_below(self, folder: str) -> Sequence[DeliveredSkill]:
        return self._search.below.get(folder, ())

    def is_built_in(self, folder: str, skill: DeliveredSkill) -> bool:
        """Whether a host copied the skill into `folder` itself."""
        return skill.metadata.listing_entry.name in self._built_in_names.get(folder, ())

    def content_reasons(self, skill: DeliveredSkill) -> Sequence[Reason]:
        return self._results[skill.metadata.display_path].reasons

    def have_same_files(self, first: DeliveredSkill, second: DeliveredSkill) -> bool:
        first_files = self._directories[first.metadata.display_path].read_files()
        return first_files == self._directories[second.metadata.display_path].read_files()

    def folder_delivery(self, setup: HostSetup, folder: str) -> Delivery:
        skill_paths = self._skill_paths
        if folder in skill_paths and not setup.machine.loads_root_skill:
            skill_paths = skill_paths - {folder}
        members = [skill.found_in(folder, skill_paths) for skill in self.skills_below(folder)]
        return Delivery((setup.host.name,), "folder", folder, members, self._options)

    def plugin_delivery(self, setup: HostSetup, installed: InstalledPlugin) -> Delivery:
        host, root, entry = setup.host, installed.root, installed.entry
        assert host.plugins
        reader = self._readers[host.name]
        if entry:
            # The marketplace entry may list the plugin's skills.
            plugin = reader.plugin(root, entry.file, ("plugins", entry.index_in_file), shares_root=entry.shares_root)
        else:
            plugin = reader.plugin(root)
        delivery = Delivery(
            hosts=(host.name,),
            route="plugin",
            root=root,
            members=self._search.in_folders(plugin.folders),
            options=self._options,
            traits=plugin.traits,
            marketplace=Marketplace(host.name, host.plugins, root, None, [plugin]) if plugin.manifest else None,
            plugin=plugin,
        )
        return with_deep_skills_unlisted(delivery, host)


def _irrelevant_rules(settings: Settings) -> set[str]:
    """The rules about a skill's other files, except those on which some host's verdict depends."""
    names = {rule.name for rule in rules_in("references.links", "files.shipping")}
    return names.difference(*(host.outcomes for host in settings.profiles.values()))


def _built_in_names(setups: Sequence[HostSetup]) -> Iterator[tuple[str, set[str]]]:
    """Each folder into which a host copies its own skills, with their names."""
    for setup in setups:
        if setup.machine.built_in_list:
            path = setup.path(setup.machine.built_in_list)
            lines = SourceFile.at(setup.computer.source, path).text.splitlines()
            yield paths.parent(path), {line.partition(":")[0].strip() for line in lines}


def _plausible_folders(computer: Computer, setups: Sequence[HostSetup]) -> Iterator[str]:
    """Folders in which people put skills, whether or not a host searches them."""
    config_folders = set()
    for setup in setups:
        for folder in (*setup.host.folders, *setup.machine.user):
            config_folders.add(paths.parent(folder).removeprefix("~/"))
    for parent in (computer.start, *paths.ancestors(computer.start), computer.home):
        for config_folder in sorted(config_folders):
            for name in (CATALOG_NAME, "skill"):
                yield paths.join(parent, f"{config_folder}/{name}")
    yield paths.join(nearest_repository(computer.source, computer.start) or computer.start, CATALOG_NAME)
