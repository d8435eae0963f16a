"""The profiles and schemas that ship in `skilllint_rules`, and validation against those schemas."""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import skilllint_rules
from skilllint.base.patterns import spans_of

if TYPE_CHECKING:
    from jsonschema import ValidationError

# Wheels are installed unpacked, and importlib.resources costs a tenth of a short run to import.
DATA_FOLDER = os.path.dirname(skilllint_rules.__file__)


def read_data(path: str) -> bytes:
    with open(os.path.join(DATA_FOLDER, path), "rb") as file:
        return file.read()


@cache
def read_schema(name: str) -> dict[str, Any]:
    return dict(json.loads(read_data(f"{name}.schema.json")))


def violations(value: object, schema: str | dict[str, Any]) -> Iterator["ValidationError"]:
    """`schema` may be the name of a bundled one. Nothing that it refers to is ever fetched."""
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
