"""The frontmatter JSON Schema, read once for validation, completion and hover."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from skilllint.base.data import read_schema


class Field(NamedTuple):
    description: str
    types: tuple[str, ...]  # empty for any
    item_type: str | None
    choices: tuple[str, ...]
    examples: tuple[str, ...]
    is_required: bool
    is_standard: bool  # in the specification, as opposed to one host's extension
    is_prose: bool
    must_have_text: bool
    fields: "Mapping[str, Field]"


@cache
def fields() -> Mapping[str, Field]:
    return _fields(read_schema("frontmatter"))


@cache
def prose_keys() -> frozenset[str]:
    return frozenset(key for key, field in fields().items() if field.is_prose)


def _fields(schema: dict[str, Any]) -> dict[str, Field]:
    return {
        key: Field(
            description=each["description"],
            types=(types,) if isinstance(types := each.get("type", ()), str) else tuple(types),
            item_type=each.get("items", {}).get("type"),
            choices=tuple(each.get("enum", ())),
            examples=tuple(each.get("examples", ())),
            is_required=key in schema.get("required", ()),
            is_standard=each.get("x-standard", False),
            is_prose=each.get("x-prose", False),
            must_have_text=each.get("minLength", 0) > 0,
            fields=_fields(each),
        )
        for key, each in schema.get("properties", {}).items()
    }
