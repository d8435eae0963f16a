"""One host: its limits, and what it does about each fact."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from skilllint.base.facts import FileType, Measure, Name, Typed
from skilllint.base.model import Verdict
from skilllint.base.wording import plural, size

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

    def measure(self, measure: Measure) -> int:
        if isinstance(text := measure.amount, int):
            return text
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


class Host(NamedTuple):
    name: str
    title: str
    evidence: str
    version: str
    checked: str
    sources: tuple[str, ...]
    notes: tuple[str, ...]
    default: str | None
    markers: tuple[str, ...]
    scalars: str
    fields: Mapping[str, list[str]]
    limits: Mapping[str, Limit]
    file_types: tuple[str, ...]
    reserved_words: tuple[str, ...]
    outcomes: Mapping[str, Verdict | Mapping[str, Verdict]]

    @classmethod
    def from_data(cls, name: str, data: Mapping[str, Any]) -> "Host":
        limits = {
            key: Limit(key, value) if isinstance(value, int) else Limit(key, **value)
            for key, value in data.get("limits", {}).items()
        }
        return cls(
            name=name,
            title=data.get("title", name),
            evidence=data.get("evidence", "policy"),
            version=data.get("version", ""),
            checked=data.get("checked", ""),
            sources=tuple(data.get("sources", ())),
            notes=tuple(data.get("notes", ())),
            default=data.get("default"),
            markers=tuple(data.get("markers", ())),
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

    def exceeded(self, measure: Measure) -> Limit | None:
        limit = self.limits.get(measure.limit)
        return limit if limit and limit.measure(measure) > limit.max else None

    def reserved_word(self, name: str) -> str | None:
        return next((word for word in self.reserved_words if word in name.lower()), None)

    def outcome(self, rule: str, traits: tuple[str, ...], test: Typed | FileType | Name | None) -> Verdict:
        match test:
            case FileType(suffix):
                return "refused" if self.file_types and suffix not in self.file_types else "loads"
            case Name(text):
                return "refused" if self.reserved_word(text) else "loads"
            case Typed(key, types):
                accepted, found = self.fields.get(key), dict(types)[self.scalars]
                if accepted and found not in accepted and not (found == "strings" and "array" in accepted):
                    return self._look_up("wrong-type", traits) or "refused"
                if rule == "wrong-type":
                    return "loads"
        return self._look_up(rule, traits) or "loads"

    def _look_up(self, rule: str, traits: tuple[str, ...]) -> Verdict | None:
        cases = self.outcomes.get(rule)
        if cases is None or isinstance(cases, str):
            return cases
        present = {*traits, "otherwise"}
        return next((verdict for words, verdict in cases.items() if present.issuperset(words.split())), None)
