"""A delivery is one way in which skills reach a host."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Route
from skilllint.project.metadata import SkillMetadata
from skilllint.project.plugins import Marketplace, Plugin
from skilllint.project.tree import SkillLocation


class Member(NamedTuple):
    """A skill at one place of a delivery."""

    head: SkillMetadata
    place: SkillLocation

    @property
    def depth(self) -> int:
        """0 for a skill that is named itself, 1 for one directly in the folder that is searched."""
        path, catalog = self.place.path, self.place.catalog
        return 0 if path == catalog else path.count("/", len(catalog.rstrip("/")))

    def within(self, folder: str, skills: Container[str] = ()) -> "Member":
        """As a search of `folder` meets it. `skills` are the places of the others."""
        path = self.place.path
        is_nested = any(each in skills for each in paths.ancestors(path) if paths.below(each, folder) is not None)
        is_linked = self.place.is_linked or path != paths.parent(self.head.main)
        return Member(self.head, SkillLocation(path, folder, is_linked, is_nested))


def by_folder(members: Iterable[Member]) -> dict[str, list[Member]]:
    """Each folder with the members at or below it, in their order."""
    below: dict[str, list[Member]] = {}
    for member in members:
        for path in (member.place.path, *paths.ancestors(member.place.path)):
            below.setdefault(path, []).append(member)
    return below


class Delivery(NamedTuple):
    hosts: tuple[str, ...]  # all that take this way alike
    route: Route
    root: str  # a plugin's whole folder travels; on the other routes, each skill's own
    members: Sequence[Member]
    strays: Sequence[Member] = ()  # skills below the root that no search meets
    traits: tuple[str, ...] = ()
    offer: Marketplace | None = None
    plugin: Plugin | None = None
    delivered_folders: frozenset[str] = frozenset()  # those in which the host gets some skill, by any plugin
