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
    bars_callers_if: str | None  # the value that stops the model or the user from invoking the skill
    fields: "Mapping[str, Field]"


@cache
def fields() -> Mapping[str, Field]:
    return fields_of(read_schema("frontmatter"))


@cache
def prose_keys() -> frozenset[str]:
    return frozenset(key for key, field in fields().items() if field.is_prose)


def fields_of(schema: dict[str, Any]) -> dict[str, Field]:
    """Also accepts a user's schema, which may omit any keyword."""
    required = schema.get("required", ())
    described = {
        key: definition if isinstance(definition, dict) else {}
        for key, definition in schema.get("properties", {}).items()
    }
    return {
        key: Field(
            description=definition.get("description", ""),
            types=(types,) if isinstance(types := definition.get("type", ()), str) else tuple(types),
            item_type=items.get("type") if isinstance(items := definition.get("items"), dict) else None,
            choices=tuple(map(_as_text, definition.get("enum", ()))),
            examples=tuple(map(_as_text, definition.get("examples", ()))),
            is_required=isinstance(required, list) and key in required,
            is_standard=definition.get("x-standard", False),
            is_prose=definition.get("x-prose", False),
            must_have_text=definition.get("minLength", 0) > 0,
            bars_callers_if=definition.get("x-bars-callers-if"),
            fields=fields_of(definition),
        )
        for key, definition in described.items()
    }


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
