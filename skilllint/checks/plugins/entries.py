"""A plugin, with its marketplace entry and its manifest side by side."""

import json

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import KeyPath, Related
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import SKILLS_KEY, Plugin
from skilllint.violations import Violation

_COMPONENTS = (SKILLS_KEY, "commands", "agents", "hooks")
_COMMON_MANIFEST = ".claude-plugin/plugin.json"  # every host with marketplaces reads it
_BARE_ENTRY = frozenset({"name", "source", "policy"})


def violation_at(manifest: SourceFile, place: KeyPath, message: str, advice: str) -> Violation:
    return Violation(message, manifest.json.span(place), advice, path=manifest.absolute)


@rule("quiet", "plugin")
def missing_plugin_manifest(plugin: Plugin) -> Violations:
    """A listed plugin has no manifest, and its entry says nothing that could stand in for one.

    Only Codex requires this file.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    source = plugin.source
    if source and not source.faults and not plugin.manifest and _BARE_ENTRY.issuperset(plugin.entry_fields):
        content = json.dumps({"name": plugin.entry_fields.get("name")}, ensure_ascii=False)
        file = paths.relative(paths.join(plugin.root, _COMMON_MANIFEST), source.root)
        yield violation_at(
            source.manifest, source.at, "this plugin has no plugin.json", f"create {file} with {content}"
        )


@rule("quiet", "plugin")
def conflicting_manifests(plugin: Plugin) -> Violations:
    """An entry with `"strict": false` lists skills, though its plugin has a manifest too.

    With that switch the entry is meant to be the whole definition.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./", "strict": false, "skills": "./skills"}]}
        .claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./", "skills": "./skills"}]}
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
        yield violation_at(plugin.marketplace, (*plugin.entry, "strict"), message, 'write "strict": true')


def _disagreements(plugin: Plugin, key: str) -> Violations:
    """The entry against the manifest, and the manifest against the first of the other hosts'."""
    manifest = plugin.manifest
    if manifest is None or not isinstance(own := manifest.json.get(key), str) or not own:
        return

    def violation(holder: SourceFile, place: KeyPath, other: SourceFile, trait: str) -> Violation:
        where = paths.relative(other.absolute, plugin.source.root if plugin.source else plugin.root)
        message = f"the {key} is {quote(holder.json.get(*place))} here, but {quote(other.json.get(key))} in {where}"
        related = Related(other.absolute, f"the other {key}", *map(other.lines.position, other.json.span((key,))))
        advice = f'write "{key}": {quote(other.json.get(key))} here, or change the other file'
        return violation_at(holder, place, message, advice)._replace(traits=(trait,), related=(related,), subject=key)

    if plugin.marketplace and isinstance(listed := plugin.entry_fields.get(key), str) and listed != own:
        yield violation(plugin.marketplace, (*plugin.entry, key), manifest, "entry")
    first = next((each for each in plugin.siblings if isinstance(each.json.get(key), str)), None)
    if first and first.absolute < manifest.absolute and first.json.get(key) != own:
        # Each host's users know the plugin by the name in their manifest, so a different name is often deliberate.
        yield violation(manifest, (key,), first, "other-host")._replace(is_hint=key == "name")


_BETWEEN = {"entry": "the entry and the manifest differ", "other-host": "two hosts' manifests differ"}


@rule("warning", "plugin", traits=_BETWEEN)
def plugin_name_mismatch(plugin: Plugin) -> Violations:
    """A plugin has one name in its entry and another in its manifest, or in another host's.

    One host refuses the plugin. On others it is installed under one name and called under the other.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "helpdesk"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    for violation in _disagreements(plugin, "name"):
        # A further entry for a plugin that has its own is an old name, kept on purpose.
        names = plugin.entry_names or ()
        is_alias = "entry" in violation.traits and plugin.manifest and plugin.manifest.json.get("name") in names
        yield violation._replace(level="quiet") if is_alias else violation
    manifest, listed = plugin.manifest, plugin.entry_fields.get("name")
    is_nameless = manifest and isinstance(manifest.json.value, dict) and not manifest.json.get("name")
    if manifest and is_nameless and listed != paths.name(plugin.root):
        advice = f'add "name": {quote(str(listed or paths.name(plugin.root)))}'
        violation = violation_at(manifest, (), "the plugin has no name, so it takes that of its folder", advice)
        yield violation._replace(traits=("entry",), level="quiet")


@rule("warning", "plugin", traits=_BETWEEN)
def plugin_version_mismatch(plugin: Plugin) -> Violations:
    """A plugin has one version in its entry and another in its manifest, or in another host's.

    The manifest wins without a word, so a release that raised only the other reaches nobody.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./", "version": "1.3.0"}]}
        .claude-plugin/plugin.json: {"name": "support", "version": "1.2.0"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support", "version": "1.3.0"}
    """
    return _disagreements(plugin, "version")


@rule(
    "warning",
    "plugin",
    traits={
        "forgotten": "a parent folder has a marketplace",
        "withheld": "its entry says that it is not available",
        "inner": "it is in a subfolder of a repository that has no marketplace",
    },
)
def unlisted_plugin(plugin: Plugin) -> Violations:
    """No entry of the marketplace names this plugin.

    Nobody can install it from there. That is often deliberate, so this is a hint unless you name targets.
    Examples, templates and test data are not reported.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": []}
        .claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    marketplace, manifest = plugin.marketplace, plugin.manifest
    if marketplace and plugin.is_withheld:
        advice = 'write "policy": {"installation": "AVAILABLE"}'
        violation = violation_at(
            marketplace, plugin.entry, "the entry's policy does not offer the plugin to this host", advice
        )
        yield violation._replace(traits=("withheld",), is_verdict_only=True)
    elif marketplace and manifest and not plugin.entry:
        root = paths.common([plugin.root, marketplace.absolute])
        message = f"no entry in {paths.relative(marketplace.absolute, root)} names this plugin"
        name = manifest.json.get("name")
        source = f"./{paths.below(plugin.root, plugin.marketplace_root)}"
        entry = {"name": name if isinstance(name, str) else paths.name(plugin.root), "source": source}
        advice = f'add {json.dumps(entry, ensure_ascii=False)} to "plugins"'
        violation = violation_at(manifest, ("name",), message, advice)._replace(traits=("forgotten",), is_hint=True)
        entries = marketplace.json.get("plugins")
        # An entry of that name whose source is wrong, or is remote, is not an oversight.
        is_named = plugin.entry_names is None or (isinstance(name, str) and name in plugin.entry_names)
        is_sample = paths.is_sample(paths.relative(plugin.root, root))
        is_whole_repository = plugin.root == root and bool(entries)
        # A skill that was copied into the catalog from its own repository brings its manifest along.
        is_copied_skill = paths.name(paths.parent(plugin.root)) == "skills"
        yield violation._replace(is_verdict_only=is_named or is_sample or is_whole_repository or is_copied_skill)
    elif manifest and plugin.is_inner:
        violation = violation_at(
            manifest, (), "no marketplace in this repository lists the plugin", "add one at the root"
        )
        yield violation._replace(traits=("inner",), is_verdict_only=True)
