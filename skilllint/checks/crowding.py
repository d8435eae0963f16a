"""What only the skills of a catalog together can show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skilllint.base.facts import UNREPORTED, Fact, Measure
from skilllint.base.model import Finding, Related, SkillSummary
from skilllint.base.wording import quote
from skilllint.checks.rule import rule


class Member(NamedTuple):
    summary: SkillSummary
    at_name: Finding | None  # a blank finding at the skill's name, if it has one
    origin: str  # its real SKILL.md; links to one file share it
    folder_depths: tuple[int, ...]  # how far down in the catalog its folder lies, then each of its own below that


# Each fact comes with the skill that it is about, or None for the catalog as a whole.
CatalogFacts = Iterable[tuple[Member | None, Fact]]


@rule("warning", "catalog")
def duplicate_name(members: Sequence[Member]) -> CatalogFacts:
    """Two skills of one catalog have the same name.

    Some hosts keep one and hide the other without a word.

    Bad folder:
        refunds/SKILL.md
        retail/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
        retail/returns/SKILL.md
    """
    by_name: dict[str, list[Member]] = {}
    for member in members:
        if member.summary.name:
            by_name.setdefault(member.summary.name, []).append(member)
    for name, namesakes in by_name.items():
        first, *others = namesakes
        others = [other for other in others if other.origin != first.origin]
        if others and (place := first.at_name):
            message, advice = f"another skill is also named {quote(name)}", "rename one of them"
            yield first, Fact(message, help=advice, level="quiet", defect=UNREPORTED)
            related = (Related(place.path, "the other skill", place.start, place.end),)
            for other in others:
                yield other, Fact(f"{first.summary.path} is also named {quote(name)}", help=advice, related=related)


@rule("quiet", "catalog")
def too_many_skills(members: Sequence[Member]) -> CatalogFacts:
    """A catalog has more skills than a host allows.

    Nested skills count.

    Bad folder:
        queue-{1..51}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    message = "the catalog has {measured}; the limit is {limit}"
    yield None, Fact(message, help="split it between servers", test=Measure("skills", len(members)))


@rule("quiet", "catalog")
def too_many_folders(members: Sequence[Member]) -> CatalogFacts:
    """A host may stop searching the catalog before it reaches this skill.

    It goes level by level and gives up after a number of folders. Those inside skills count too.

    Bad folder:
        refunds/SKILL.md
        refunds/case{1..2000}/notes.md
        retail/returns/SKILL.md

    Good folder:
        refunds/SKILL.md
        refunds/case{1..2000}/notes.md
        returns/SKILL.md
    """
    at_depth = Counter(depth for member in members for depth in member.folder_depths)
    down_to = {depth: sum(count for each, count in at_depth.items() if each <= depth) for depth in at_depth}
    message = "the catalog has {measured} down to this skill's level; the search ends after {limit}"
    for member in members:
        searched = Measure("discovery-folders", down_to[member.folder_depths[0]])
        yield member, Fact(message, help="move the skill up, or split the catalog", test=searched)


@rule("quiet", "catalog")
def listing_budget(members: Sequence[Member]) -> CatalogFacts:
    """The catalog's names and descriptions do not fit in a host's listing.

    The host shortens or leaves out descriptions, and those skills stop being chosen.

    Bad folder:
        queue-{1..300}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    total = Measure("listing-budget", sum(member.summary.cost.listing_characters for member in members))
    longest = max(members, key=lambda member: member.summary.cost.listing_characters)
    message = "the catalog's listing takes {measured}; the budget is {limit}"
    yield None, Fact(message, help=f"shorten the descriptions; the longest is in {longest.summary.path}", test=total)
