"""Where a skill lies in a delivery, which decides whether a host finds it."""

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Facts, rule
from skilllint.findings import Fix
from skilllint.project.delivery import Delivery
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.plugins import Plugin, listing_edit
from skilllint.project.tree import SkillLocation
from skilllint.violations import UNREPORTED, Listed, Measure, Violation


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
            yield Violation(message, help=advice, traits=("inner",), defect="place", place=place.path)
        if head.inner_skill:
            message = f"the skill holds another skill, {quote(head.inner_skill)}"
            advice = "move the inner skill out, or give its SKILL.md another name"
            yield Violation(message, help=advice, traits=("outer",), path=paths.parent(head.main), place=place.path)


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
            yield Violation(message, None, "move it out", traits, defect="place", place=place.path)


@rule("quiet", "delivery", traits={"portable": "its plugin has the manifest that several hosts share"})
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
    advice = "move it up, or list it in the manifest" if delivery.plugin else "move it up"
    for member in delivery.members:
        if member.depth > 1 and "portable" in delivery.traits:
            deep = "the skill lies in a subfolder, but this plugin format has skills one level down"
            yield Violation(deep, None, "move it up", ("portable",), defect="place", place=member.place.path)
        elif member.depth > 1:
            depth = Measure("discovery-depth", member.depth)
            yield Violation(message, help=advice, defect="place", test=depth, place=member.place.path)


@rule("quiet", "delivery", traits={"plugin": "the link is part of a plugin"})
def linked_folder(delivery: Delivery) -> Facts:
    """A skill's folder is reached through a symbolic link.

    Most hosts follow the link. Some skip it without a word.

    Bad folder:
        ../node_modules/kit/refunds/SKILL.md
        refunds -> ../node_modules/kit/refunds

    Good folder:
        refunds/SKILL.md
    """
    for _, place in delivery.members:
        if place.is_linked:
            message = "the skill's folder is reached through a symlink"
            yield Violation(
                message,
                None,
                "put a copy in its place",
                ("plugin",) * (delivery.route == "plugin"),
                path=place.path,
                place=place.path,
            )


@rule("warning", "delivery", fixes="unsafe")
def unlisted_skill(delivery: Delivery) -> Facts:
    """A skill lies where a plugin's manifest, or an installer, does not look.

    It reaches nobody by that way. A whole folder of skills that is left out is taken to be left out on purpose.

    Bad repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns"]}
        skills/returns/SKILL.md

    Good repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns", "./skills/refunds"]}
        skills/returns/SKILL.md
    """
    for member in () if "root-skill" in delivery.traits else delivery.strays:
        fact = _unlisted(delivery, member.place.path)._replace(place=member.place.path)
        yield fact if _is_oversight(delivery, member.place) else fact._replace(defect=UNREPORTED)


def _unlisted(delivery: Delivery, path: str) -> Violation:
    """In the list that lacks the skill, if there is one, and else at the skill."""
    offer, plugin, inside = delivery.offer, delivery.plugin, f"./{paths.relative(path, delivery.root)}"
    if offer is None:
        return Violation("the installer does not look here", help="move the skill into skills/", key="name")
    shown = paths.relative(((plugin and plugin.manifest) or offer.manifest).absolute, offer.root)
    if plugin is None:
        return Violation(f"no plugin in {shown} holds this skill", help="move it into one, or add an entry", key="name")
    if _is_with_manifest(plugin, path):
        return Violation(
            "the skill lies in the manifest's own folder", help="move it to skills/, beside that", key="name"
        )
    last = next(reversed(plugin.skill_paths), None)
    if last is None or (edit := listing_edit(last, inside)) is None:
        return Violation(f"{shown} does not list this skill", help=f"add {quote(inside)} to its skills", key="name")
    fact = Violation(
        f"{quote(inside)} is not listed, so that skill does not load", last.manifest.json.span(last.at[:-1])
    )
    fix = Fix("add it to the list", (edit,))
    return fact._replace(
        help="add it to the list, or move the skill away", fix=fix, path=last.manifest.absolute, subject=inside
    )


def _is_with_manifest(plugin: Plugin, path: str) -> bool:
    folder = paths.parent(plugin.manifest.absolute) if plugin.manifest else plugin.root
    return folder != plugin.root and paths.below(path, folder) is not None


def _is_oversight(delivery: Delivery, place: SkillLocation) -> bool:
    plugin, folder, inside = delivery.plugin, paths.parent(place.path), paths.relative(place.path, delivery.root)
    if place.is_nested or paths.is_sample(inside):
        return False
    if plugin is None:
        return folder in delivery.delivered_folders
    # A fault of the manifest's is the cause then, and has its own finding.
    if any(path.faults for path in plugin.skill_paths) or (plugin.marketplace and not plugin.entry):
        return False
    is_expected = folder in delivery.delivered_folders or folder == paths.join(plugin.root, CATALOG_NAME)
    return is_expected or _is_with_manifest(plugin, place.path) or not (delivery.members or inside.startswith("."))


@rule("quiet", "delivery")
def hidden_by_root_skill(delivery: Delivery) -> Facts:
    """A SKILL.md at the repository's root hides the skills below it.

    An installer that finds one there offers it alone, with the whole repository as its folder.

    Bad repository:
        .git/HEAD
        SKILL.md

    Good repository:
        .git/HEAD
        skills/returns/SKILL.md
    """
    for _, place in delivery.strays if "root-skill" in delivery.traits else ():
        message = f"the {paths.SKILL_FILE} at the repository's root hides this skill"
        yield Violation(message, help="move that one into skills/", place=place.path, defect="place")


@rule("quiet", "delivery")
def shadowed_by_command(delivery: Delivery) -> Facts:
    """A skill has the name of one of a host's built-in commands.

    Typing the name starts only one of the two.

    Bad folder:
        status/SKILL.md

    Good folder:
        order-status/SKILL.md
    """
    for _, place in delivery.members:
        name = Listed("commands", paths.name(place.path))
        yield Violation(
            "/{limit} is also a built-in command", help="rename the skill", test=name, place=place.path, key="name"
        )
