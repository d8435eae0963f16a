"""A skill's location in a delivery, which decides whether a host finds it."""

import json
import re
from collections import Counter

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Fix
from skilllint.project.delivery import Delivery
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.plugins import ROOT_PATH, SKILLS_KEY, Marketplace, Plugin, listing_edit
from skilllint.project.tree import SkillLocation
from skilllint.violations import ListTest, Measure, Violation

# Names such as "ui-test" or "email-templates" are a real skill's subject.
_SAMPLE_SKILL = re.compile(r"(?i)_?(?:(?:example|sample|template|test)s?(?:[-_]skill)?|[\w-]*skill[-_]template)")
_DEEPEST_MISPLACED = 4
_MOST_FORGOTTEN = 10


@rule("quiet", "delivery", traits={"inner": "the skill is inside another", "outer": "the skill contains another"})
def nested_skill(delivery: Delivery) -> Violations:
    """A skill is inside another.

    MCP allows it. Several hosts never look inside a skill, and upload forms reject a second SKILL.md.

    Bad folder:
        refunds/SKILL.md
        refunds/partial/SKILL.md

    Good folder:
        refunds/SKILL.md
        partial/SKILL.md
    """
    for skill, location in delivery.members:
        if location.is_nested:
            message, advice = (
                "this skill is inside another",
                "move it out, so that the two skills are in the same folder",
            )
            yield Violation(message, help=advice, traits=("inner",), defect="place", location=location.path)
        if skill.inner_skill:
            message = f"the skill contains another skill, {quote(skill.inner_skill)}"
            advice = "move the inner skill out, or give its SKILL.md another name"
            yield Violation(
                message, help=advice, traits=("outer",), path=paths.parent(skill.main_path), location=location.path
            )


@rule("quiet", "delivery", traits={"own": "the dot folder is the skill's own"})
def hidden_folder(delivery: Delivery) -> Violations:
    """A skill is in a dot folder of its catalog.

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
            message = f"the skill is in the dot folder {quote(hidden)}"
            yield Violation(
                message,
                None,
                "move it to a folder whose name does not start with a dot",
                traits,
                defect="place",
                location=location.path,
            )


@rule(
    "quiet",
    "delivery",
    traits={"portable": "its plugin has the manifest that several hosts share"},
    limits=("discovery-depth",),
)
def skill_too_deep(delivery: Delivery) -> Violations:
    """A skill is deeper in its catalog than a host looks.

    The catalog is the nearest folder above that is named `skills`, within the repository, or else
    the path that was checked.

    Bad folder:
        support/refunds/SKILL.md

    Good folder:
        refunds/SKILL.md
    """
    message = "the skill is {measured} below its skills folder, but some hosts search only {limit}"
    for member in delivery.members:
        if member.depth <= 1:
            continue
        catalog = member.location.catalog
        advice = f"move it up to {paths.name(catalog)}/{paths.name(member.location.path)}"
        if "portable" in delivery.traits:
            deep = "the skill is in a subfolder, but this plugin format has skills one level down"
            yield Violation(deep, None, advice, ("portable",), defect="place", location=member.location.path)
        else:
            depth = Measure("discovery-depth", member.depth)
            yield Violation(message, help=advice, defect="place", test=depth, location=member.location.path)


@rule("quiet", "delivery")
def portable_skill_too_large(delivery: Delivery) -> Violations:
    """A skill in an Agent Plugins plugin is larger than a host sends to the model.

    If the plugin's root has a `plugin.json` in that format, Codex cuts SKILL.md after 8,000 bytes. The frontmatter
    counts too.

    Bad repository:
        plugin.json: {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "support"}
        skills/returns/SKILL.md: <8000 letters>

    Good repository:
        .codex-plugin/plugin.json: {"name": "support"}
        skills/returns/SKILL.md: <8000 letters>
    """
    if "portable" not in delivery.traits:
        return
    for skill, location in delivery.members:
        if delivery.options.may_exceed("portable-skill-size", skill.size):
            yield Violation(
                "SKILL.md has {measured}, and is cut after {limit} because of the plugin.json at the plugin's root",
                help="move details to files in references/",
                test=Measure("portable-skill-size", skill.size),
                location=location.path,
                key="name",
            )


@rule("quiet", "delivery", traits={"plugin": "the link is part of a plugin"})
def linked_folder(delivery: Delivery) -> Violations:
    """A skill's folder is reached through a symbolic link.

    Most hosts follow the link. Some skip it silently.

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
                "replace the symlink with a copy of the folder",
                ("plugin",) if delivery.route == "plugin" else (),
                path=location.path,
                location=location.path,
            )


@rule("warning", "delivery", fixes="unsafe")
def unlisted_skill(delivery: Delivery) -> Violations:
    """A skill is where a plugin's manifest, or an installer, does not look.

    That route does not install it. If a whole folder is left out, that is assumed to be intended. If more than ten of a
    folder's skills are, if the route has a skill of the same name, or if the skill is more than four levels deep in
    another folder of the plugin, this is a hint unless you name targets. Examples and templates are not reported.

    Bad repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns"]}
        skills/returns/SKILL.md

    Good repository:
        .codex-plugin/plugin.json: {"name": "support", "skills": ["./skills/returns", "./skills/refunds"]}
        skills/returns/SKILL.md
    """
    if not delivery.unlisted or "root-skill" in delivery.traits:
        return
    per_folder = Counter(paths.parent(member.location.path) for member in delivery.unlisted)
    delivered_names = {paths.name(member.location.path) for member in delivery.members}
    for _, location in delivery.unlisted:
        folder = paths.parent(location.path)
        is_copy = paths.name(location.path) in delivered_names
        is_curated = folder in delivery.delivered_folders and per_folder[folder] > _MOST_FORGOTTEN
        is_hint = is_curated or is_copy or _is_buried(delivery, location)
        yield _unlisted(delivery, location.path)._replace(
            location=location.path, is_hint=is_hint, is_verdict_only=not _is_oversight(delivery, location)
        )


def _is_buried(delivery: Delivery, location: SkillLocation) -> bool:
    """Skills far below a plugin's root, and outside its `skills` folder, are usually loaded by the plugin's code."""
    if delivery.plugin is None or paths.parent(location.path) in delivery.delivered_folders:
        return False
    folders = paths.relative(location.path, delivery.plugin.root).split("/")
    return len(folders) > _DEEPEST_MISPLACED and folders[0] != CATALOG_NAME


def _unlisted(delivery: Delivery, path: str) -> Violation:
    """Reported at the list that lacks the skill, if there is one, and otherwise at the skill."""
    marketplace, plugin = delivery.marketplace, delivery.plugin
    if marketplace is None:
        return Violation("the installer does not look here", help=_move_advice(path, delivery.root), key="name")
    if plugin is None:
        shown = paths.relative(marketplace.manifest.absolute, marketplace.root)
        entry = _to_json(
            {"name": paths.name(path), "source": _path_from(marketplace.root, path), SKILLS_KEY: ROOT_PATH}
        )
        advice = f'move it into a plugin, or add {entry} to "plugins"'
        return Violation(f"no plugin in {shown} contains this skill", help=advice, key="name")
    move = _move_advice(path, plugin.root, marketplace.root)
    if _is_with_manifest(plugin, path):
        return Violation("the skill is in the manifest's own folder", help=move, key="name")
    if plugin.is_portable or SKILLS_KEY not in marketplace.route.path_keys:
        message = f"{marketplace.host_title} loads this plugin's skills only from its skills folder"
        return Violation(message, help=move, key="name")

    new = _path_from(plugin.root, path)
    if plugin.skill_paths and (edit := listing_edit(last := plugin.skill_paths[-1], new)):
        # Only the author knows which of several plugins should have the skill.
        is_only_list = paths.parent(path) not in delivery.shared_folders
        where = "the list" if is_only_list else "the list of one of the plugins"
        return Violation(
            f"{quote(new)} is not listed, so that skill does not load",
            last.manifest.json.span(last.at[:-1]),
            f"add {_to_json(new)} to {where}, or move the skill away",
            fix=Fix("add it to the list", (edit,)) if is_only_list else None,
            path=last.manifest.absolute,
            subject=new,
        )
    return _without_list(delivery, marketplace, plugin, new)


def _without_list(delivery: Delivery, marketplace: Marketplace, plugin: Plugin, new: str) -> Violation:
    """The advice keeps the folders that load now, because in most hosts a list replaces the default folder."""
    kept = [_path_from(plugin.root, folder) for folder in dict.fromkeys(plugin.folders)] if delivery.members else []
    listed = _to_json([*kept, new])
    route = marketplace.route
    file = plugin.skill_paths[-1].manifest if plugin.skill_paths else plugin.manifest
    if file is None and route.entry_skills not in ("add", "stand-in"):
        # The host's own file, so that the other hosts are not affected.
        own = next(name for name in reversed(route.own) if name in route.manifests)
        shown = paths.relative(paths.join(plugin.root, own), marketplace.root)
        content = _to_json({"name": plugin.entry_fields.get("name"), SKILLS_KEY: [*kept, new]})
        message = f"{marketplace.host_title} reads a list of skills only from a plugin.json, and this plugin has none"
        return Violation(message, help=f"create {shown} with {content}", key="name")
    shown = paths.relative((file or marketplace.manifest).absolute, marketplace.root)
    if file is None or file is marketplace.file:
        shown = f"the entry {quote(str(plugin.entry_fields.get('name')))} of {shown}"
    return Violation(f"{shown} does not list this skill", help=f'write "skills": {listed} in {shown}', key="name")


def _move_advice(path: str, root: str, repository: str | None = None) -> str:
    target = paths.join(root, f"{CATALOG_NAME}/{paths.name(path)}")
    return f"move it to {paths.relative(target, repository or root)}"


def _path_from(root: str, path: str) -> str:
    return ROOT_PATH if path == root else f"./{paths.relative(path, root)}"


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_with_manifest(plugin: Plugin, path: str) -> bool:
    folder = paths.parent(plugin.manifest.absolute) if plugin.manifest else plugin.root
    return folder != plugin.root and paths.below(path, folder) is not None


def _is_oversight(delivery: Delivery, location: SkillLocation) -> bool:
    plugin, folder, inside = delivery.plugin, paths.parent(location.path), paths.relative(location.path, delivery.root)
    if location.is_nested or paths.is_sample(paths.parent(inside)) or _SAMPLE_SKILL.fullmatch(paths.name(inside)):
        return False
    if plugin is None:
        return folder in delivery.delivered_folders
    # Then the cause is an error in the manifest, which has its own finding.
    if any(path.faults for path in plugin.skill_paths) or (plugin.marketplace and not plugin.entry):
        return False
    is_expected = folder in delivery.delivered_folders or folder == paths.join(plugin.root, CATALOG_NAME)
    if is_expected or _is_with_manifest(plugin, location.path):
        return True
    # Moving a skill out of an inner plugin would break that plugin.
    inner_folders = (each for each in paths.ancestors(location.path) if paths.below(each, plugin.root))
    if any(each in delivery.manifest_roots for each in inner_folders):
        return False
    return not (delivery.members or inside.startswith("."))


@rule("quiet", "delivery")
def hidden_by_root_skill(delivery: Delivery) -> Violations:
    """A SKILL.md at the repository's root hides the skills below it.

    The skills installer then offers only that skill, with the whole repository as its folder.

    Bad repository:
        .git/HEAD
        SKILL.md

    Good repository:
        .git/HEAD
        skills/returns/SKILL.md
    """
    if "root-skill" not in delivery.traits:
        return
    for _, location in delivery.unlisted:
        message = f"the {paths.SKILL_FILE} at the repository's root hides this skill"
        yield Violation(
            message,
            help="move the root SKILL.md and its files into skills/NAME/",
            location=location.path,
            defect="place",
        )


@rule("quiet", "delivery", profile_list="commands")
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
            "/{limit} is also a built-in command, so typing it may not start this skill",
            help="choose another name: skilllint rename OLD NEW",
            test=ListTest("commands", name),
            is_hint=delivery.route == "plugin",
            location=location.path,
            key="name",
        )
