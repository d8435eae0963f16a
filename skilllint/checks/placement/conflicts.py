"""What only the skills of a delivery together can show."""

from collections import Counter
from functools import lru_cache
from itertools import accumulate

from skilllint.base.wording import quote
from skilllint.checks.body.leftovers import is_placeholder_text
from skilllint.checks.rule import Facts, rule
from skilllint.findings import Related
from skilllint.project.delivery import Delivery, Member
from skilllint.project.metadata import SkillMetadata
from skilllint.violations import UNREPORTED, Measure, Violation


@rule(
    "warning",
    "delivery",
    traits={"ordered": "the route's order of search is known", "first": "this skill is met first"},
)
def duplicate_name(delivery: Delivery) -> Facts:
    """Two skills that reach a host together have the same name.

    Some hosts keep one and hide the other without a word.

    Bad folder:
        refunds/SKILL.md
        retail/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
        retail/returns/SKILL.md
    """
    ordered = ("ordered",) * (delivery.route != "folder")
    by_name: dict[str, list[Member]] = {}
    for member in delivery.members:
        if member.head.name:
            by_name.setdefault(member.head.name, []).append(member)
    for name, (first, *namesakes) in by_name.items():
        if others := [other for other in namesakes if other.head.origin != first.head.origin]:
            fact = Violation(f"another skill is also named {quote(name)}", help="rename one of them", key="name")
            yield fact._replace(level="quiet", defect=UNREPORTED, place=first.place.path, traits=("first", *ordered))
            related = (Related(first.head.main, "the other skill", *first.head.name_place),)
            fact = fact._replace(
                message=f"{first.head.shown} is also named {quote(name)}", related=related, traits=ordered
            )
            yield from (fact._replace(place=other.place.path) for other in others)


@lru_cache(maxsize=4096)
def _compared(description: str) -> str:
    return " ".join(description.lower().split())


@rule("warning", "delivery")
def duplicate_description(delivery: Delivery) -> Facts:
    """Two skills that reach a host together have the same description.

    The model has only their names to tell them apart. Usually one was copied from the other.

    Bad folder:
        refunds/SKILL.md (a copy)
        returns/SKILL.md (a copy)

    Good folder:
        refunds/SKILL.md
        returns/SKILL.md
    """
    firsts: dict[str, SkillMetadata] = {}
    for head, place in (each for each in delivery.members if not each.place.is_nested):
        text = _compared(dict(head.offered.fields).get("description", ""))
        first = firsts.setdefault(text, head)
        if text and first.name != head.name and head.cost.listing_characters and not is_placeholder_text(text):
            advice, related = "say what sets this skill apart", (Related(first.main, "the other skill"),)
            message = f"{first.shown} has the same description"
            yield Violation(message, help=advice, related=related, key="description", place=place.path)


@rule("quiet", "delivery")
def too_many_skills(delivery: Delivery) -> Facts:
    """A catalog has more skills than a host allows.

    Nested skills count.

    Bad folder:
        queue-{1..51}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    message = "the catalog has {measured}; the limit is {limit}"
    yield Violation(message, help="split it between servers", test=Measure("skills", len(delivery.members)))


@rule("quiet", "delivery")
def too_many_folders(delivery: Delivery) -> Facts:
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
    at_depth = Counter(each.depth + below for each in delivery.members for below in (0, *each.head.folder_depths))
    down_to = dict(zip(sorted(at_depth), accumulate(at_depth[depth] for depth in sorted(at_depth)), strict=True))
    message = "the catalog has {measured} down to this skill's level; the search ends after {limit}"
    fact = Violation(message, help="move the skill up, or split the catalog", key="name")
    for member in delivery.members:
        yield fact._replace(test=Measure("discovery-folders", down_to[member.depth]), place=member.place.path)


@rule("quiet", "delivery")
def listing_budget(delivery: Delivery) -> Facts:
    """The skills of one folder or plugin do not fit in a host's listing, even with no others installed.

    The host leaves out descriptions, and those skills stop being chosen. Without `context-size` this goes by each
    host's smallest budget. `compat` and `doctor` give the total for all that a host loads together.

    Bad folder:
        queue-{1..300}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    if not delivery.members:
        return
    total = Measure("listing-budget", tuple(member.head.offered for member in delivery.members))
    longest = max(delivery.members, key=lambda member: member.head.cost.listing_characters)
    message = "listing these skills takes {measured}; the budget can be as small as {limit}"
    yield Violation(message, help=f"shorten the descriptions; the longest is in {longest.head.shown}", test=total)
