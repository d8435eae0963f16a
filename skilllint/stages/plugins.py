"""Checks marketplaces and plugin manifests, as each host reads them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from skilllint.checks.plugins.entries import unlisted_plugin
from skilllint.checks.plugins.manifests import invalid_manifest
from skilllint.findings import Outcomes
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import HostManifest, Marketplace, Plugin
from skilllint.settings import Settings
from skilllint.stages.rules import run_rules
from skilllint.stages.targets import evaluate_for_hosts


class MarketplaceResult:
    """The violations in one marketplace and its plugins, for one host."""

    def __init__(self, marketplace: Marketplace, settings: Settings) -> None:
        self.violations: list[EvaluatedViolation] = []
        self._marketplace = marketplace
        self._settings = settings
        self._by_manifest: dict[HostManifest, list[EvaluatedViolation]] = {}
        self._blocking_all: list[EvaluatedViolation] = []
        self._blocking_entry: dict[int, list[EvaluatedViolation]] = {}  # by the entry's index in the marketplace
        self._blocking_plugin: dict[int, list[EvaluatedViolation]] = {}  # by the plugin's id()
        self._check_marketplace()
        self._check_plugins()

    def blocking(self, plugin: Plugin | None) -> list[EvaluatedViolation]:
        """The violations that stop, or may stop, the host from installing `plugin`."""
        if plugin is None:
            return self._blocking_all
        in_entry = self._blocking_entry.get(int(plugin.entry[-1]), ()) if plugin.entry else ()
        return [*self._blocking_all, *in_entry, *self._blocking_plugin.get(id(plugin), ())]

    def _check_marketplace(self) -> None:
        """After an error in one entry, some hosts skip that entry and others reject the whole marketplace."""
        file, route = self._marketplace.file, self._marketplace.route
        if file is None:
            return
        violations = self._check_manifest(self._host_manifest(file, route.marketplace_schema, ("marketplace",)), None)
        for each in violations:
            if not each.can_block_loading:
                continue
            index = self._entry_index(each) if each.rule in route.faults_of_one_entry else None
            if index is None:
                self._blocking_all.append(each)
            else:
                self._blocking_entry.setdefault(index, []).append(each)
        self._blocking_all = _first_of_each_kind(self._blocking_all)

    def _host_manifest(self, file: SourceFile, schema: str, traits: tuple[str, ...]) -> HostManifest:
        host = self._settings.profiles[self._marketplace.host]
        return HostManifest(
            file,
            schema,
            traits,
            host_title=host.title,
            is_tested=host.evidence == "ran",
            skips_invalid_entries=invalid_manifest.name in self._marketplace.route.faults_of_one_entry,
        )

    def _entry_index(self, evaluated: EvaluatedViolation) -> int | None:
        span = evaluated.violation.span
        entries = self._marketplace.manifest.json.root.at(("plugins",))
        if not (span and entries and entries.span.start < span.start < entries.span.end):
            return None
        return bisect_right(entries.items, span.start, key=lambda entry: entry.span.start) - 1

    def _check_plugins(self) -> None:
        marketplace = self._marketplace
        by_plugin: dict[int, list[EvaluatedViolation]] = {}
        for plugin in marketplace.plugins:
            if plugin.manifest:
                traits: tuple[str, ...] = ("listed" if plugin.marketplace else "lone",)
                schema = marketplace.route.manifest_schema
                if plugin.is_portable:
                    schema, traits = marketplace.route.portable_schema, (*traits, "portable")
                manifest = self._host_manifest(plugin.manifest, schema, traits)
                by_plugin[id(plugin)] = list(self._check_manifest(manifest, plugin))
        for plugin, rule, violation in run_rules("plugin", marketplace.plugins):
            evaluated = evaluate_for_hosts(
                rule,
                violation,
                (marketplace.host,),
                self._settings,
                has_own_manifest=marketplace.is_for_this_host(plugin),
                is_shipped=rule is not unlisted_plugin,
            )
            if evaluated:
                self.violations.append(evaluated)
                by_plugin.setdefault(id(plugin), []).append(evaluated)
        for key, violations in by_plugin.items():
            if violations:
                self._blocking_plugin[key] = _first_of_each_kind(each for each in violations if each.can_block_loading)

    def _check_manifest(self, manifest: HostManifest, plugin: Plugin | None) -> list[EvaluatedViolation]:
        """Several entries can share one manifest, which is checked once."""
        if manifest in self._by_manifest:
            return self._by_manifest[manifest]
        found = self._by_manifest[manifest] = []
        for _, rule, violation in run_rules("manifest", [manifest]):
            evaluated = evaluate_for_hosts(
                rule,
                violation._replace(path=manifest.manifest.absolute),
                (self._marketplace.host,),
                self._settings,
                has_own_manifest=self._marketplace.is_for_this_host(plugin),
            )
            if evaluated:
                found.append(evaluated)
        self.violations += found
        return found


def _first_of_each_kind(violations: Iterable[EvaluatedViolation]) -> list[EvaluatedViolation]:
    """One example explains a verdict. Repeating every error for every skill would take quadratic time."""
    first: dict[tuple[str, Outcomes], EvaluatedViolation] = {}
    for each in violations:
        first.setdefault((each.rule, each.outcomes), each)
    return list(first.values())


class PluginResults:
    """The results for all marketplaces."""

    def __init__(self, marketplaces: Sequence[Marketplace], settings: Settings) -> None:
        self._results = {id(each): MarketplaceResult(each, settings) for each in marketplaces}
        self.violations = [each for result in self._results.values() for each in result.violations]

    def blocking(self, marketplace: Marketplace, plugin: Plugin | None) -> list[EvaluatedViolation]:
        return self._results[id(marketplace)].blocking(plugin)
