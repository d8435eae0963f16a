"""Runs rules. A rule that crashes gives an `internal-error` finding, and the other rules still run."""

from collections.abc import Collection, Container, Iterable
from typing import TypeVar

from skilllint.checks import RULES_BY_SCOPE
from skilllint.checks.own_limits import Crash, internal_error
from skilllint.checks.rule import Rule, Scope
from skilllint.hosts.verdicts import EvaluatedViolation, without_hosts
from skilllint.violations import Violation

_Subject = TypeVar("_Subject")


def run_rule(rule: Rule, subjects: Iterable[_Subject]) -> list[tuple[_Subject, Rule, Violation]]:
    check = rule.check
    found = []
    for subject in subjects:
        try:
            for violation in check(subject):
                found.append((subject, rule, violation))  # noqa: PERF401 - keeps what was found before a crash
        except Exception as error:
            [violation] = internal_error.check(Crash(rule.name, error))
            found.append((subject, internal_error, violation))
    return found


def run_rules(
    scope: Scope, subjects: Collection[_Subject], skipped: Container[str] = ()
) -> list[tuple[_Subject, Rule, Violation]]:
    """Runs each rule of a scope on all the subjects."""
    found = []
    for rule in RULES_BY_SCOPE[scope]:
        if rule.name not in skipped:
            found += run_rule(rule, subjects)
    return found


def violations_of(rule: Rule, subject: object) -> list[EvaluatedViolation]:
    """Runs one rule that has no host verdicts."""
    return [without_hosts(ran.name, ran.level, violation) for _, ran, violation in run_rule(rule, [subject])]
