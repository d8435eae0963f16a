"""Helpers for the rules that check frontmatter values."""

import re
from collections.abc import Mapping

from skilllint.base.wording import quote
from skilllint.findings import Edit, Fix, KeyPath, Span
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.scalars import DIALECTS, Dialect, quoted
from skilllint.parse.schema import Field, fields
from skilllint.parse.yaml_tree import FLOW, Node, Visit
from skilllint.violations import TypeTest, Violation

_NO_PLAIN_SPACE = re.compile(r" *+([A-Za-z][\w-]*+):([^\S \t\r\n]++|(?=[^\s/]))")
_LONGEST_SHOWN = 50
TYPE_NAMES = {
    "string": "text",
    "number": "a number",
    "boolean": "a boolean",
    "null": "empty",
    "date": "a date",
    "array": "a list",
    "object": "a mapping",
    "operator": "an operator",
}
TYPE_TRAITS = {kind: f"it is read as {name}" for kind, name in TYPE_NAMES.items()} | {"null": "it is empty"}


def label(path: KeyPath) -> str:
    """A value's key path, for a message."""
    keys = ".".join(step for step in path if isinstance(step, str))
    return quote(keys) if keys else "this value"


def field_at(path: KeyPath, known: Mapping[str, Field] | None = None) -> Field | None:
    field, known = None, known or fields()
    for step in path:
        if not (field := known.get(str(step))):
            return None
        known = field.fields
    return field


def fits(field: Field, node: Node) -> bool:
    """Whether a value has one of its field's types."""
    if not field.types:
        return True
    return node.type() in field.types and all(field.item_type in (None, item.type()) for item in node.items)


def typed(path: KeyPath, node: Node) -> TypeTest:
    return TypeTest(".".join(map(str, path)), tuple((dialect, _type(node, dialect)) for dialect in DIALECTS))


def _type(node: Node, dialect: Dialect) -> str:
    is_strings = node.kind == "array" and all(item.type(dialect) == "string" for item in node.items)
    return "strings" if is_strings else node.type(dialect)


def quote_as_written(frontmatter: Frontmatter, visit: Visit, *, safe: bool) -> Fix | None:
    """Turn a plain value, or brackets that were read as a list, into a string with the same text."""
    node, written = visit.node, frontmatter.written(visit.node)
    is_brackets = node.style == FLOW and not (node.tag or node.anchor or node.is_alias)
    if not (node.is_plain or is_brackets) or not written or not written.isprintable():
        return None
    return Fix("quote the value", (Edit(*node.span, quoted(written)),), safe, (visit.path, written))


def quoting_advice(written: str) -> str:
    """Shows the corrected value, if it is short enough."""
    if len(written) <= _LONGEST_SHOWN and written.isprintable():
        return f"quote the value: {quoted(written)}"
    return "quote the value"


def as_missing_space(text: str, within: Span, violation: Violation) -> Violation:
    """`key:value` can be valid YAML that means something else. In that case, reports the missing space instead."""
    if not (match := _NO_PLAIN_SPACE.match(text, within.start, within.end + 1)):
        return violation
    fault = "a no-break or wide space follows the colon" if match[2] else "there is no space after the colon"
    advice = "use a plain space" if match[2] else "add a space"
    return violation._replace(
        message=f"{fault}, so {match[1]} is not read as a key",
        span=Span(match.end(1), match.end()),
        help=advice,
        fix=Fix(advice, (Edit(*match.span(2), " "),)),
        subject=text[within.start : within.end],
    )
