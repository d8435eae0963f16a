"""A plugin, with its marketplace entry and its manifest side by side."""

import json

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, KeyPath, Related
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import PATH_FAULTS, SKILLS_KEY, Plugin, WrittenPath
from skilllint.violations import Violation

_WORDING = {
    "outside": ("leads out of the {holder}", "move what it names inside"),
    "missing": ("does not exist", "correct the path, or remove it"),
    "file": ("is a file, but must be a folder", "name the folder"),
    "bare": ("does not start with ./", "start it with ./"),
    "dots": ("has a .. part", "write the direct path"),
    "root": ("names the plugin's root, where a host does not look", "put the skill in a folder below skills/"),
}
_COMPONENTS = (SKILLS_KEY, "commands", "agents", "hooks")
_BARE_ENTRY = frozenset({"name", "source", "policy"})


def _at(manifest: SourceFile, place: KeyPath, message: str, advice: str) -> Violation:
    return Violation(message, manifest.json.span(place), advice, path=manifest.absolute)


def _path_violation(path: WrittenPath, holder: str) -> Violation:
    fault = next(each for each in _WORDING if each in path.faults)
    message, advice = _WORDING[fault]
    violation = _at(path.manifest, path.at, f"{quote(path.text)} {message.format(holder=holder)}", advice)
    target = paths.parent(path.target) if fault == "file" and paths.is_skill_file(path.target) else path.target
    if violation.span and (fault in ("bare", "dots") or target != path.target):
        mended = f"./{paths.below(target, path.root)}" + "/" * (path.text.endswith("/") and target != path.root)
        edit = Edit(*violation.span, json.dumps(mended, ensure_ascii=False))
        violation = violation._replace(fix=Fix(advice, (edit,), safe=True))
    return violation._replace(traits=path.faults, level=None if fault in ("outside", "missing", "file") else "quiet")


@rule("warning", "plugin", fixes="safe", traits=PATH_FAULTS)
def bad_plugin_source(plugin: Plugin) -> Violations:
    """A marketplace entry's source does not lead to a folder of the marketplace.

    The plugin cannot be installed. A source in another repository is never fetched, and never reported.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [{"name": "support", "source": "support"}]}
        support/.claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [{"name": "support", "source": "./support"}]}
        support/.claude-plugin/plugin.json: {"name": "support"}
    """
    if plugin.source and plugin.source.faults:
        yield _path_violation(plugin.source, "marketplace")


@rule(
    "warning",
    "plugin",
    fixes="safe",
    traits={**PATH_FAULTS, "skills": "it is a path to skills", "only": "the host then finds no skill at all"},
)
def bad_manifest_path(plugin: Plugin) -> Violations:
    """A path in a manifest lacks `./`, leaves the plugin or leads nowhere.

    One host refuses the plugin over it, another ignores the path, and a third finds no skills.

    Bad repository:
        .claude-plugin/plugin.json: {"name": "support", "skills": "skills/"}

    Good repository:
        .claude-plugin/plugin.json: {"name": "support", "skills": "./skills/"}
    """
    faulty = [path for path in plugin.paths if path.faults]
    if not faulty or (plugin.source and "missing" in plugin.source.faults):
        return
    dead = {path.target for path in plugin.skill_paths if "missing" in path.faults or "file" in path.faults}
    skill_traits = ("skills", "only") if dead.issuperset(plugin.folders) else ("skills",)
    for path in faulty:
        violation = _path_violation(path, "plugin")
        if SKILLS_KEY in path.at[-2:]:
            violation = violation._replace(traits=(*violation.traits, *skill_traits))
        yield violation


@rule("quiet", "plugin")
def missing_plugin_manifest(plugin: Plugin) -> Violations:
    """A listed plugin has no manifest, and its entry says nothing that could stand in for one.

    Most hosts need none. One does.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    source = plugin.source
    if source and not source.faults and not plugin.manifest and _BARE_ENTRY.issuperset(plugin.entry_fields):
        yield _at(
            source.manifest, source.at, "this plugin has no plugin.json", "add one, or give the entry a description"
        )


@rule("quiet", "plugin")
def conflicting_manifests(plugin: Plugin) -> Violations:
    """An entry with `"strict": false` lists skills, though its plugin has a manifest too.

    With that switch the entry is meant to be the whole definition.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [{<its fields>, "strict": false, "skills": "./skills"}]}
        .claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [{<its fields>, "skills": "./skills"}]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    fields = plugin.entry_fields
    if (
        plugin.marketplace
        and plugin.manifest
        and fields.get("strict") is False
        and any(k in fields for k in _COMPONENTS)
    ):
        message = "this entry lists the plugin's parts and is not strict, but the plugin has a manifest too"
        yield _at(plugin.marketplace, (*plugin.entry, "strict"), message, "remove this line, or that manifest")


def _disagreements(plugin: Plugin, key: str, advice: str) -> Violations:
    """The entry against the manifest, and the manifest against the first of the other hosts'."""
    manifest = plugin.manifest
    if manifest is None or not isinstance(own := manifest.json.get(key), str) or not own:
        return

    def violation(holder: SourceFile, place: KeyPath, other: SourceFile, trait: str) -> Violation:
        where = paths.relative(other.absolute, plugin.root)
        message = f"the {key} is {quote(holder.json.get(*place))} here, but {quote(other.json.get(key))} in {where}"
        related = Related(other.absolute, f"the other {key}", *map(other.lines.position, other.json.span((key,))))
        return _at(holder, place, message, advice)._replace(traits=(trait,), related=(related,), subject=key)

    if plugin.marketplace and isinstance(listed := plugin.entry_fields.get(key), str) and listed != own:
        yield violation(plugin.marketplace, (*plugin.entry, key), manifest, "entry")
    first = next((each for each in plugin.siblings if isinstance(each.json.get(key), str)), None)
    if first and first.absolute < manifest.absolute and first.json.get(key) != own:
        yield violation(manifest, (key,), first, "other-host")


_BETWEEN = {"entry": "the entry and the manifest differ", "other-host": "two hosts' manifests differ"}


@rule("warning", "plugin", traits=_BETWEEN)
def plugin_name_mismatch(plugin: Plugin) -> Violations:
    """A plugin has one name in its entry and another in its manifest, or in another host's.

    One host refuses the plugin. On others it is installed under one name and called under the other.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
        .claude-plugin/plugin.json: {"name": "helpdesk"}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    for violation in _disagreements(plugin, "name", "use one name in both"):
        # A further entry for a plugin that has its own is an old name, kept on purpose.
        names = plugin.entry_names or ()
        is_alias = "entry" in violation.traits and plugin.manifest and plugin.manifest.json.get("name") in names
        yield violation._replace(level="quiet") if is_alias else violation
    manifest, listed = plugin.manifest, plugin.entry_fields.get("name")
    is_nameless = manifest and isinstance(manifest.json.value, dict) and not manifest.json.get("name")
    if manifest and is_nameless and listed != paths.name(plugin.root):
        violation = _at(manifest, (), "the plugin has no name, so it takes that of its folder", "add it")
        yield violation._replace(traits=("entry",), level="quiet")


@rule("warning", "plugin", traits=_BETWEEN)
def plugin_version_mismatch(plugin: Plugin) -> Violations:
    """A plugin has one version in its entry and another in its manifest, or in another host's.

    The manifest wins without a word, so a release that raised only the other reaches nobody.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [{<its fields>, "version": "1.3.0"}]}
        .claude-plugin/plugin.json: {"name": "support", "version": "1.2.0"}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
        .claude-plugin/plugin.json: {"name": "support", "version": "1.3.0"}
    """
    return _disagreements(plugin, "version", "use one version in both")


@rule(
    "warning",
    "plugin",
    traits={
        "forgotten": "a marketplace lies above the plugin",
        "withheld": "its entry says that it is not available",
        "inner": "it lies below the root of a repository that has no marketplace",
    },
)
def unlisted_plugin(plugin: Plugin) -> Violations:
    """No entry of the marketplace names this plugin.

    Nobody can install it. Examples, templates and test data are left alone.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": []}
        .claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    marketplace, manifest = plugin.marketplace, plugin.manifest
    if marketplace and marketplace.json.get(*plugin.entry, "policy", "installation") == "NOT_AVAILABLE":
        violation = _at(marketplace, plugin.entry, "the entry withholds this plugin", "change its policy to offer it")
        yield violation._replace(traits=("withheld",), is_verdict_only=True)
    elif marketplace and manifest and not plugin.entry:
        root = paths.common([plugin.root, marketplace.absolute])
        message = f"no entry in {paths.relative(marketplace.absolute, root)} names this plugin"
        violation = _at(manifest, ("name",), message, "add one, or exclude the plugin")._replace(traits=("forgotten",))
        entries = marketplace.json.get("plugins")
        # An entry of that name whose source is wrong, or lies elsewhere, is no oversight.
        name = manifest.json.get("name")
        is_named = plugin.entry_names is None or (isinstance(name, str) and name in plugin.entry_names)
        is_sample = paths.is_sample(paths.relative(plugin.root, root))
        is_whole_repository = plugin.root == root and bool(entries)
        yield violation._replace(is_verdict_only=True) if is_named or is_sample or is_whole_repository else violation
    elif manifest and plugin.is_inner:
        violation = _at(manifest, (), "no marketplace in this repository lists the plugin", "add one at the root")
        yield violation._replace(traits=("inner",), is_verdict_only=True)
