"""Where a skill lies in a delivery, which decides whether a host finds it."""

from skilllint.base import paths
from skilllint.base.facts import Fact, Measure
from skilllint.base.wording import quote
from skilllint.checks.rule import Facts, rule
from skilllint.index.delivery import Delivery


@rule("quiet", "delivery", traits={"inner": "the skill lies inside another", "outer": "the skill holds another"})
def nested_skill(delivery: Delivery) -> Facts:
    """A skill lies inside another.

    MCP allows it. Several hosts never look inside a skill, and uploads refuse a second SKILL.md.

    Bad folder:
        refunds/SKILL.md
        refunds/partial/SKILL.md

    Good folder:
        refunds/SKILL.md
        partial/SKILL.md
    """
    for head, place in delivery.members:
        if place.is_nested:
            message, advice = "this skill lies inside another", "move it beside the other"
            yield Fact(message, help=advice, traits=("inner",), defect="place", place=place.path)
        if head.inner_skill:
            message = f"the skill holds another skill, {quote(head.inner_skill)}"
            advice = "move the inner skill out, or give its SKILL.md another name"
            yield Fact(message, help=advice, traits=("outer",), path=paths.parent(head.main), place=place.path)


@rule("quiet", "delivery", traits={"own": "the dot folder is the skill's own"})
def hidden_folder(delivery: Delivery) -> Facts:
    """A skill lies in a dot folder of its catalog.

    Several hosts skip such folders. Those above the catalog, such as `.claude`, do not count.

    Bad folder:
        .drafts/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    for _, place in delivery.members:
        steps = place.in_catalog.split("/")
        if hidden := next((step for step in steps if step.startswith(".") and step != "."), None):
            traits = ("own",) if hidden == steps[-1] else ()
            message = f"the skill lies in the dot folder {quote(hidden)}"
            yield Fact(message, None, "move it out", traits, defect="place", place=place.path)


@rule("quiet", "delivery")
def skill_too_deep(delivery: Delivery) -> Facts:
    """A skill lies deeper in its catalog than a host looks.

    The catalog is the nearest folder above that is named `skills`, within the repository, or else
    the path that was checked.

    Bad folder:
        support/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    message = "the skill is {measured} down in its catalog; the search ends after {limit}"
    for member in delivery.members:
        depth = Measure("discovery-depth", member.depth)
        yield Fact(message, help="move it up", defect="place", test=depth, place=member.place.path)


@rule("quiet", "delivery")
def linked_folder(delivery: Delivery) -> Facts:
    """A skill's folder is reached through a symbolic link.

    Most hosts follow the link. Some skip it without a word.

    Bad folder:
        ../shared/refunds/SKILL.md
        refunds -> ../shared/refunds

    Good folder:
        refunds/SKILL.md
    """
    for _, place in delivery.members:
        if place.is_linked:
            message = "the skill's folder is reached through a symlink"
            yield Fact(message, help="put a copy in its place", path=place.path, place=place.path)
