"""The results of `lint()`: findings, fixes, verdicts and the report."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
Verdict = Literal["loads", "altered", "unknown", "refused", "dropped"]
Route = Literal["folder", "plugin", "installer"]
Json = dict[str, Any]
KeyPath = tuple[str | int, ...]
Outcomes = tuple[tuple[str, Verdict], ...]  # pairs of a host and its verdict

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
# Worst first. "dropped" is silent, while "refused" comes with an error message.
VERDICTS: tuple[Verdict, ...] = ("dropped", "refused", "unknown", "altered", "loads")
REJECTIONS: tuple[Verdict, ...] = ("refused", "dropped")
INTERNAL_ERROR = "internal-error"


class Span(NamedTuple):
    """Offsets, in code points, into a file's text. A byte order mark counts; `end` is exclusive."""

    start: int
    end: int

    def holds(self, offset: int) -> bool:
        """Whether a cursor at `offset` touches this span."""
        return self.start <= offset <= self.end


class Position(NamedTuple):
    """A line and a column in code points, both from 1."""

    line: int
    column: int


class Edit(NamedTuple):
    """Replaces the code points from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """Edits to the finding's file. A safe fix does not change what the file means."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    # For a fix that quotes a value: its key path, and the string that every YAML parser must read afterwards.
    reads: tuple[KeyPath, str] | None = None
    recodes: str = ""  # instead of edits: convert the file from this encoding to UTF-8
    adds_known_key: str = ""  # instead of edits: add this key to `known-keys` in the config


class Related(NamedTuple):
    """Another location that helps to explain a finding."""

    path: str
    message: str
    start: Position | None = None
    end: Position | None = None


class Excerpt(NamedTuple):
    """The source line of a finding, secrets masked, in three parts."""

    before: str
    marked: str
    after: str


class Finding(NamedTuple):
    """One defect. `start` and `end` are None for a whole file or folder; `skill` is None for a catalog."""

    rule: str
    severity: Severity
    message: str
    skill: str | None
    path: str
    start: Position | None = None
    end: Position | None = None
    outcomes: Outcomes = ()
    help: str = ""
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    excerpt: Excerpt | None = None
    # Identifies the finding in a baseline, even if its line moves.
    fingerprint: str = ""
    traits: tuple[str, ...] = ()
    excess: float = 0  # for a measured value, how many times its limit it is

    @property
    def hosts(self) -> tuple[str, ...]:
        """The hosts known to refuse, drop or alter the skill because of this finding."""
        return tuple(host for host, verdict in self.outcomes if verdict != "unknown")


class Reason(NamedTuple):
    """Why some hosts reject or alter a skill. It applies even if no finding is reported."""

    rule: str
    message: str
    help: str
    outcomes: Outcomes


def worst_verdicts(all_outcomes: Iterable[Outcomes]) -> dict[str, Verdict]:
    worst: dict[str, Verdict] = {}
    for outcomes in all_outcomes:
        for host, verdict in outcomes:
            if host not in worst or VERDICTS.index(verdict) < VERDICTS.index(worst[host]):
                worst[host] = verdict
    return worst


class Cost(NamedTuple):
    """How much of a model's context a skill uses. Tokens are estimates."""

    listing_characters: int
    listing_tokens: int
    body_tokens: int


class ListingEntry(NamedTuple):
    """What a host may tell the model about a skill."""

    path: str
    name: str
    fields: tuple[tuple[str, str], ...]  # the frontmatter values that affect some host's listing


class SkillSummary(NamedTuple):
    """One skill that was checked."""

    path: str
    name: str | None
    catalog: str
    cost: Cost
    reasons: tuple[Reason, ...]
    content_reasons: tuple[Reason, ...] = ()  # the reasons that do not depend on its location
    listing_entry: ListingEntry = ListingEntry("", "", ())
    checksum: int = 0  # of its SKILL.md, which copies share
    name_line: int = 1
    practices: tuple[str, ...] = ()  # rules whose warnings are hints if many skills share them
    real_path: str = ""  # the absolute path of its SKILL.md, after following a link
    plugin: str | None = None  # the absolute root of the plugin that ships it

    def verdict(self, host: str) -> Verdict:
        """What `host` would do with this skill."""
        return self.verdicts().get(host, "loads")

    def verdicts(self) -> dict[str, Verdict]:
        """The verdict of each host that does not load this skill unchanged."""
        return worst_verdicts(reason.outcomes for reason in self.reasons)

    def loading_hosts(self, hosts: Iterable[str]) -> list[str]:
        """The hosts in `hosts` that are known to load this skill, altered or not."""
        verdicts = self.verdicts()
        return [host for host in hosts if verdicts.get(host, "loads") in ("loads", "altered")]

    def rules(self, host: str) -> list[str]:
        """The rules that cause the verdict of `host`."""
        return sorted({reason.rule for reason in self.reasons if any(name == host for name, _ in reason.outcomes)})


class CatalogSummary(NamedTuple):
    """A folder of skills that a host would load together."""

    path: str
    skills: int
    listing_characters: int
    listing_tokens: int
    reasons: tuple[Reason, ...]


class DeliverySummary(NamedTuple):
    """The skills that some hosts get by one route and manifest."""

    hosts: tuple[str, ...]
    route: Route
    roots: tuple[str, ...]  # the folders that are read, for a route without a manifest
    manifest: str | None
    has_own_manifest: bool  # whether a manifest was written for this host
    skills: tuple[tuple[str, tuple[Reason, ...]], ...]  # each with the reasons that come from this route


class Report(NamedTuple):
    """The result of a run, in a fixed order. Paths use `/` and start at the tree's base folder."""

    skills: tuple[SkillSummary, ...]
    findings: tuple[Finding, ...]
    catalogs: tuple[CatalogSummary, ...] = ()
    baselined: int = 0
    deliveries: tuple[DeliverySummary, ...] = ()
    used_hosts: tuple[str, ...] = ()  # named targets, and hosts whose files are in the repository
    major_hosts: tuple[str, ...] = ()  # the most widely used agents
    default_targets: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # folders of test data and templates, which were not checked

    def count_of(self, severity: Severity) -> int:
        """How many findings have this severity."""
        return sum(finding.severity == severity for finding in self.findings)


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda found: (found.path, found.start or (0, 0), found.rule, found.message)))
