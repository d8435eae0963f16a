"""A plugin, with its marketplace entry and its manifest side by side."""

import json

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, KeyPath, Related
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import PATH_FAULTS, ROOT_PATH, SKILLS_KEY, Plugin, WrittenPath
from skilllint.violations import Level, Violation

# In order of importance: a path with several faults is reported for the first.
_PROBLEMS = {
    "outside": "leads out of the {holder}",
    "missing": "does not exist",
    "file": "is a file, but must be a folder",
    "bare": "does not start with ./",
    "dots": "contains ..",
    "root": "is a spelling of the plugin's root that some hosts ignore",
}
_COMPONENTS = (SKILLS_KEY, "commands", "agents", "hooks")
_COMMON_MANIFEST = ".claude-plugin/plugin.json"  # every host with marketplaces reads it
_ALLOWED_SOURCES = "allowCrossMarketplaceDependenciesOn"
_BARE_ENTRY = frozenset({"name", "source", "policy"})


def _at(manifest: SourceFile, place: KeyPath, message: str, advice: str) -> Violation:
    return Violation(message, manifest.json.span(place), advice, path=manifest.absolute)


def _path_violation(path: WrittenPath, holder: str) -> Violation:
    fault = next(each for each in _PROBLEMS if each in path.faults)
    message = f"{quote(path.text)} {_PROBLEMS[fault].format(holder=holder)}"
    if "copied" in path.faults:
        message += ", so installing from git fails"
    level: Level | None = None if fault in ("outside", "missing", "file") else "quiet"
    corrected = _corrected_path(path, fault)
    if corrected is None:
        advice = {
            "outside": f"move it into the {holder}, and write its new path",
            "missing": "write the path of an existing folder, or remove the entry"
            if "source" in path.at
            else "create it, or remove this path",
            "file": "write the path of a folder",
        }[fault]
        return _at(path.manifest, path.at, message, advice)._replace(traits=path.faults, level=level)
    text = json.dumps(corrected, ensure_ascii=False)
    # Listing the root makes a host search the whole plugin, which can add skills.
    fix = Fix(f"write {text}", (Edit(*path.manifest.json.span(path.at), text),), safe=True) if fault != "root" else None
    return _at(path.manifest, path.at, message, f"write {text}")._replace(traits=path.faults, level=level, fix=fix)


def _corrected_path(path: WrittenPath, fault: str) -> str | None:
    if fault == "file" and paths.is_skill_file(path.target):
        target = paths.parent(path.target)
    elif fault in ("bare", "dots", "root"):
        target = path.target
    else:
        return None
    if target == path.root:
        return ROOT_PATH if SKILLS_KEY in path.at else "./"
    corrected = f"./{paths.below(target, path.root)}"
    return f"{corrected}/" if path.text.endswith("/") else corrected


@rule("warning", "plugin", fixes="safe", traits=PATH_FAULTS)
def bad_plugin_source(plugin: Plugin) -> Violations:
    """A marketplace entry's source does not lead to a folder of the marketplace.

    The plugin cannot be installed. A source in another repository is never fetched, and never reported.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "support"}]}
        support/.claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./support"}]}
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
    """A path in a manifest lacks `./`, leaves the plugin or does not exist.

    Depending on the host, the plugin is rejected, the path is ignored, or no skills are found.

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
    is_unlisted = plugin.marketplace is not None and not plugin.entry
    for path in faulty:
        violation = _path_violation(path, "plugin")
        if SKILLS_KEY in path.at and "copied" not in path.faults:
            violation = violation._replace(traits=(*violation.traits, *skill_traits))
        if is_unlisted and path.faults == ("root",):
            violation = violation._replace(
                is_verdict_only=True
            )  # only some hosts skip this path, and none gets that far
        yield violation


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
        yield _at(source.manifest, source.at, "this plugin has no plugin.json", f"create {file} with {content}")


@rule("quiet", "plugin", traits={"allowed": "it is in another marketplace, which this one allows as a source"})
def missing_dependency(plugin: Plugin) -> Violations:
    """A plugin depends on one that its marketplace does not offer.

    Claude Code installs the plugin and then loads nothing from it. It installs a dependency from another marketplace
    only if `allowCrossMarketplaceDependenciesOn` lists that marketplace.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support", "dependencies": ["billing"]}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
        .claude-plugin/plugin.json: {"name": "support"}
    """
    marketplace = plugin.marketplace
    if not (marketplace and plugin.entry):
        return
    for file, place in ((plugin.manifest, ()), (marketplace, plugin.entry)):
        dependencies = file.json.get(*place, "dependencies") if file else None
        if not (file and isinstance(dependencies, list)):
            continue
        for index, dependency in enumerate(dependencies):
            name, source = _dependency_id(dependency)
            at = (*place, "dependencies", index)
            if source and source != marketplace.json.get("name"):
                yield _foreign_dependency(file, at, source, marketplace)
            elif name and name not in (plugin.entry_names or ()):
                message = f"the marketplace has no plugin {quote(name)}, so this plugin does not load"
                yield _at(file, at, message, f"add an entry named {quote(name)}, or remove this dependency")


def _dependency_id(dependency: object) -> tuple[str, str]:
    """The names of the plugin and of its marketplace. Either may be empty."""
    if isinstance(dependency, dict):
        return str(dependency.get("name", "")), str(dependency.get("marketplace", ""))
    if not isinstance(dependency, str):
        return "", ""
    name, _, rest = dependency.partition("@")
    source = rest.partition("@")[0]
    return name, "" if source.startswith("^") else source  # a version range may follow either name


def _foreign_dependency(file: SourceFile, at: KeyPath, source: str, marketplace: SourceFile) -> Violation:
    allowed = marketplace.json.get(_ALLOWED_SOURCES)
    if isinstance(allowed, list) and source in allowed:
        message = f"this plugin loads only if the user has added the marketplace {quote(source)}"
        return _at(file, at, message, "say so in the README")._replace(traits=("allowed",), is_verdict_only=True)
    message = f"dependencies are not installed from {quote(source)}, so this plugin does not load by itself"
    return _at(file, at, message, f'add "{_ALLOWED_SOURCES}": [{quote(source)}] to marketplace.json')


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
        yield _at(plugin.marketplace, (*plugin.entry, "strict"), message, 'write "strict": true')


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
        return _at(holder, place, message, advice)._replace(traits=(trait,), related=(related,), subject=key)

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
        violation = _at(manifest, (), "the plugin has no name, so it takes that of its folder", advice)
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
        "forgotten": "a marketplace lies above the plugin",
        "withheld": "its entry says that it is not available",
        "inner": "it lies below the root of a repository that has no marketplace",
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
        violation = _at(marketplace, plugin.entry, "the entry's policy does not offer the plugin to this host", advice)
        yield violation._replace(traits=("withheld",), is_verdict_only=True)
    elif marketplace and manifest and not plugin.entry:
        root = paths.common([plugin.root, marketplace.absolute])
        message = f"no entry in {paths.relative(marketplace.absolute, root)} names this plugin"
        name = manifest.json.get("name")
        source = f"./{paths.below(plugin.root, plugin.marketplace_root)}"
        entry = {"name": name if isinstance(name, str) else paths.name(plugin.root), "source": source}
        advice = f'add {json.dumps(entry, ensure_ascii=False)} to "plugins"'
        violation = _at(manifest, ("name",), message, advice)._replace(traits=("forgotten",), is_hint=True)
        entries = marketplace.json.get("plugins")
        # An entry of that name whose source is wrong, or is remote, is not an oversight.
        is_named = plugin.entry_names is None or (isinstance(name, str) and name in plugin.entry_names)
        is_sample = paths.is_sample(paths.relative(plugin.root, root))
        is_whole_repository = plugin.root == root and bool(entries)
        # A skill that was copied into the catalog from its own repository brings its manifest along.
        is_copied_skill = paths.name(paths.parent(plugin.root)) == "skills"
        yield violation._replace(is_verdict_only=is_named or is_sample or is_whole_repository or is_copied_skill)
    elif manifest and plugin.is_inner:
        violation = _at(manifest, (), "no marketplace in this repository lists the plugin", "add one at the root")
        yield violation._replace(traits=("inner",), is_verdict_only=True)
