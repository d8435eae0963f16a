"""The user's settings, validated and ready to use."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from skilllint.base.data import read_schema
from skilllint.base.paths import resolve
from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.checks.traits import check_outcomes
from skilllint.findings import INTERNAL_ERROR, Severity
from skilllint.fs.ignore import Patterns
from skilllint.hosts.load import load_hosts
from skilllint.hosts.profile import HostProfile
from skilllint.hosts.verdicts import EvaluatedViolation, Evaluator
from skilllint.project.discovery import Filters
from skilllint.project.options import RuleOptions
from skilllint.project.policy import Policy

ALL = "all"
_SPECIAL_IN_PATTERNS = frozenset("*?[]\\!# ")


@dataclass(frozen=True)
class Settings:
    """The keys of the config file, with `_` for `-`. An unknown rule, host or limit raises UsageError."""

    targets: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    severity: Mapping[str, Severity | Literal["off"]] = field(default_factory=dict)
    per_path_ignores: Mapping[str, Sequence[str]] = field(default_factory=dict)
    known_keys: Sequence[str] = ()
    limits: Mapping[str, int] = field(default_factory=dict)
    hosts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    paths: Sequence[str] = ()
    exclude: Sequence[str] = ()
    baseline: str | None = None
    strict: bool = False
    root: str = "/"  # the absolute folder that paths and patterns start from
    context_size: int | None = None
    policy: Sequence[Mapping[str, Any]] = ()  # each with its schema's content under "schema"
    is_serving: bool = False  # not a key: whether the skills are served or packed, so that every target matters

    def __post_init__(self) -> None:
        named = [*self.select, *self.ignore, *self.severity]
        named += (rule for rules in self.per_path_ignores.values() for rule in rules)
        for rule in named:
            if rule not in RULES:
                raise unknown("rule", rule, RULES)
        for host, profile in self.hosts.items():
            check_outcomes(host, profile.get("outcomes", {}), self.all_known_keys)
        for name in self.limits:
            known = read_schema("host")["properties"]["limits"]["propertyNames"]["enum"]
            if name not in known:
                raise unknown("limit", name, known, f"The limits are {', '.join(known)}.")
        for target in self.targets:
            if target != ALL and target not in self.profiles:
                raise unknown("host", target, self.profiles)

    @cached_property
    def profiles(self) -> dict[str, HostProfile]:
        return load_hosts(self.hosts, self.context_size)

    @cached_property
    def selected_targets(self) -> tuple[str, ...]:
        """The named targets and the default ones."""
        if ALL in self.targets:
            return tuple(self.profiles)
        defaults = ("always",) if self.targets else ("always", "until-named")
        return tuple(name for name, host in self.profiles.items() if host.default in defaults or name in self.targets)

    @property
    def named_targets(self) -> tuple[str, ...]:
        return self.selected_targets if self.targets else ()

    @cached_property
    def _evaluators(self) -> dict[tuple[str, ...], Evaluator]:
        return {}

    def evaluator_with(self, extra_targets: tuple[str, ...] = ()) -> Evaluator:
        """`extra_targets` are the hosts that a manifest makes targets."""
        evaluators = self._evaluators
        if extra_targets not in evaluators:
            targets = (*self.selected_targets, *extra_targets)
            evaluators[extra_targets] = Evaluator(self.profiles, targets, self.limits, are_named=bool(self.targets))
        return evaluators[extra_targets]

    @property
    def serves_or_packs(self) -> bool:
        """Whether a named target takes the output of `preview` or `build`, as opposed to a repository."""
        named = (self.profiles[name] for name in self.named_targets)
        return any(not (host.folders or host.installer or host.default == "always") for host in named)

    @cached_property
    def all_known_keys(self) -> frozenset[str]:
        return frozenset([*self.known_keys, *(key for host in self.hosts.values() for key in host.get("fields", ()))])

    @property
    def excluded(self) -> list[Patterns]:
        return [Patterns(self.root, tuple(self.exclude))] if self.exclude else []

    @cached_property
    def options(self) -> RuleOptions:
        hosts = self.profiles.values()
        listings = [host.listing for host in hosts if host.listing]
        file_types = [frozenset(host.file_types) for host in hosts if host.file_types]
        smallest = dict(self.limits)
        for host in hosts:
            for name, limit in host.limits.items():
                smallest[name] = min(limit.max, smallest.get(name, limit.max))
        return RuleOptions(
            known_keys=self.all_known_keys,
            listed_keys=tuple(dict.fromkeys(key for listing in listings for key in listing.fields)),
            hiding_keys=frozenset(listing.hidden_by for listing in listings if listing.hidden_by),
            dropped_files=frozenset(name for host in hosts for name in host.dropped_files),
            commands=frozenset(name for host in hosts for name in host.commands),
            reserved_words=frozenset(word for host in hosts for word in host.reserved_words),
            file_types=frozenset.intersection(*file_types) if file_types else None,
            limits=smallest,
            own_limits=frozenset(self.limits),
            has_context_size=self.context_size is not None or "listing-budget" in self.limits,
            parts={host.name: host.parts for host in hosts if host.parts},
            policies=self.policies,
        )

    @cached_property
    def policies(self) -> tuple[Policy, ...]:
        return tuple(Policy.from_data(self.root, each) for each in self.policy)

    @property
    def named_files(self) -> list[str]:
        """The baseline and the schemas, which are read along with the config."""
        schemas = [path for each in self.policy for path in each.get("schema-files", ())]
        return [self.baseline_path, *schemas] if self.baseline_path else schemas

    @property
    def baseline_path(self) -> str | None:
        return resolve(self.root, self.baseline) if self.baseline else None

    @cached_property
    def filters(self) -> Filters:
        host_folders = dict.fromkeys(folder for host in self.profiles.values() for folder in host.folders)
        return Filters(self.excluded, tuple(host_folders))

    def is_switched_off(self, rule: str) -> bool:
        return self.severity.get(rule) == "off" or rule in self.ignore or bool(self.select and rule not in self.select)

    @cached_property
    def skipped_rules(self) -> frozenset[str]:
        """The file rules that are switched off and affect no verdict. They are the slowest, so they do not run."""
        off = {
            name
            for name, rule in RULES.items()
            if rule.scope == "file" and rule.level != "quiet" and self.is_switched_off(name)
        }
        return frozenset(off.difference(*(host.outcomes for host in self.profiles.values())))

    def may_report(self, evaluated: EvaluatedViolation) -> bool:
        """False if the violation cannot become a finding at any path."""
        return evaluated.is_reportable and (evaluated.severity is not None or evaluated.rule in self.severity)

    def final_severity(self, rule: str, path: str, default: Severity | None) -> Severity | None:
        """The severity of a finding at an absolute path, or None if it is not reported."""
        if rule == INTERNAL_ERROR:
            return default
        severity = self.severity.get(rule, default)
        if severity is None or severity == "off" or self.is_switched_off(rule):
            return None
        if self.per_path_ignores and self._is_ignored_at(rule, path):
            return None
        return severity

    def _is_ignored_at(self, rule: str, path: str) -> bool:
        for segment in ("", *path.split("/")):
            for pattern in self._ignores_by_segment.get(segment, ()):
                if rule in self.per_path_ignores[pattern]:
                    patterns = Patterns(self.root, (pattern,))
                    if patterns.decide(path, is_folder=False) or patterns.decide(path, is_folder=True):
                        return True
        return False

    @cached_property
    def _ignores_by_segment(self) -> dict[str, list[str]]:
        """Indexes each `per-path-ignores` pattern by its rarest literal segment, which a matching path must contain."""
        literals = {
            pattern: [each for each in pattern.split("/") if each.strip(".") and _SPECIAL_IN_PATTERNS.isdisjoint(each)]
            for pattern in self.per_path_ignores
        }
        uses = Counter(segment for segments in literals.values() for segment in segments)
        index: dict[str, list[str]] = {}
        for pattern, segments in literals.items():
            index.setdefault(min(segments, key=uses.__getitem__, default=""), []).append(pattern)
        return index
