"""The other plugins that a plugin depends on."""

from skilllint.base.wording import quote
from skilllint.checks.plugins.entries import violation_at
from skilllint.checks.rule import Violations, rule
from skilllint.findings import KeyPath
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import Plugin
from skilllint.violations import Violation

_ALLOWED_SOURCES = "allowCrossMarketplaceDependenciesOn"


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
                yield violation_at(file, at, message, f"add an entry named {quote(name)}, or remove this dependency")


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
        return violation_at(file, at, message, "say so in the README")._replace(
            traits=("allowed",), is_verdict_only=True
        )
    message = f"dependencies are not installed from {quote(source)}, so this plugin does not load by itself"
    return violation_at(file, at, message, f'add "{_ALLOWED_SOURCES}": [{quote(source)}] to marketplace.json')
