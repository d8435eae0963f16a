"""The one place where a rule is run. A crash costs one finding, and the run goes on."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from skilllint.base.facts import Fact
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule

_Subject = TypeVar("_Subject")


def run_rule(rule: Rule, subjects: Iterable[_Subject]) -> Iterator[tuple[_Subject, Rule, Fact]]:
    check = rule.check
    for subject in subjects:
        try:
            for fact in check(subject):
                yield subject, rule, fact
        except Exception as error:
            yield from ((subject, internal_error, fact) for fact in internal_error.check((rule.name, error)))
