"""Words a manifest's schema errors for its author, each with the corrected JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from skilllint.base.schemas import SchemaError, is_plainly_valid, json_type
from skilllint.base.wording import quote, series
from skilllint.findings import KeyPath

_TYPE_NAMES = {
    "string": "a string",
    "integer": "a number",
    "number": "a number",
    "boolean": "true or false",
    "array": "an array",
    "object": "an object",
    "null": "null",
}
_LONGEST_CORRECTION = 200


def problem(error: SchemaError) -> str:
    subject, expected = _subject(error.path), error.schema[error.keyword]
    match error.keyword:
        case "required":
            return f"{subject} must have {series([quote(key) for key in _missing_keys(error)], 'and')}"
        case "type":
            types = [expected] if isinstance(expected, str) else [each for each in expected if each != "null"]
            actual = "a boolean" if isinstance(error.value, bool) else _TYPE_NAMES[json_type(error.value)]
            return f"{subject} must be {series([_TYPE_NAMES[each] for each in types])}, not {actual}"
        case "enum":
            return f"{subject} must be {series([json.dumps(each) for each in expected])}"
        case "minLength":
            return f"{subject} must not be empty"
        case "maxLength":
            return f"{subject} must have at most {expected} characters"
        case "additionalProperties":
            return f"{subject} must not have {series([quote(key) for key in _unknown_keys(error)])}"
    if error.is_key:
        return f"the key {quote(error.value)} must be {error.schema['description']}"
    return f"{subject} must be {error.schema['description']}"


def advice(error: SchemaError) -> str:
    if error.keyword == "required":
        fields = error.schema["properties"]
        return "add " + ", ".join(f'"{key}": {_to_json(next(_examples(fields[key])))}' for key in _missing_keys(error))
    if error.keyword == "additionalProperties":
        return f"remove {series([quote(key) for key in _unknown_keys(error)], 'and')}"
    key = error.path[-1] if error.path else None
    conversions = () if error.keyword == "not" else _conversions(error.value)  # a reserved name has no near miss
    for value in (*conversions, *_examples(error.schema)):
        text = _to_json(value)
        if len(text) <= _LONGEST_CORRECTION and is_plainly_valid(value, error.schema):
            return f"write {quote(key)}: {text}" if isinstance(key, str) and not error.is_key else f"write {text}"
    if isinstance(key, str):
        return f"remove {quote(key)}"
    return "remove this item" if error.path else "enclose the fields in { }"


def _subject(path: KeyPath) -> str:
    """The keys after the last array index, such as "author.email" in a marketplace entry."""
    if not path:
        return "the manifest"
    if isinstance(path[-1], int):
        return f"this item of {_subject(path[:-1])}"
    start = max((at + 1 for at, step in enumerate(path) if isinstance(step, int)), default=0)
    return quote(".".join(map(str, path[start:])))


def _missing_keys(error: SchemaError) -> list[str]:
    return [key for key in error.schema["required"] if key not in error.value]


def _unknown_keys(error: SchemaError) -> list[str]:
    return [key for key in error.value if key not in error.schema["properties"]]


def _examples(schema: dict[str, Any]) -> Iterator[object]:
    yield from schema.get("examples", ())
    yield from schema.get("enum", ())


def _conversions(value: object) -> Iterator[object]:
    """What the author may have meant. The first one that is valid is shown."""
    if isinstance(value, dict):
        yield from (value[key] for key in ("url", "type", "name", "paths") if key in value)
        if value:
            yield list(value)
    elif isinstance(value, str) and value:
        if value in ("true", "false"):
            yield value == "true"
        if address := re.search(r"<([^<>]+)>", value):
            yield address[1]
        yield [word.strip() for word in value.split(",")]
        yield {"name": value}
        if not value.startswith((".", "/")) and "." in value and "@" not in value and ":" not in value:
            yield f"https://{value}"
        if "/" not in value:
            yield from (re.sub(r"[^A-Za-z0-9]+", separator, value).strip(separator) for separator in "-_")
    elif type(value) in (int, float):
        yield str(value)


def _to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
