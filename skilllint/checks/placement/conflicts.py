"""Conflicts between the skills of one delivery, and limits on their number."""

from collections import Counter
from itertools import accumulate

from skilllint.base.wording import quote
from skilllint.checks.body.leftovers import is_placeholder_text
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Related
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.project.metadata import SkillMetadata
from skilllint.violations import Measure, Violation


@rule(
    "warning",
    "delivery",
    traits={"ordered": "the route's order of search is known", "first": "this skill is found first"},
)
def duplicate_name(delivery: Delivery) -> Violations:
    """Two skills that a host loads together have the same name.

    Some hosts keep one and silently hide the other.

    Bad folder:
        refunds/SKILL.md
        retail/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
        retail/returns/SKILL.md
    """
    by_name: dict[str | None, list[DeliveredSkill]] = {}
    for member in delivery.members:
        by_name.setdefault(member.metadata.name, []).append(member)
    ordered = () if delivery.route == "folder" else ("ordered",)
    for name, namesakes in by_name.items():
        if not name or len(namesakes) == 1:
            continue
        first = namesakes[0]
        others = [other for other in namesakes if other.metadata.real_path != first.metadata.real_path]
        if not others:
            continue
        yield Violation(
            f"another skill is also named {quote(name)}",
            help="rename one of them",
            traits=("first", *ordered),
            level="quiet",
            location=first.location.path,
            key="name",
            is_verdict_only=True,
        )
        for other in others:
            # An outer skill leads to a nested one by its path.
            is_nested = first.location.is_nested or other.location.is_nested
            yield Violation(
                f"{first.metadata.display_path} is also named {quote(name)}",
                help="rename one of them",
                traits=ordered,
                is_hint=is_nested,
                related=(Related(first.metadata.main_path, "the other skill", *first.metadata.name_range),),
                location=other.location.path,
                key="name",
            )


def _normalized_description(skill: SkillMetadata) -> str:
    return " ".join(dict(skill.listing_entry.fields).get("description", "").lower().split())


@rule("warning", "delivery")
def duplicate_description(delivery: Delivery) -> Violations:
    """Two skills that a host loads together have the same description.

    The model can tell them apart only by name. Usually one was copied from the other.

    Bad folder:
        refunds/SKILL.md (a copy)
        returns/SKILL.md (a copy)

    Good folder:
        refunds/SKILL.md
        returns/SKILL.md
    """
    first_by_checksum: dict[int, SkillMetadata] = {}
    for skill, location in delivery.members:
        if location.is_nested:
            continue
        first = first_by_checksum.setdefault(skill.description_checksum, skill)
        if first.name == skill.name or not skill.cost.listing_characters:
            continue
        text = _normalized_description(skill)
        if text and text == _normalized_description(first) and not is_placeholder_text(text):
            yield Violation(
                f"{first.display_path} has the same description",
                help="rewrite one description to say when to use that skill",
                related=(Related(first.main_path, "the other skill"),),
                location=location.path,
                key="description",
            )


@rule("quiet", "delivery", limits=("skills",))
def too_many_skills(delivery: Delivery) -> Violations:
    """A catalog has more skills than a host allows.

    Nested skills count.

    Bad folder:
        queue-{1..51}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    if not delivery.options.may_exceed("skills", len(delivery.members)):
        return
    message = "the catalog has {measured}; the limit is {limit}"
    yield Violation(
        message, help="split the skills between several servers", test=Measure("skills", len(delivery.members))
    )


@rule("quiet", "delivery", limits=("discovery-folders",))
def too_many_folders(delivery: Delivery) -> Violations:
    """A host may stop searching the catalog before it reaches this skill.

    Codex searches level by level, and stops after a fixed number of folders. Folders inside skills count too.

    Bad folder:
        refunds/SKILL.md
        refunds/case{1..2000}/notes.md
        retail/returns/SKILL.md

    Good folder:
        refunds/SKILL.md
        refunds/case{1..2000}/notes.md
        returns/SKILL.md
    """
    total = sum([1 + len(member.metadata.folder_depths) for member in delivery.members])
    if not delivery.options.may_exceed("discovery-folders", total):
        return
    at_depth = Counter(each.depth + below for each in delivery.members for below in (0, *each.metadata.folder_depths))
    down_to = dict(zip(sorted(at_depth), accumulate(at_depth[depth] for depth in sorted(at_depth)), strict=True))
    message = "the catalog has {measured} down to this skill's level; the search ends after {limit}"
    violation = Violation(message, help="move the skill to a higher folder, or split the catalog", key="name")
    for member in delivery.members:
        yield violation._replace(
            test=Measure("discovery-folders", down_to[member.depth]), location=member.location.path
        )


@rule("quiet", "delivery", limits=("listing-budget",))
def listing_budget(delivery: Delivery) -> Violations:
    """The skills of one folder or plugin do not fit in a host's listing, even with no others installed.

    The host leaves out descriptions, and those skills stop being chosen. Without `context-size` this is a hint,
    based on each host's smallest budget. `compat` and `doctor` give the total for all that a host loads together.

    Bad folder:
        queue-{1..300}/SKILL.md

    Good folder:
        queue-{1..50}/SKILL.md
    """
    if not delivery.members:
        return
    total = Measure("listing-budget", tuple(member.metadata.listing_entry for member in delivery.members))
    longest = max(delivery.members, key=lambda member: member.metadata.cost.listing_characters)
    message = "the names and descriptions total {measured}, and a host may show the model only {limit}"
    advice = f"shorten the descriptions; the longest is in {longest.metadata.display_path}"
    # The smallest budget applies only to models with a small context, so it is a hint unless the user gave a size.
    yield Violation(message, help=advice, test=total, is_hint=not delivery.options.has_context_size)
