"""The one place where a rule is run. A crash costs one finding, and the run goes on."""

from collections.abc import Collection, Container, Iterable, Iterator
from itertools import chain
from typing import TypeVar, get_args

from skilllint.checks import RULES
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule, Scope
from skilllint.violations import Violation

_Subject = TypeVar("_Subject")
_BY_SCOPE = {scope: [rule for rule in RULES.values() if rule.scope == scope] for scope in get_args(Scope)}


def run_rule(rule: Rule, subjects: Iterable[_Subject]) -> Iterator[tuple[_Subject, Rule, Violation]]:
    check = rule.check
    for subject in subjects:
        try:
            for fact in check(subject):
                yield subject, rule, fact
        except Exception as error:
            yield from ((subject, internal_error, fact) for fact in internal_error.check((rule.name, error)))


def run_rules(
    scope: Scope, subjects: Collection[_Subject], skipped: Container[str] = ()
) -> Iterator[tuple[_Subject, Rule, Violation]]:
    """The rules of a scope, each on all the subjects in turn."""
    return chain.from_iterable(run_rule(rule, subjects) for rule in _BY_SCOPE[scope] if rule.name not in skipped)
