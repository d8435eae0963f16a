"""The profiles and schemas that ship in `skilllint_rules`, and validation against those schemas."""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import skilllint_rules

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
    from jsonschema import Draft202012Validator
    from referencing import Registry

    contents = read_schema(schema) if isinstance(schema, str) else schema
    return Draft202012Validator(contents, registry=Registry()).iter_errors(value)
