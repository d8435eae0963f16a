"""Where a skill lies in its catalog, which decides whether a host finds it."""

from skilllint.base import paths
from skilllint.base.facts import Fact, Measure
from skilllint.base.wording import quote
from skilllint.checks.rule import Facts, rule
from skilllint.index.skill import Skill


@rule("quiet")
def nested_skill(skill: Skill) -> Facts:
    """A skill lies inside another.

    MCP allows it. Several hosts never look inside a skill, and uploads refuse a second SKILL.md.

    Bad folder:
        refunds/SKILL.md
        refunds/partial/SKILL.md

    Good folder:
        refunds/SKILL.md
        partial/SKILL.md
    """
    if skill.folder.is_nested:
        yield Fact("this skill lies inside another", help="move it beside the other", traits=("inner",), defect="place")
    for folder in skill.nested[:1]:
        advice = "move the inner skill out, or give its SKILL.md another name"
        yield Fact(f"the skill holds another skill, {quote(folder)}", help=advice, traits=("outer",), path="")


@rule("quiet")
def hidden_folder(skill: Skill) -> Facts:
    """A skill lies in a dot folder of its catalog.

    Several hosts skip such folders. Those above the catalog, such as `.claude`, do not count.

    Bad folder:
        .drafts/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    steps = skill.folder.path_in_catalog.split("/")
    if hidden := next((step for step in steps if step.startswith(".")), None):
        traits = ("own",) if hidden == paths.name(skill.folder.path) else ()
        yield Fact(f"the skill lies in the dot folder {quote(hidden)}", None, "move it out", traits, defect="place")


@rule("quiet")
def skill_too_deep(skill: Skill) -> Facts:
    """A skill lies deeper in its catalog than a host looks.

    The catalog is the nearest folder above that is named `skills`, or else the path that was checked.

    Bad folder:
        support/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    depth = Measure("discovery-depth", skill.folder.path_in_catalog.count("/") + 1)
    message = "the skill is {measured} down in its catalog; the search ends after {limit}"
    yield Fact(message, help="move it up", defect="place", test=depth)


@rule("quiet")
def linked_folder(skill: Skill) -> Facts:
    """A skill's folder is reached through a symbolic link.

    Most hosts follow the link. Some skip it without a word.

    Bad folder:
        ../shared/refunds/SKILL.md
        refunds -> ../shared/refunds

    Good folder:
        refunds/SKILL.md
    """
    if skill.folder.is_linked:
        yield Fact("the skill's folder is reached through a symlink", help="put a copy in its place", path="")
