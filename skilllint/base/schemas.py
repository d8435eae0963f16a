"""Validation against JSON Schemas. jsonschema words every fault, but is slow to import, and most files have none."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from skilllint.base.data import read_schema
from skilllint.base.patterns import spans_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {str: "string", bool: "boolean", int: "integer", list: "array", dict: "object", type(None): "null"}
_REMARKS = ("$schema", "title", "description", "default", "examples", "x-tolerated")


def is_plainly_valid(value: Any, schema: Any) -> bool:
    """False for a fault, and for any keyword beyond the simplest. A property test holds this to jsonschema."""
    if not isinstance(schema, dict):
        return schema is True
    kind = _TYPES.get(type(value))
    for keyword, wanted in schema.items():
        applies_to, holds = _KEYWORDS.get(keyword, (None, None))
        if not (keyword in _REMARKS or applies_to not in (None, kind) or (holds and holds(value, wanted, schema))):
            return False
    return kind is not None


_KEYWORDS: dict[str, tuple[str | None, Callable[[Any, Any, Any], object]]] = {
    "type": (None, lambda value, wanted, _: _TYPES.get(type(value)) in ([wanted] if type(wanted) is str else wanted)),
    "enum": (None, lambda value, wanted, _: type(value) is str and value in wanted),
    "minimum": ("integer", lambda value, wanted, _: value >= wanted),
    "minLength": ("string", lambda value, wanted, _: len(value) >= wanted),
    "maxLength": ("string", lambda value, wanted, _: len(value) <= wanted),
    "pattern": ("string", lambda value, wanted, _: value.isascii() and re.search(wanted, value)),
    "minItems": ("array", lambda value, wanted, _: len(value) >= wanted),
    "items": ("array", lambda value, wanted, _: all(is_plainly_valid(item, wanted) for item in value)),
    "required": ("object", lambda value, wanted, _: all(key in value for key in wanted)),
    "properties": (
        "object",
        lambda value, wanted, _: all(is_plainly_valid(value[k], wanted[k]) for k in value if k in wanted),
    ),
    "additionalProperties": (
        "object",
        lambda value, wanted, schema: all(
            is_plainly_valid(value[k], wanted) for k in value if k not in schema.get("properties", ())
        ),
    ),
}


def violations(value: object, schema: str | dict[str, Any]) -> Iterator["ValidationError"]:
    """`schema` may be the name of a bundled one. Nothing that it refers to is ever fetched."""
    if isinstance(schema, str) and is_plainly_valid(value, read_schema(schema)):
        return iter(())
    from referencing import Registry

    contents = read_schema(schema) if isinstance(schema, str) else schema
    return cast(
        "Iterator[ValidationError]",
        _validator(contents.get("$schema"))(contents, registry=Registry()).iter_errors(value),
    )


def schema_fault(schema: object) -> str | None:
    """Why a user's schema is none."""
    from jsonschema import SchemaError

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        return "it must be an object"
    try:
        _validator(schema.get("$schema")).check_schema(schema)
    except SchemaError as error:
        return f"at {error.json_path}, {error.message}"
    return None


@cache
def _validator(dialect: str | None) -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def bounded_pattern(_: object, pattern: str, value: object, __: object) -> Iterator[ValidationError]:
        # In a schema, ^ and $ mean the whole value.
        if isinstance(value, str) and not spans_of(f"(?-m:{pattern})", value):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    base = validators.validator_for({"$schema": dialect or ""}, Draft202012Validator)
    return validators.extend(base, {"pattern": bounded_pattern})  # type: ignore[no-untyped-call]
