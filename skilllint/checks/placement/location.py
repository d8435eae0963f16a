"""Where a skill lies in a delivery, which decides whether a host finds it."""

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Fix
from skilllint.project.delivery import Delivery
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.plugins import Plugin, listing_edit
from skilllint.project.tree import SkillLocation
from skilllint.violations import Listed, Measure, Violation


@rule("quiet", "delivery", traits={"inner": "the skill lies inside another", "outer": "the skill holds another"})
def nested_skill(delivery: Delivery) -> Violations:
    """A skill lies inside another.

    MCP allows it. Several hosts never look inside a skill, and uploads refuse a second SKILL.md.

    Bad folder:
        refunds/SKILL.md
        refunds/partial/SKILL.md

    Good folder:
        refunds/SKILL.md
        partial/SKILL.md
    """
    for skill, location in delivery.members:
        if location.is_nested:
            message, advice = "this skill lies inside another", "move it beside the other"
            yield Violation(message, help=advice, traits=("inner",), defect="place", location=location.path)
        if skill.inner_skill:
            message = f"the skill holds another skill, {quote(skill.inner_skill)}"
            advice = "move the inner skill out, or give its SKILL.md another name"
            yield Violation(
                message, help=advice, traits=("outer",), path=paths.parent(skill.main_path), location=location.path
            )


@rule("quiet", "delivery", traits={"own": "the dot folder is the skill's own"})
def hidden_folder(delivery: Delivery) -> Violations:
    """A skill lies in a dot folder of its catalog.

    Several hosts skip such folders. Those above the catalog, such as `.claude`, do not count.

    Bad folder:
        .drafts/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    for _, location in delivery.members:
        if "/." not in location.path[len(location.catalog.rstrip("/")) :]:
            continue
        steps = location.in_catalog.split("/")
        if hidden := next((step for step in steps if step.startswith(".") and step != "."), None):
            traits = ("own",) if hidden == steps[-1] else ()
            message = f"the skill lies in the dot folder {quote(hidden)}"
            yield Violation(message, None, "move it out", traits, defect="place", location=location.path)


@rule(
    "quiet",
    "delivery",
    traits={"portable": "its plugin has the manifest that several hosts share"},
    limits=("discovery-depth",),
)
def skill_too_deep(delivery: Delivery) -> Violations:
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
        if member.depth <= 1:
            continue
        if "portable" in delivery.traits:
            deep = "the skill lies in a subfolder, but this plugin format has skills one level down"
            yield Violation(deep, None, "move it up", ("portable",), defect="place", location=member.location.path)
        else:
            depth = Measure("discovery-depth", member.depth)
            yield Violation(message, help=advice, defect="place", test=depth, location=member.location.path)


@rule("quiet", "delivery", traits={"plugin": "the link is part of a plugin"})
def linked_folder(delivery: Delivery) -> Violations:
    """A skill's folder is reached through a symbolic link.

    Most hosts follow the link. Some skip it without a word.

    Bad folder:
        ../node_modules/kit/refunds/SKILL.md
        refunds -> ../node_modules/kit/refunds

    Good folder:
        refunds/SKILL.md
    """
    for _, location in delivery.members:
        if location.is_linked:
            message = "the skill's folder is reached through a symlink"
            yield Violation(
                message,
                None,
                "put a copy in its place",
                ("plugin",) * (delivery.route == "plugin"),
                path=location.path,
                location=location.path,
            )


@rule("warning", "delivery", fixes="unsafe")
def unlisted_skill(delivery: Delivery) -> Violations:
    """A skill lies where a plugin's manifest, or an installer, does not look.

    It reaches nobody by that way. A whole folder of skills that is left out is taken to be left out on purpose.

    Bad repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns"]}
        skills/returns/SKILL.md

    Good repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns", "./skills/refunds"]}
        skills/returns/SKILL.md
    """
    for member in () if "root-skill" in delivery.traits else delivery.unlisted:
        violation = _unlisted(delivery, member.location.path)._replace(location=member.location.path)
        yield violation if _is_oversight(delivery, member.location) else violation._replace(is_verdict_only=True)


def _unlisted(delivery: Delivery, path: str) -> Violation:
    """In the list that lacks the skill, if there is one, and else at the skill."""
    marketplace, plugin, inside = delivery.marketplace, delivery.plugin, f"./{paths.relative(path, delivery.root)}"
    if marketplace is None:
        return Violation("the installer does not look here", help="move the skill into skills/", key="name")
    shown = paths.relative(((plugin and plugin.manifest) or marketplace.manifest).absolute, marketplace.root)
    if plugin is None:
        return Violation(f"no plugin in {shown} holds this skill", help="move it into one, or add an entry", key="name")
    if _is_with_manifest(plugin, path):
        return Violation(
            "the skill lies in the manifest's own folder", help="move it to skills/, beside that", key="name"
        )
    last = next(reversed(plugin.skill_paths), None)
    if last is None or (edit := listing_edit(last, inside)) is None:
        return Violation(f"{shown} does not list this skill", help=f"add {quote(inside)} to its skills", key="name")
    violation = Violation(
        f"{quote(inside)} is not listed, so that skill does not load", last.manifest.json.span(last.at[:-1])
    )
    fix = Fix("add it to the list", (edit,))
    return violation._replace(
        help="add it to the list, or move the skill away", fix=fix, path=last.manifest.absolute, subject=inside
    )


def _is_with_manifest(plugin: Plugin, path: str) -> bool:
    folder = paths.parent(plugin.manifest.absolute) if plugin.manifest else plugin.root
    return folder != plugin.root and paths.below(path, folder) is not None


def _is_oversight(delivery: Delivery, location: SkillLocation) -> bool:
    plugin, folder, inside = delivery.plugin, paths.parent(location.path), paths.relative(location.path, delivery.root)
    if location.is_nested or paths.is_sample(inside):
        return False
    if plugin is None:
        return folder in delivery.delivered_folders
    # A fault of the manifest's is the cause then, and has its own finding.
    if any(path.faults for path in plugin.skill_paths) or (plugin.marketplace and not plugin.entry):
        return False
    is_expected = folder in delivery.delivered_folders or folder == paths.join(plugin.root, CATALOG_NAME)
    return is_expected or _is_with_manifest(plugin, location.path) or not (delivery.members or inside.startswith("."))


@rule("quiet", "delivery")
def hidden_by_root_skill(delivery: Delivery) -> Violations:
    """A SKILL.md at the repository's root hides the skills below it.

    An installer that finds one there offers it alone, with the whole repository as its folder.

    Bad repository:
        .git/HEAD
        SKILL.md

    Good repository:
        .git/HEAD
        skills/returns/SKILL.md
    """
    for _, location in delivery.unlisted if "root-skill" in delivery.traits else ():
        message = f"the {paths.SKILL_FILE} at the repository's root hides this skill"
        yield Violation(message, help="move that one into skills/", location=location.path, defect="place")


@rule("quiet", "delivery")
def shadowed_by_command(delivery: Delivery) -> Violations:
    """A skill has the name of one of a host's built-in commands.

    Typing the name starts only one of the two. In a plugin this is a hint, because `/PLUGIN:NAME` still works.

    Bad folder:
        status/SKILL.md

    Good folder:
        order-status/SKILL.md
    """
    for _, location in delivery.members:
        name = location.path.rpartition("/")[2]
        if name not in delivery.options.commands:
            continue
        yield Violation(
            "/{limit} is also a built-in command",
            help="rename the skill",
            test=Listed("commands", name),
            is_hint=delivery.route == "plugin",
            location=location.path,
            key="name",
        )
