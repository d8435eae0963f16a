"""JSON Schema validation. jsonschema is slow to import, so the common keywords are implemented here too."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from skilllint.base.data import read_schema
from skilllint.base.patterns import spans_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
# "then" is read with "if".
_IGNORED_KEYWORDS = frozenset({"$schema", "title", "description", "default", "examples", "then"})
# For each keyword that tests one value: the JSON type that it applies to (None for all), and its test.
_TESTS: dict[str, tuple[str | None, Callable[[Any, Any], object]]] = {
    "type": (None, lambda value, expected: json_type(value) in ([expected] if type(expected) is str else expected)),
    "enum": (None, lambda value, expected: type(value) is str and value in expected),
    "not": (None, lambda value, expected: not is_plainly_valid(value, expected)),
    "anyOf": (None, lambda value, expected: any(is_plainly_valid(value, each) for each in expected)),
    "minimum": ("integer", lambda value, expected: value >= expected),
    "minLength": ("string", lambda value, expected: len(value) >= expected),
    "maxLength": ("string", lambda value, expected: len(value) <= expected),
    "pattern": ("string", lambda value, expected: re.search(expected, value)),
    "minItems": ("array", lambda value, expected: len(value) >= expected),
    "required": ("object", lambda value, expected: all(key in value for key in expected)),
}
_MANIFEST_SUFFIX = ".schema.json"


class SchemaError(NamedTuple):
    path: tuple[str | int, ...]
    value: Any
    schema: dict[str, Any]
    keyword: str  # the one that failed, or that is not supported
    is_key: bool = False  # whether `value` is the last key of `path`, and not the value of that key


def json_type(value: object) -> str:
    return _TYPES.get(type(value), "")


def is_plainly_valid(value: Any, schema: Any) -> bool:
    """The fast check. It returns False for an invalid value, and also for any keyword that it does not support."""
    if not isinstance(schema, dict):
        return schema is True
    return next(schema_errors(value, schema), None) is None


def schema_errors(value: Any, schema: dict[str, Any], path: tuple[str | int, ...] = ()) -> Iterator[SchemaError]:
    """Validates without jsonschema. The manifest schemas use only keywords that this supports."""
    kind = json_type(value)
    for keyword, expected in schema.items():
        if keyword in _IGNORED_KEYWORDS:
            continue
        if keyword in _TESTS:
            applies_to, passes = _TESTS[keyword]
            if applies_to in (None, kind) and not passes(value, expected):
                yield SchemaError(path, value, schema, keyword)
        elif keyword in ("properties", "additionalProperties", "propertyNames"):
            if kind == "object":
                yield from _object_errors(value, schema, keyword, path)
        elif keyword == "items":
            for index, item in enumerate(value if kind == "array" else ()):
                yield from schema_errors(item, expected, (*path, index))
        elif keyword == "allOf":
            for each in expected:
                yield from schema_errors(value, each, path)
        elif keyword == "if":
            if is_plainly_valid(value, expected):
                yield from schema_errors(value, schema["then"], path)
        elif keyword == "$ref" and expected.endswith(_MANIFEST_SUFFIX):
            yield from schema_errors(value, read_schema(f"manifests/{expected.removesuffix(_MANIFEST_SUFFIX)}"), path)
        else:
            yield SchemaError(path, value, schema, keyword)


def _object_errors(
    value: dict[str, Any], schema: dict[str, Any], keyword: str, path: tuple[str | int, ...]
) -> Iterator[SchemaError]:
    expected = schema[keyword]
    if keyword == "properties":
        for key, item in value.items():
            if key in expected:
                yield from schema_errors(item, expected[key], (*path, key))
    elif keyword == "propertyNames":
        for key in value:
            yield from (error._replace(is_key=True) for error in schema_errors(key, expected, (*path, key)))
    else:
        unknown = [key for key in value if key not in schema.get("properties", ())]
        if expected is False and unknown:
            yield SchemaError(path, value, schema, keyword)
        elif isinstance(expected, dict):
            for key in unknown:
                yield from schema_errors(value[key], expected, (*path, key))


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
    import jsonschema

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        return "it must be an object"
    try:
        _validator(schema.get("$schema")).check_schema(schema)
    except jsonschema.SchemaError as error:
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
