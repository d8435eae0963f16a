"""Checks each delivery: where its skills are located, and whether they conflict with each other."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.checks.rule import Rule
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.project.delivery import Delivery
from skilllint.settings import Settings
from skilllint.stages.plugins import PluginResults
from skilllint.stages.rules import run_rules
from skilllint.stages.targets import evaluate_for_hosts
from skilllint.violations import Violation


class DeliveryResult(NamedTuple):
    delivery: Delivery
    # For each marketplace entry that ships these skills: the manifest violations that can stop it from installing.
    blocking_by_entry: Sequence[Sequence[EvaluatedViolation]]
    about_catalog: Sequence[EvaluatedViolation]
    by_location: Mapping[str, Sequence[EvaluatedViolation]]  # by the path at which the host finds the skill


def check_deliveries(
    deliveries: Iterable[Delivery], plugins: PluginResults, settings: Settings
) -> list[DeliveryResult]:
    results = []
    # Hosts that get the same skills by the same route share one run of the rules.
    shared: dict[object, list[tuple[Delivery, Rule, Violation]]] = {}
    for delivery in deliveries:
        if not (delivery.members or delivery.unlisted):
            results.append(DeliveryResult(delivery, (), (), {}))
            continue
        if delivery.unlisted:
            found = run_rules("delivery", [delivery])
        else:
            key = (delivery.route, delivery.traits, tuple(member.location for member in delivery.members))
            if key not in shared:
                shared[key] = run_rules("delivery", [delivery])
            found = shared[key]
        results.append(_evaluate(delivery, found, plugins, settings))
    return results


def _evaluate(
    delivery: Delivery, found: Sequence[tuple[Delivery, Rule, Violation]], plugins: PluginResults, settings: Settings
) -> DeliveryResult:
    marketplace = delivery.marketplace
    blocking = []
    if marketplace:
        blocking = [plugins.blocking(marketplace, plugin) for plugin in (delivery.plugin, *delivery.other_entries)]
    if not found:
        return DeliveryResult(delivery, blocking, (), {})

    not_shipped = {member.location.path for member in delivery.unlisted}
    not_shipped.update(member.location.path for member in delivery.members if member.location.is_nested)
    has_own_manifest = delivery.has_own_manifest
    about_catalog = []
    by_location: dict[str, list[EvaluatedViolation]] = {}
    for _, rule, violation in found:
        evaluated = evaluate_for_hosts(
            rule,
            violation,
            delivery.hosts,
            settings,
            has_own_manifest=has_own_manifest,
            is_shipped=violation.location not in not_shipped,
            is_folder_route=delivery.route == "folder",
        )
        if evaluated and violation.location:
            by_location.setdefault(violation.location, []).append(evaluated)
        elif evaluated:
            about_catalog.append(evaluated)
    return DeliveryResult(delivery, blocking, about_catalog, by_location)
