"""A delivery is one way in which a set of skills reaches a host."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Route
from skilllint.project.metadata import SkillMetadata
from skilllint.project.options import RuleOptions
from skilllint.project.plugins import Marketplace, Plugin
from skilllint.project.tree import SkillLocation


class DeliveredSkill(NamedTuple):
    """A skill, and where the host finds it."""

    metadata: SkillMetadata
    location: SkillLocation

    @property
    def depth(self) -> int:
        """0 for a skill that is listed by its own path, 1 for one directly in the searched folder, and so on."""
        path, catalog = self.location.path, self.location.catalog
        return 0 if path == catalog else path.count("/", len(catalog.rstrip("/")))

    def found_in(self, folder: str, skill_paths: Container[str] = ()) -> "DeliveredSkill":
        """This skill as a search of `folder` finds it. It is nested if one of `skill_paths` is on the way."""
        location, metadata = self.location, self.metadata
        path = location.path
        is_nested = False
        end = path.rfind("/")
        while end >= len(folder) and not is_nested:
            is_nested = path[:end] in skill_paths
            end = path.rfind("/", 0, end)
        if folder == "/" and path != folder and folder in skill_paths:
            is_nested = True
        is_linked = location.is_linked or path != (metadata.main_path.rpartition("/")[0] or "/")
        if (folder, is_linked, is_nested) == (location.catalog, location.is_linked, location.is_nested):
            return self
        return DeliveredSkill(metadata, SkillLocation(path, folder, is_linked, is_nested))


def by_folder(members: Iterable[DeliveredSkill]) -> dict[str, list[DeliveredSkill]]:
    """Maps each folder to the skills at or below it, in their order."""
    below: dict[str, list[DeliveredSkill]] = {}
    # The lists of all folders above each parent. Most skills share their parent with many others.
    lists_above: dict[str, list[list[DeliveredSkill]]] = {}
    for member in members:
        path = member.location.path
        parent = paths.parent(path)
        if parent not in lists_above:
            lists_above[parent] = [below.setdefault(each, []) for each in (parent, *paths.ancestors(parent))]
        if path != parent:
            below.setdefault(path, []).append(member)
        for each in lists_above[parent]:
            each.append(member)
    return below


class Delivery(NamedTuple):
    hosts: tuple[str, ...]  # every host that gets the same skills by this route
    route: Route
    root: str  # the plugin's folder, the catalog, or the repository that an installer searches
    members: Sequence[DeliveredSkill]
    options: RuleOptions
    unlisted: Sequence[DeliveredSkill] = ()  # skills below the root that the host does not find
    traits: tuple[str, ...] = ()
    marketplace: Marketplace | None = None
    plugin: Plugin | None = None
    other_entries: Sequence[Plugin] = ()  # further marketplace entries that ship exactly the same skills
    delivered_folders: frozenset[str] = frozenset()  # folders from which any plugin of the marketplace ships a skill
    shared_folders: frozenset[str] = frozenset()  # those from which several plugins do
    has_own_manifest: bool = False  # whether a manifest was written for this host
    manifest_roots: Container[str] = ()  # the folders that have a manifest for any host
