"""A delivery is one way in which skills reach a host."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.base.model import Route
from skilllint.index.head import Head
from skilllint.tree.folder import Place, SkillFolder


class Member(NamedTuple):
    """A skill at one place of a delivery."""

    head: Head
    place: Place

    @property
    def depth(self) -> int:
        return self.place.in_catalog.count("/") + 1


class Delivery(NamedTuple):
    hosts: tuple[str, ...]  # all that take this way alike
    route: Route
    root: str
    members: Sequence[Member]


def folder_deliveries(
    folders: Iterable[SkillFolder], heads: Mapping[str, Head], hosts: Iterable[str]
) -> list[Delivery]:
    """One for each catalog, with every way to a skill that lies in it."""
    catalogs: dict[str, list[Member]] = {}
    for folder in folders:
        for place in folder.places:
            catalogs.setdefault(place.catalog, []).append(Member(heads[folder.path], place))
    return [
        Delivery(tuple(hosts), "folder", root, sorted(members, key=lambda member: member.place))
        for root, members in sorted(catalogs.items())
    ]
