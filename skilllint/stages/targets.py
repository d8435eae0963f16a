"""Decides which hosts are targets for a violation in a manifest or a delivery."""

from skilllint.checks.rule import Rule
from skilllint.findings import INTERNAL_ERROR
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.settings import Settings
from skilllint.violations import Violation


def evaluate_for_hosts(
    rule: Rule,
    violation: Violation,
    hosts: tuple[str, ...],
    settings: Settings,
    *,
    has_own_manifest: bool,
    is_shipped: bool = True,
    is_folder_route: bool = False,
) -> EvaluatedViolation | None:
    """`hosts` are those that use the manifest or the delivery.

    Unless the user names targets, a manifest written for a host makes it a target for the skills that the manifest
    ships. A problem on the route to any other host appears in `compat`, but is not reported by `check`.
    """
    is_implied_target = has_own_manifest and not settings.targets
    evaluator = settings.evaluator_with(hosts if is_implied_target and is_shipped else ())
    evaluated = evaluator.evaluate(rule.name, rule.level, violation, hosts)
    if evaluated is None:
        return None
    is_always_error = (violation.level or rule.level) == "error" and (has_own_manifest or rule.name == INTERNAL_ERROR)
    if is_folder_route or is_implied_target or is_always_error or hosts[0] in evaluator.targets:
        return evaluated
    return evaluated._replace(is_reportable=False)
