"""What the user chose, checked and ready to use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, Literal

from skilllint.base.data import read_schema
from skilllint.base.paths import resolve
from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.engine.traits import check_outcomes
from skilllint.findings import INTERNAL_ERROR, Severity
from skilllint.fs.ignore import Patterns
from skilllint.hosts.judge import Judge
from skilllint.hosts.load import load_hosts
from skilllint.hosts.profile import HostProfile
from skilllint.project.discovery import Filters
from skilllint.project.policy import Policy
from skilllint.project.skill import Vocabulary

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
    context_size: int | None = None
    policy: Sequence[Mapping[str, Any]] = ()  # each with its schema's content under "schema"

    def __post_init__(self) -> None:
        named = [*self.select, *self.ignore, *self.severity]
        named += (rule for rules in self.per_path_ignores.values() for rule in rules)
        for rule in named:
            if rule not in RULES:
                raise unknown("rule", rule, RULES)
        for host, profile in self.hosts.items():
            check_outcomes(host, profile.get("outcomes", {}), self.all_known_keys)
        for name in self.limits:
            if name not in (known := read_schema("host")["properties"]["limits"]["propertyNames"]["enum"]):
                raise unknown("limit", name, known, f"The limits are {', '.join(known)}.")
        for target in self.targets:
            if target != ALL and target not in self.profiles:
                raise unknown("host", target, self.profiles)

    @cached_property
    def profiles(self) -> dict[str, HostProfile]:
        return load_hosts(self.hosts, self.context_size)

    @cached_property
    def selected_targets(self) -> tuple[str, ...]:
        defaults = ("always",) if self.targets else ("always", "until-named")
        hosts = self.profiles.values()
        return tuple(h.name for h in hosts if h.default in defaults or h.name in self.targets or ALL in self.targets)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.profiles, self.selected_targets, self.limits)

    @cached_property
    def _judge_with(self) -> Callable[[tuple[str, ...]], Judge]:
        """For the hosts that a manifest makes targets too."""
        return cache(partial(_judge, self.profiles, self.selected_targets, self.limits))

    def judge_with(self, hosts: tuple[str, ...]) -> Judge:
        return self._judge_with(hosts) if hosts else self.judge

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_judge_with"}

    @property
    def named_targets(self) -> tuple[str, ...]:
        return self.selected_targets if self.targets else ()

    @property
    def serves_or_packs(self) -> bool:
        """Whether a named target takes what `preview` and `build` make, as opposed to a repository."""
        named = (self.profiles[name] for name in self.named_targets)
        return any(not (host.folders or host.installer or host.default == "always") for host in named)

    @cached_property
    def all_known_keys(self) -> frozenset[str]:
        return frozenset([*self.known_keys, *(key for host in self.hosts.values() for key in host.get("fields", ()))])

    @property
    def excluded(self) -> list[Patterns]:
        return [Patterns(self.root, tuple(self.exclude))] if self.exclude else []

    @cached_property
    def vocabulary(self) -> Vocabulary:
        listings = [host.listing for host in self.profiles.values() if host.listing]
        listed = dict.fromkeys(key for listing in listings for key in listing.fields)
        hiding = frozenset(listing.hidden_by for listing in listings if listing.hidden_by)
        dropped = (name for host in self.profiles.values() for name in host.dropped_files)
        return Vocabulary(
            self.all_known_keys, tuple(listed), frozenset(dropped), hiding, self.judge.smallest, self.policies
        )

    @cached_property
    def policies(self) -> tuple[Policy, ...]:
        return tuple(Policy.from_data(self.root, each) for each in self.policy)

    @property
    def named_files(self) -> list[str]:
        """Those that were read along with the config."""
        return [path for path in (self.baseline_path, *(each.get("schema-file") for each in self.policy)) if path]

    @property
    def baseline_path(self) -> str | None:
        return resolve(self.root, self.baseline) if self.baseline else None

    @cached_property
    def filters(self) -> Filters:
        host_folders = dict.fromkeys(folder for host in self.profiles.values() for folder in host.folders)
        return Filters(self.excluded, tuple(host_folders))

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


def _judge(
    hosts: Mapping[str, HostProfile], targets: Sequence[str], limits: Mapping[str, int], more: Sequence[str]
) -> Judge:
    return Judge(hosts, (*targets, *more), limits)
