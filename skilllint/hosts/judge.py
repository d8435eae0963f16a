"""Turns a fact into each host's verdict, and those into a severity."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skilllint.base.facts import Fact, FileType, Level, Measure, Name
from skilllint.base.model import REJECTIONS, Outcomes, Severity
from skilllint.base.wording import series
from skilllint.hosts.profile import Host

_MOST_REMEMBERED = 10_000


class Judgement(NamedTuple):
    message: str
    outcomes: Outcomes  # hosts that simply load the skill are left out


class Judge:
    def __init__(self, hosts: Mapping[str, Host], targets: Sequence[str]) -> None:
        self._hosts = hosts
        self._targets = frozenset(targets)
        self._remembered: dict[object, Outcomes] = {}
        self._reserved_words = {word for host in hosts.values() for word in host.reserved_words}
        self._smallest: dict[str, int] = {}
        for host in hosts.values():
            for name, limit in host.limits.items():
                self._smallest[name] = min(limit.max, self._smallest.get(name, limit.max))

    def judge(self, rule: str, fact: Fact) -> Judgement | None:
        """None for a measure that is within every limit, or a name that all accept."""
        test = fact.test
        if isinstance(test, Measure):
            return self._measure(fact, test)
        if isinstance(test, Name) and not any(word in test.text.lower() for word in self._reserved_words):
            return None
        key = (rule, fact.traits, test)
        if (outcomes := self._remembered.get(key)) is None:
            verdicts = ((name, host.outcome(rule, fact.traits, test)) for name, host in self._hosts.items())
            outcomes = tuple(pair for pair in verdicts if pair[1] != "loads")
            if len(self._remembered) < _MOST_REMEMBERED:
                self._remembered[key] = outcomes
        if not outcomes or not isinstance(test, FileType | Name):
            return Judgement(fact.message, outcomes)
        host = self._hosts[min(outcomes, key=lambda pair: pair[0] not in self._targets)[0]]
        limit = host.reserved_word(test.text) if isinstance(test, Name) else series(host.file_types, "and")
        return Judgement(fact.message.replace("{limit}", limit or ""), outcomes)

    def _measure(self, fact: Fact, measure: Measure) -> Judgement | None:
        amount = measure.amount
        at_most = amount if isinstance(amount, int) else 2 * len(amount)
        if at_most <= self._smallest.get(measure.limit, at_most):
            return None
        exceeded = {name: limit for name, host in self._hosts.items() if (limit := host.exceeded(measure))}
        if not exceeded:
            return None
        limit = exceeded[min(exceeded, key=lambda name: (name not in self._targets, exceeded[name].max))]
        message = fact.message.replace("{measured}", limit.describe(limit.measure(measure)))
        outcomes = tuple((name, each.beyond) for name, each in exceeded.items() if each.beyond != "loads")
        return Judgement(message.replace("{limit}", limit.describe(limit.max)), outcomes)

    def severity(self, level: Level, outcomes: Outcomes) -> Severity | None:
        """None for a fact that is nothing to report to this user."""
        verdicts = [verdict for host, verdict in outcomes if host in self._targets]
        if level == "error" or any(verdict in REJECTIONS for verdict in verdicts):
            return "error"
        if "altered" in verdicts:
            return "warning"
        return None if level == "quiet" else level
