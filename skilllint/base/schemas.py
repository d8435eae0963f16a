"""JSON Schema validation. jsonschema is slow to import, so a fast check accepts most valid files without it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from skilllint.base.data import read_schema
from skilllint.base.patterns import spans_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {str: "string", bool: "boolean", int: "integer", list: "array", dict: "object", type(None): "null"}
_ANNOTATIONS = ("$schema", "title", "description", "default", "examples", "x-tolerated")


def is_plainly_valid(value: Any, schema: Any) -> bool:
    """The fast check. It returns False for an invalid value, and also for any keyword that it does not support."""
    if not isinstance(schema, dict):
        return schema is True
    kind = _TYPES.get(type(value))
    for keyword, expected in schema.items():
        if keyword in _ANNOTATIONS:
            continue
        if keyword not in _KEYWORDS:
            return False
        applies_to, is_satisfied = _KEYWORDS[keyword]
        if applies_to in (None, kind) and not is_satisfied(value, expected, schema):
            return False
    return kind is not None


# For each keyword: the JSON type that it applies to (None for all), and its test.
_KEYWORDS: dict[str, tuple[str | None, Callable[[Any, Any, Any], object]]] = {
    "type": (
        None,
        lambda value, expected, _: _TYPES.get(type(value)) in ([expected] if type(expected) is str else expected),
    ),
    "enum": (None, lambda value, expected, _: type(value) is str and value in expected),
    "minimum": ("integer", lambda value, expected, _: value >= expected),
    "minLength": ("string", lambda value, expected, _: len(value) >= expected),
    "maxLength": ("string", lambda value, expected, _: len(value) <= expected),
    "pattern": ("string", lambda value, expected, _: value.isascii() and re.search(expected, value)),
    "minItems": ("array", lambda value, expected, _: len(value) >= expected),
    "items": ("array", lambda value, expected, _: all(is_plainly_valid(item, expected) for item in value)),
    "required": ("object", lambda value, expected, _: all(key in value for key in expected)),
    "properties": (
        "object",
        lambda value, expected, _: all(is_plainly_valid(value[k], expected[k]) for k in value if k in expected),
    ),
    "additionalProperties": (
        "object",
        lambda value, expected, schema: all(
            is_plainly_valid(value[k], expected) for k in value if k not in schema.get("properties", ())
        ),
    ),
}


def violations(value: object, schema: str | dict[str, Any]) -> Iterator["ValidationError"]:
    """`schema` is a schema or the name of a bundled one. Remote references are never fetched."""
    if isinstance(schema, str) and is_plainly_valid(value, read_schema(schema)):
        return iter(())
    from referencing import Registry

    contents = read_schema(schema) if isinstance(schema, str) else schema
    return cast(
        "Iterator[ValidationError]",
        _validator(contents.get("$schema"))(contents, registry=Registry()).iter_errors(value),
    )


def schema_fault(schema: object) -> str | None:
    """Why a user's schema is invalid, or None if it is valid."""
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
