"""The type of an unquoted YAML value in each dialect, and how to write a string that all dialects agree on."""

import json
import re
from typing import Literal, get_args

from yaml.resolver import Resolver

# "text" reads every scalar as a string; "js-yaml-3" is YAML 1.2 with the dates and numbers of 1.1.
Dialect = Literal["yaml-1.2", "yaml-1.1", "js-yaml-3", "text"]
DIALECTS: tuple[Dialect, ...] = get_args(Dialect)

_CORE_SCHEMA = re.compile(
    r"(?P<null>|~|null|Null|NULL)"
    r"|(?P<boolean>true|True|TRUE|false|False|FALSE)"
    r"|(?P<number>0o[0-7]+|0x[0-9a-fA-F]+|[-+]?(?:\.[0-9]+|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]+)?"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
TYPE_OF_TAG = {
    f"tag:yaml.org,2002:{tag}": kind
    for tag, kind in {
        "str": "string",
        "null": "null",
        "bool": "boolean",
        "int": "number",
        "float": "number",
        "timestamp": "date",
        "merge": "operator",
        "value": "operator",
    }.items()
}
_MAX_NUMBER_LENGTH = 300


def plain_type(text: str, dialect: Dialect = "yaml-1.2") -> str:
    """One of string, null, boolean, number, date and operator."""
    is_long_word = len(text) > len("false") and text[0].isalpha()
    if is_long_word or dialect == "text":
        return "string"
    if dialect != "yaml-1.2":
        yaml_1_1_type = _type_in_yaml_1_1(text)
        if dialect == "yaml-1.1" or yaml_1_1_type in ("date", "number"):
            return yaml_1_1_type
    match = _CORE_SCHEMA.fullmatch(text)
    if match is None:
        return "string"
    return match.lastgroup or "null"


def _type_in_yaml_1_1(text: str) -> str:
    for tag, pattern in Resolver.yaml_implicit_resolvers.get(text[:1], ()):
        if pattern.match(text):
            return TYPE_OF_TAG.get(tag, "string")
    return "string"


def number(text: str) -> int | float | None:
    """A YAML 1.2 number's value, or None if JSON cannot represent it."""
    if len(text) > _MAX_NUMBER_LENGTH:
        return None
    try:
        if text.lstrip("+-").isdigit():
            return int(text)
        value = int(text, 0) if text.startswith(("0o", "0x")) else float(text)
    except ValueError:
        return None
    return value if abs(value) < float("inf") else None


def is_ambiguous(text: str) -> bool:
    """Whether YAML 1.1 and 1.2 give this plain value different types or, as with 010, different values."""
    kind = plain_type(text)
    is_octal = kind == "number" and re.fullmatch(r"[-+]?0+[1-7][0-7]+", text) is not None
    return is_octal or kind != _type_in_yaml_1_1(text)


def quoted(text: str) -> str:
    """`text` as a one-line YAML string, in the quotes that need fewer escapes."""
    if text.isprintable() and "'" not in text and ('"' in text or "\\" in text):
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False)


def written(text: str) -> str:
    """`text` as a YAML string, quoted unless it is a word that every parser reads as a string."""
    is_word = re.fullmatch(r"\w[\w.-]*", text) and all(plain_type(text, each) == "string" for each in DIALECTS)
    return text if is_word else quoted(text)
