"""Looks up each host's verdict on a violation, and derives the default severity from the targets' verdicts."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from skilllint.base.secrets import mask
from skilllint.findings import REJECTIONS, Fix, Outcomes, Reason, Severity, Verdict
from skilllint.hosts.load import pattern_traits
from skilllint.hosts.profile import FailedTest, HostProfile, Limit
from skilllint.violations import FileType, Level, ListTest, Measure, Name, PatternTest, Test, TypeTest, Violation

_WRONG_TYPE = "wrong-type"
# A limit that is only advice gives a hint, until the value is this many times the limit.
_FAR_OVER_ADVICE = 4 / 3


class EvaluatedViolation(NamedTuple):
    """A violation with the hosts' verdicts."""

    rule: str
    violation: Violation
    message: str  # with the measured value and the limit filled in
    outcomes: Outcomes  # hosts that load the skill unchanged are left out
    severity: Severity | None  # before the config; None is reported only if the config gives the rule a severity
    is_reportable: bool
    fix: Fix | None
    excess: float = 0
    level: Level = "quiet"  # the rule's
    evaluator: "Evaluator | None" = None

    def for_hosts(self, hosts: tuple[str, ...]) -> "EvaluatedViolation":
        """The verdicts and the severity that this violation has if only `hosts` are affected."""
        if self.evaluator is None or all(host in hosts for host, _ in self.outcomes):
            return self
        narrowed = self.evaluator.evaluate(self.rule, self.level, self.violation, hosts)
        if narrowed is None:
            return self._replace(outcomes=(), severity=None, is_reportable=False)
        return narrowed._replace(is_reportable=self.is_reportable and narrowed.is_reportable)

    @property
    def can_block_loading(self) -> bool:
        return any(verdict != "altered" for _, verdict in self.outcomes)

    @property
    def reason(self) -> Reason:
        return _masked_reason(self.rule, self.message, self.violation.help, self.outcomes)


@lru_cache(maxsize=1024)
def _masked_reason(rule: str, message: str, advice: str, outcomes: Outcomes) -> Reason:
    return Reason(rule, mask(message), mask(advice), outcomes)


def without_hosts(rule: str, level: Level, violation: Violation) -> EvaluatedViolation:
    """For a violation on which no profile has a verdict."""
    level = violation.level or level
    severity = None if level == "quiet" else level
    is_reportable = not violation.is_verdict_only
    return EvaluatedViolation(rule, violation, violation.message, (), severity, is_reportable, violation.fix)


class _Result(NamedTuple):
    """The part of an evaluation that is the same for every violation with the same rule, level, traits and test."""

    outcomes: Outcomes
    severity: Severity | None
    failed: FailedTest | None = None  # the one that the message quotes
    excess: float = 0
    exceeds_own_limit: bool = False


class Evaluator:
    """Evaluates violations for one set of targets. `own_limits` is the `limits` table of the config."""

    def __init__(
        self,
        hosts: Mapping[str, HostProfile],
        targets: Collection[str],
        own_limits: Mapping[str, int],
        *,
        are_named: bool,
    ) -> None:
        self.targets = frozenset(targets)
        self._are_named = are_named  # whether the user chose the targets
        self._hosts = hosts
        self._own_limits = own_limits

    def evaluate(
        self, rule: str, level: Level, violation: Violation, hosts: tuple[str, ...] | None = None
    ) -> EvaluatedViolation | None:
        """Returns None if the violation's test passes in every host. `hosts` limits the hosts that are asked."""
        test, traits = violation.test, violation.traits
        if type(test) is PatternTest:
            traits += pattern_traits(test)
            test = None
        hosts = hosts or violation.hosts
        # A listing is never seen twice, and the cache would keep every version of a catalog in memory.
        is_listing = type(test) is Measure and type(test.amount) is tuple
        compute = Evaluator.compute if is_listing else _compute_cached
        result = compute(self, rule, violation.level or level, traits, test, hosts)
        if result is None:
            return None

        message = violation.message
        if result.failed:
            message = message.replace("{measured}", result.failed.measured).replace("{limit}", result.failed.limit)
        fix = violation.fix
        if violation.is_fix_host_specific and not self._affects_every_target(result.outcomes):
            fix = None
        affects_someone = result.severity or result.outcomes or result.exceeds_own_limit
        is_conditional = violation.test or violation.level
        is_reportable = not violation.is_verdict_only and bool(affects_someone or not is_conditional)
        severity = result.severity
        if violation.is_hint and severity == "warning" and not self._are_named:
            severity = "info"
        return EvaluatedViolation(
            rule, violation, message, result.outcomes, severity, is_reportable, fix, result.excess, level, self
        )

    def compute(
        self, rule: str, level: Level, traits: tuple[str, ...], test: Test | None, names: tuple[str, ...] | None
    ) -> _Result | None:
        hosts = self._hosts if names is None else {name: self._hosts[name] for name in names}
        failures = {}
        if test:
            failures = {name: failure for name, host in hosts.items() if (failure := host.run_test(test))}
        outcomes = verdicts_for(rule, traits, test, hosts, failures)
        verdicts = [verdict for host, verdict in outcomes if host in self.targets]

        if isinstance(test, Measure) and test.limit in self._own_limits:
            if own := self._exceeded_own_limit(rule, traits, test):
                failed, verdict = own
                return _Result(outcomes, _severity(level, [verdict, *verdicts]), failed, failed.excess, True)
            # The config allows the value, so it only affects the hosts' verdicts.
            return _Result(outcomes, None, self._strictest(failures)) if failures else None
        if not failures and isinstance(test, Measure | Name | ListTest):
            return None
        if not failures or isinstance(test, TypeTest):
            return _Result(outcomes, _severity(level, verdicts))
        failed = self._strictest(failures)
        is_near_advice = failed.verdict == "loads" and failed.excess <= _FAR_OVER_ADVICE
        if is_near_advice and level == "warning":
            level = "info"
        return _Result(outcomes, _severity(level, verdicts), failed, failed.excess)

    def _strictest(self, failures: Mapping[str, FailedTest]) -> FailedTest:
        """A target's limit is quoted before any other host's."""
        host = min(failures, key=lambda name: (name not in self.targets, failures[name].strictness))
        return failures[host]

    def _exceeded_own_limit(
        self, rule: str, traits: tuple[str, ...], measure: Measure
    ) -> tuple[FailedTest, Verdict] | None:
        """A limit from the config has the unit and the verdict of the first target that has such a limit."""
        name = measure.limit
        models = (host for host in self._hosts.values() if host.name in self.targets and name in host.limits)
        model = next(models, HostProfile.from_data("", {}))
        limit = model.limits.get(name, Limit(name, 0))._replace(max=self._own_limits[name], listing=None)
        profile = model._replace(limits={name: limit})
        failed = profile.run_test(measure)
        if failed is None:
            return None
        return failed._replace(limit=f"{failed.limit}, by your config"), profile.outcome(rule, traits, failed)

    def _affects_every_target(self, outcomes: Outcomes) -> bool:
        """The specification is always a target, and does not count."""
        affected = {host for host, _ in outcomes}
        return all(name in affected or self._hosts[name].default == "always" for name in self.targets)


_compute_cached = lru_cache(maxsize=2048)(Evaluator.compute)


def verdicts_for(
    rule: str,
    traits: tuple[str, ...],
    test: Test | None,
    hosts: Mapping[str, HostProfile],
    failures: Mapping[str, FailedTest],
) -> Outcomes:
    """The verdict of each host that does not load the skill unchanged."""
    # For most tests, a host that passes is not affected. A type test in another rule is only part of the problem.
    if isinstance(test, TypeTest):
        needs_failure = rule == _WRONG_TYPE
    else:
        needs_failure = isinstance(test, Measure | FileType | Name | ListTest)
    outcomes = []
    for name, host in hosts.items():
        failed = failures.get(name)
        if needs_failure and not failed:
            continue
        cause = _WRONG_TYPE if failed and isinstance(test, TypeTest) else rule
        verdict = host.outcome(cause, traits, failed)
        if verdict != "loads":
            outcomes.append((name, verdict))
    return tuple(outcomes)


def _severity(level: Level, target_verdicts: Collection[Verdict]) -> Severity | None:
    if level == "error" or any(verdict in REJECTIONS for verdict in target_verdicts):
        return "error"
    if "altered" in target_verdicts:
        return "warning"
    return None if level == "quiet" else level
