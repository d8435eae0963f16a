"""Turns a fact into each host's verdict, and those into a severity."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from skilllint.findings import REJECTIONS, Outcomes, Severity, Verdict
from skilllint.hosts.load import pattern_traits
from skilllint.hosts.profile import HostProfile, Limit, Objection
from skilllint.violations import FileType, Level, Listed, Measure, Name, Test, Typed, Violation, Written

_WRONG_TYPE = "wrong-type"
_FAR_BEYOND = 4 / 3


class Judgement(NamedTuple):
    message: str
    outcomes: Outcomes = ()  # hosts that simply load the skill are left out
    # What the user's own limit makes of the fact, in place of the targets' verdicts. It is no host's verdict.
    policy: Verdict | None = None
    is_allowed: bool = False  # by a limit that the user has raised
    excess: float = 0
    is_advice: bool = False  # whether the limit is one beyond which the skill still loads whole


class Judge:
    def __init__(
        self, hosts: Mapping[str, HostProfile], targets: Collection[str], own_limits: Mapping[str, int]
    ) -> None:
        self.targets = frozenset(targets)
        self._hosts = hosts
        self._own_limits = own_limits
        self._reserved_words = {word for host in hosts.values() for word in host.reserved_words}
        self._listed = {Listed("commands", word) for host in hosts.values() for word in host.commands}
        self._listed |= {Listed("dropped_files", name) for host in hosts.values() for name in host.dropped_files}
        self.smallest = dict(own_limits)
        for host in hosts.values():
            for name, limit in host.limits.items():
                self.smallest[name] = min(limit.max, self.smallest.get(name, limit.max))

    def judge(self, rule: str, fact: Violation, among: tuple[str, ...] | None = None) -> Judgement | None:
        """None for a measure or a name that passes everywhere. `among` names the hosts that the fact concerns."""
        test, traits = fact.test, fact.traits
        if isinstance(test, Written):
            traits += pattern_traits(test)
            test = None
        elif test and self._passes_everywhere(test):
            return None
        # A listing never comes twice, and the cache would keep every version of a catalog alive.
        is_listing = isinstance(test, Measure) and isinstance(test.amount, tuple)
        outcomes, objections = (Judge.verdicts if is_listing else _verdicts)(self, rule, traits, test, among)
        if isinstance(test, Measure) and test.limit in self._own_limits:
            return self._by_own_limit(rule, fact, test, outcomes, objections)
        if not objections:
            return None if isinstance(test, Measure | Name | Listed) else Judgement(fact.message, outcomes)
        first = self._first(objections)
        return Judgement(_worded(fact, first), outcomes, excess=first.excess, is_advice=first.verdict == "loads")

    def _passes_everywhere(self, test: Test) -> bool:
        if isinstance(test, Measure):
            if isinstance(test.amount, tuple):
                return False
            at_most = test.amount if isinstance(test.amount, int) else 2 * len(test.amount)
            return at_most <= self.smallest.get(test.limit, at_most)
        if isinstance(test, Listed):
            return test not in self._listed
        return isinstance(test, Name) and not any(word in test.text.lower() for word in self._reserved_words)

    def _first(self, objections: Mapping[str, Objection]) -> Objection:
        return objections[min(objections, key=lambda host: (host not in self.targets, objections[host].strictness))]

    def _by_own_limit(
        self, rule: str, fact: Violation, measure: Measure, outcomes: Outcomes, objections: Mapping[str, Objection]
    ) -> Judgement | None:
        """The user's limit is counted, and weighs, like that of the first target which has one."""
        name = measure.limit
        holder = next(
            (host for each, host in self._hosts.items() if each in self.targets and name in host.limits), None
        )
        limit = (holder.limits[name] if holder else Limit(name, 0))._replace(max=self._own_limits[name], listing=None)
        policy = (holder or HostProfile.from_data("", {}))._replace(limits={name: limit})
        if objection := policy.objection(measure):
            message = _worded(fact, objection._replace(limit=f"{objection.limit}, by your config"))
            return Judgement(message, outcomes, policy.outcome(rule, fact.traits, objection), excess=objection.excess)
        return Judgement(_worded(fact, self._first(objections)), outcomes, is_allowed=True) if objections else None

    def severity(self, level: Level, judgement: Judgement) -> Severity | None:
        """None for a fact that is nothing to report to this user."""
        if judgement.is_allowed:
            return None
        verdicts = [judgement.policy, *(verdict for host, verdict in judgement.outcomes if host in self.targets)]
        if level == "error" or any(verdict in REJECTIONS for verdict in verdicts):
            return "error"
        if "altered" in verdicts:
            return "warning"
        if level == "quiet":
            return None
        return "info" if judgement.is_advice and judgement.excess <= _FAR_BEYOND else level

    def all_mind(self, judgement: Judgement) -> bool:
        """Whether every target but the specification does something about the fact."""
        return all(self._hosts[name].default == "always" or name in dict(judgement.outcomes) for name in self.targets)

    def verdicts(
        self, rule: str, traits: tuple[str, ...], test: Test | None, among: tuple[str, ...] | None
    ) -> tuple[Outcomes, dict[str, Objection]]:
        hosts = self._hosts if among is None else {name: self._hosts[name] for name in among}
        objections = {name: each for name, host in hosts.items() if test and (each := host.objection(test))}
        # A host that passes the test has nothing to say, unless the test is only one side of the fact.
        is_gate = isinstance(test, Measure | FileType | Name | Listed) or (
            isinstance(test, Typed) and rule == _WRONG_TYPE
        )
        outcomes = []
        for name, host in hosts.items():
            objection = objections.get(name)
            if objection or not is_gate:
                cause = _WRONG_TYPE if objection and isinstance(test, Typed) else rule
                if (verdict := host.outcome(cause, traits, objection)) != "loads":
                    outcomes.append((name, verdict))
        return tuple(outcomes), {} if isinstance(test, Typed) else objections


_verdicts = lru_cache(maxsize=2048)(Judge.verdicts)


def _worded(fact: Violation, objection: Objection) -> str:
    return fact.message.replace("{measured}", objection.measured).replace("{limit}", objection.limit)
