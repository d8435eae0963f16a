"""The frontmatter JSON Schema, read once for validation, completion and hover."""

import json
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
    bars_callers_if: str | None  # the value with which it keeps the model or the user from calling the skill
    fields: "Mapping[str, Field]"


@cache
def fields() -> Mapping[str, Field]:
    return fields_of(read_schema("frontmatter"))


@cache
def prose_keys() -> frozenset[str]:
    return frozenset(key for key, field in fields().items() if field.is_prose)


def fields_of(schema: dict[str, Any]) -> dict[str, Field]:
    """The schema may be a user's."""
    required = schema.get("required", ())
    described = {key: each if isinstance(each, dict) else {} for key, each in schema.get("properties", {}).items()}
    return {
        key: Field(
            description=each.get("description", ""),
            types=(types,) if isinstance(types := each.get("type", ()), str) else tuple(types),
            item_type=items.get("type") if isinstance(items := each.get("items"), dict) else None,
            choices=tuple(map(_word, each.get("enum", ()))),
            examples=tuple(map(_word, each.get("examples", ()))),
            is_required=isinstance(required, list) and key in required,
            is_standard=each.get("x-standard", False),
            is_prose=each.get("x-prose", False),
            must_have_text=each.get("minLength", 0) > 0,
            bars_callers_if=each.get("x-bars-callers-if"),
            fields=fields_of(each),
        )
        for key, each in described.items()
    }


def _word(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
