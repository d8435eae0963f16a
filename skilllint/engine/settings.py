"""What the user chose, checked and ready to use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from skilllint.base.data import read_schema
from skilllint.base.model import INTERNAL_ERROR, Severity
from skilllint.base.paths import resolve
from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.hosts.judge import Judge
from skilllint.hosts.load import load_hosts
from skilllint.hosts.profile import Host, Limit
from skilllint.tree.ignore import Patterns

ALL = "all"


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

    def __post_init__(self) -> None:
        named = [*self.select, *self.ignore, *self.severity]
        named += (rule for rules in self.per_path_ignores.values() for rule in rules)
        named += (rule for host in self.hosts.values() for rule in host.get("outcomes", ()))
        for rule in named:
            if rule not in RULES:
                raise unknown("rule", rule, RULES)
        for name in self.limits:
            if name not in (known := read_schema("host")["properties"]["limits"]["propertyNames"]["enum"]):
                raise unknown("limit", name, known, f"The limits are {', '.join(known)}.")
        for target in self.targets:
            if target != ALL and target not in self._declared_hosts:
                raise unknown("host", target, self._declared_hosts)

    @cached_property
    def _declared_hosts(self) -> dict[str, Host]:
        return load_hosts(self.hosts)

    @cached_property
    def selected_targets(self) -> tuple[str, ...]:
        defaults = ("always",) if self.targets else ("always", "until-named")
        hosts = self._declared_hosts.values()
        return tuple(h.name for h in hosts if h.default in defaults or h.name in self.targets or ALL in self.targets)

    @cached_property
    def profiles(self) -> dict[str, Host]:
        """Every host, with the user's limits in place on the targets."""
        profiles = dict(self._declared_hosts)
        for name, most in self.limits.items():
            holders = [target for target in self.selected_targets if name in profiles[target].limits]
            for target in holders or self.selected_targets[:1]:
                limits = profiles[target].limits
                limit = limits.get(name, Limit(name, most))._replace(max=most)
                profiles[target] = profiles[target]._replace(limits={**limits, name: limit})
        return profiles

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.profiles, self.selected_targets)

    @cached_property
    def all_known_keys(self) -> frozenset[str]:
        return frozenset([*self.known_keys, *(key for host in self.hosts.values() for key in host.get("fields", ()))])

    @property
    def baseline_path(self) -> str | None:
        return resolve(self.root, self.baseline) if self.baseline else None

    @property
    def excluded(self) -> list[Patterns]:
        return [Patterns(self.root, tuple(self.exclude))] if self.exclude else []

    def final_severity(self, rule: str, path: str, judged: Severity | None) -> Severity | None:
        """How to report a fact about an absolute path, if at all."""
        if rule == INTERNAL_ERROR:
            return judged
        chosen = self.severity.get(rule, judged)
        if chosen is None or chosen == "off" or rule in self.ignore or (self.select and rule not in self.select):
            return None
        for pattern, rules in self.per_path_ignores.items():
            patterns = Patterns(self.root, (pattern,))
            if rule in rules and any(patterns.decide(path, is_folder=each) for each in (False, True)):
                return None
        return chosen
