"""The values that leave the core: findings, fixes, verdicts and the report that holds them."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
Verdict = Literal["loads", "altered", "unknown", "refused", "dropped"]
Route = Literal["folder", "plugin", "installer"]
Json = dict[str, Any]
KeyPath = tuple[str | int, ...]
Outcomes = tuple[tuple[str, Verdict], ...]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
# Worst first. A host that never finds a skill has no chance to refuse it.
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
    """Puts `text` in place of the code points from `start` up to `end`."""

    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """A repair to the finding's file. A safe one keeps the author's meaning."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    # For a fix that quotes a value: its place, and the text that every parser must then read there.
    reads: tuple[KeyPath, str] | None = None
    # In place of edits: the file's present encoding, from which it is saved as UTF-8; or a word for `known-keys`.
    recodes: str = ""
    adds_known_key: str = ""


class Related(NamedTuple):
    """A second place that helps to understand a finding."""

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
    # Tells this defect from others of its rule and file, wherever its line moves.
    fingerprint: str = ""
    traits: tuple[str, ...] = ()
    excess: float = 0  # for a measured value, how many times its limit it is

    @property
    def hosts(self) -> tuple[str, ...]:
        """The hosts known to refuse, drop or alter the skill over this."""
        return tuple(host for host, verdict in self.outcomes if verdict != "unknown")


class Reason(NamedTuple):
    """Why some hosts do not simply load a skill. It stands whether or not it is reported as a finding."""

    rule: str
    message: str
    help: str
    outcomes: Outcomes


def worst_verdicts(several: Iterable[Outcomes]) -> dict[str, Verdict]:
    worst: dict[str, Verdict] = {}
    for outcomes in several:
        for host, verdict in outcomes:
            if host not in worst or VERDICTS.index(verdict) < VERDICTS.index(worst[host]):
                worst[host] = verdict
    return worst


class Cost(NamedTuple):
    """What a skill takes of a model's context. Tokens are estimates."""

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
    keys: tuple[str, ...] = ()  # of its frontmatter
    real_path: str = ""  # the absolute path of its SKILL.md, after following a link
    plugin: str | None = None  # the absolute root of the plugin that ships it

    def verdict(self, host: str) -> Verdict:
        """What `host` would do with this skill."""
        return self.verdicts().get(host, "loads")

    def verdicts(self) -> dict[str, Verdict]:
        """The verdict of each host that does not simply load this skill."""
        return worst_verdicts(reason.outcomes for reason in self.reasons)

    def loading_hosts(self, hosts: Iterable[str]) -> list[str]:
        """Those of `hosts` that are known to load this skill, altered or not."""
        verdicts = self.verdicts()
        return [host for host in hosts if verdicts.get(host, "loads") in ("loads", "altered")]

    def rules(self, host: str) -> list[str]:
        """The rules behind the verdict of `host`."""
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
