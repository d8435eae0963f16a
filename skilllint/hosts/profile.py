"""One host: its limits, and its verdict on each violation."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from skilllint.base.wording import plural, series, size
from skilllint.findings import ListingEntry, Verdict
from skilllint.hosts.listing import FittedListing, Listing
from skilllint.hosts.machine import Machine
from skilllint.hosts.parts import PartsProfile
from skilllint.hosts.routes import InstallerRoute, PluginRoute, keyed
from skilllint.violations import FileType, ListTest, Measure, Name, Test, TypeTest

OTHERWISE = "otherwise"
_NOUNS = {
    "body-lines": "line",
    "body-tokens": "token",
    "files": "file",
    "path-depth": "level",
    "discovery-depth": "level",
    "discovery-folders": "folder",
    "skills": "skill",
}


class Limit(NamedTuple):
    name: str
    max: int
    unit: str = "code-points"
    trimmed: bool | Literal["if-last"] = False
    beyond: Verdict = "refused"
    listing: Listing | None = None  # how skills are counted, if not by their text alone

    def measure(self, measure: Measure) -> int:
        if isinstance(text := measure.amount, int):
            return text
        if not isinstance(text, str):
            return sum([line.characters for line in (self.listing or Listing(per_skill=1)).lines(text)])
        if self.trimmed is True:
            text = text.strip()
        elif self.trimmed and measure.is_last:
            text = text.removesuffix("\n")
        return len(text.encode("utf-16-le", "replace")) // 2 if self.unit == "utf-16" else len(text)

    def describe(self, amount: int) -> str:
        if not self.name.endswith("-size"):
            return plural(amount, "UTF-16 unit" if self.unit == "utf-16" else _NOUNS.get(self.name, "character"))
        rounds_to_limit = amount != self.max and size(amount) == size(self.max)
        return plural(amount, "byte") if rounds_to_limit else size(amount)


class FailedTest(NamedTuple):
    """How a violation's test fails in one host."""

    limit: str
    verdict: Verdict = "refused"  # unless the host's `outcomes` say otherwise
    measured: str = ""
    strictness: int = 0  # the lowest is named in the message
    traits: tuple[str, ...] = ()
    excess: float = 0


class HostProfile(NamedTuple):
    name: str
    title: str
    evidence: str
    version: str
    checked: str
    sources: tuple[str, ...]
    notes: tuple[str, ...]
    default: str | None
    is_major: bool
    ends_frontmatter_at_any_dashes: bool
    markers: tuple[str, ...]
    folders: tuple[str, ...]
    listing: Listing | None
    machine: Machine | None
    plugins: PluginRoute | None
    parts: PartsProfile | None
    installer: InstallerRoute | None
    commands: tuple[str, ...]
    dropped_files: tuple[str, ...]
    scalars: str
    fields: Mapping[str, list[str]]
    limits: Mapping[str, Limit]
    file_types: tuple[str, ...]
    reserved_words: tuple[str, ...]
    outcomes: Mapping[str, Verdict | Mapping[str, Verdict]]

    @classmethod
    def from_data(cls, name: str, data: Mapping[str, Any], context: int | None = None) -> "HostProfile":
        """`context` is the model's window in tokens, instead of the one that the profile assumes."""
        limits = {
            key: Limit(key, value) if isinstance(value, int) else Limit(key, **value)
            for key, value in data.get("limits", {}).items()
        }
        listing = Listing(**keyed(data["listing"])) if "listing" in data else None
        if listing and "listing-entry" in limits:
            listing = listing._replace(longest_entry=limits["listing-entry"].max)
        if listing and (budget := limits.get("listing-budget")):
            if context and listing.context:
                listing = listing._replace(context=context)
                budget = budget._replace(max=listing.budget(budget.max))
            limits["listing-budget"] = budget._replace(listing=listing)
        return cls(
            name=name,
            title=data.get("title", name),
            evidence=data.get("evidence", "policy"),
            version=data.get("version", ""),
            checked=data.get("checked", ""),
            sources=tuple(data.get("sources", ())),
            notes=tuple(data.get("notes", ())),
            default=data.get("default"),
            ends_frontmatter_at_any_dashes=data.get("ends-frontmatter-at-any-dashes", False),
            is_major=data.get("is-major", False),
            markers=tuple(data.get("markers", ())),
            folders=tuple(data.get("folders", ())),
            listing=listing,
            machine=Machine.from_data(data["machine"]) if "machine" in data else None,
            plugins=PluginRoute(**keyed(data["plugins"])) if "plugins" in data else None,
            parts=PartsProfile(data.get("title", name), **keyed(data["parts"])) if "parts" in data else None,
            installer=InstallerRoute(**keyed(data["installer"])) if "installer" in data else None,
            commands=tuple(data.get("commands", ())),
            dropped_files=tuple(data.get("dropped-files", ())),
            scalars=data.get("scalars", "yaml-1.2"),
            fields=data.get("fields", {}),
            limits=limits,
            file_types=tuple(data.get("file-types", ())),
            reserved_words=tuple(data.get("reserved-words", ())),
            outcomes=data.get("outcomes", {}),
        )

    @property
    def is_documented_only(self) -> bool:
        return self.evidence == "documentation"

    def listed(self, skills: Iterable[ListingEntry]) -> FittedListing:
        listing, least = self.listing or Listing(), self.limits.get("listing-budget")
        return listing.fitted(skills, listing.budget(least.max) if least else None)

    def run_test(self, test: Test) -> FailedTest | None:
        """Returns None if the amount, file type, name or field type is acceptable to this host."""
        match test:
            case Measure() if (limit := self.limits.get(test.limit)) and (amount := limit.measure(test)) > limit.max:
                measured, excess = limit.describe(amount), round(amount / max(limit.max, 1), 2)
                return FailedTest(limit.describe(limit.max), limit.beyond, measured, limit.max, (limit.name,), excess)
            case FileType(suffix) if self.file_types and suffix not in self.file_types:
                return FailedTest(series(self.file_types, "and"))
            case Name(text) if words := [word for word in self.reserved_words if word in text.lower()]:
                return FailedTest(words[0])
            case ListTest(key, word) if word in getattr(self, key):
                return FailedTest(word, "altered")
            case TypeTest(key, types) if accepted := self.fields.get(key):
                found = dict(types)[self.scalars]
                if found not in accepted and not (found == "strings" and "array" in accepted):
                    return FailedTest(series(accepted))
        return None

    def outcome(self, rule: str, traits: tuple[str, ...], failed: FailedTest | None = None) -> Verdict:
        """The host's verdict. If the profile lists cases, the first whose traits are all present applies."""
        otherwise = failed.verdict if failed else "loads"
        cases = self.outcomes.get(rule, otherwise)
        if isinstance(cases, str):
            return cases
        present = {*traits, *(failed.traits if failed else ()), OTHERWISE}
        return next((verdict for words, verdict in cases.items() if present.issuperset(words.split())), otherwise)
