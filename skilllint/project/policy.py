"""One `[[policy]]` table of the config: a repository's own requirements for its skills."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.fs.ignore import Patterns
from skilllint.parse.schema import Field, fields_of


class Forbidden(NamedTuple):
    pattern: str
    message: str


class Policy(NamedTuple):
    scope: Patterns  # without patterns, the policy applies everywhere
    schema: dict[str, Any]
    headings: Sequence[str]
    forbidden: Sequence[Forbidden]
    index_file: str | None  # absolute
    plugin_schema: dict[str, Any]

    @classmethod
    def from_data(cls, root: str, data: Mapping[str, Any]) -> "Policy":
        return cls(
            Patterns(root, tuple(data.get("paths", ()))),
            data.get("schema", {}),
            data.get("headings", ()),
            [Forbidden(**each) for each in data.get("forbidden", ())],
            paths.resolve(root, data["index"]) if "index" in data else None,
            data.get("plugin-schema", {}),
        )

    def covers(self, skill: str, file: str = paths.SKILL_FILE) -> bool:
        return not self.scope.lines or bool(self.scope.decide(paths.join(skill, file), is_folder=False))

    @property
    def fields(self) -> Mapping[str, Field]:
        return fields_of(self.schema)

    @property
    def keys(self) -> list[str]:
        return [*self.fields, *self.schema.get("required", ())]
