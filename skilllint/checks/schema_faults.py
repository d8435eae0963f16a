"""Validates a parsed file with jsonschema, and words its errors for the author."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from skilllint.base.schemas import violations
from skilllint.base.wording import quote, series
from skilllint.checks.frontmatter.field_types import TYPE_NAMES, label
from skilllint.findings import KeyPath, Span
from skilllint.parse.yaml_tree import Node


class Fault(NamedTuple):
    path: KeyPath
    span: Span
    message: str
    kind: str  # missing, mistyped or refused


def schema_faults(value: object, tree: Callable[[], Node], schema: str | dict[str, Any]) -> Iterator[Fault]:
    """`tree` gives the places, and is called only if there is a fault."""
    seen = set()
    for error in violations(value, schema):
        path, part = tuple(error.absolute_path), error.schema if isinstance(error.schema, dict) else {}
        node, wanted = tree().at(path) or tree(), error.validator_value
        if error.validator == "required" and isinstance(wanted, list):
            lacking = series([quote(key) for key in wanted if not node.get(key)])
            owner = label(path) if path and isinstance(path[-1], str) else "this entry" if path else "the file"
            span, message, kind = Span(node.span.start, node.span.start + 1), f"{owner} has no {lacking}", "missing"
        else:
            span = node.span if node.kind == "scalar" else Span(node.span.start, node.span.start + 1)
            message = f"{label(path) if path else 'the file'} {_demand(error, node, part)}"
            kind = "mistyped" if error.validator == "type" else "refused"
        if span not in seen:
            seen.add(span)
            yield Fault(path, span, message, kind)


def _demand(error: Any, node: Node, schema: dict[str, Any]) -> str:
    wanted = error.validator_value
    match error.validator:
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else [kind for kind in wanted if kind != "null"] or wanted
            names = series([TYPE_NAMES.get(kind, "a whole number") for kind in kinds])
            return f"is {TYPE_NAMES[node.type()]}, but must be {names}"
        case "maxLength":
            return f"is longer than {wanted:,} characters"
        case "minLength" if wanted > 1:
            return f"is shorter than {wanted:,} characters"
        case "const":
            return f"must be {quote(str(wanted))}"
        case "minLength" | "minItems" if wanted == 1:
            return "is empty"
        case "enum":
            return f"must be {series([quote(str(each)) for each in wanted])}"
        case "additionalProperties":
            extra = [quote(key) for key in error.instance if key not in schema.get("properties", ())]
            return f"may not have {series(extra)}"
        case "pattern":
            return f"must be {schema['description']}" if "description" in schema else f"must match {quote(wanted)}"
    return f"must be {schema['description']}" if "description" in schema else f"breaks the schema's {error.validator}"
