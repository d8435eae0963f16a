"""Confirms with two independent parsers that safe fixes leave the frontmatter's meaning alone."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError as RuamelError

from skilllint.findings import Fix, KeyPath
from skilllint.fix.splice import splice
from skilllint.parse.frontmatter import Frontmatter

_STRING_TAG = "tag:yaml.org,2002:str"


class _Value(NamedTuple):
    tag: str
    text: str  # empty unless it is a scalar


def confirmed(text: str, fixes: Sequence[Fix]) -> list[Fix]:
    """Those fixes of a SKILL.md that may be applied."""
    before = Frontmatter(text)
    to_confirm = [fix for fix in fixes if fix.safe and fix.edits[0].start < before.body_start]
    if not to_confirm or _keeps_meaning(before, to_confirm):
        return list(fixes)
    # Together they change the meaning, but some may be fine alone.
    return [fix for fix in fixes if fix not in to_confirm or (len(to_confirm) > 1 and _keeps_meaning(before, [fix]))]


def _keeps_meaning(before: Frontmatter, fixes: Sequence[Fix]) -> bool:
    after = Frontmatter(splice(before.text, (edit for fix in fixes for edit in fix.edits)))
    if before.failure or after.failure:
        # Without a parse to compare, accept only a fix that does not touch the YAML.
        return before.readable == after.readable
    intended = {path: _Value(_STRING_TAG, text) for path, text in (fix.reads for fix in fixes if fix.reads)}
    parsers: list[Callable[[str], Any]] = [
        lambda text: yaml.compose(text, yaml.CSafeLoader),
        lambda text: YAML(typ="safe", pure=True).compose(text),
    ]
    try:
        return all(_replaced(_values(parse, before), intended) == _values(parse, after) for parse in parsers)
    except (yaml.YAMLError, RuamelError):
        return False


def _replaced(values: dict[KeyPath, _Value], replacements: dict[KeyPath, _Value]) -> dict[KeyPath, _Value]:
    """A replaced value loses its children."""
    kept = {}
    for path, value in values.items():
        parents = (path[:length] for length in range(len(path)))
        if not any(parent in replacements for parent in parents):
            kept[path] = value
    return kept | replacements


def _values(parse: Callable[[str], Any], frontmatter: Frontmatter) -> dict[KeyPath, _Value]:
    """Parses the repaired text, so that syntax errors that are not being fixed do not get in the way."""
    values = {}
    # Tabs between words are valid YAML that ruamel.yaml cannot read.
    pending: list[tuple[KeyPath, Any]] = [((), parse(frontmatter.readable.replace("\t", " ")))]
    while pending:
        path, node = pending.pop()
        if node is None:
            continue
        values[path] = _Value(str(node.tag), node.value if node.id == "scalar" else "")
        if node.id == "sequence":
            pending += (((*path, index), item) for index, item in enumerate(node.value))
        elif node.id == "mapping":
            pending += (((*path, str(key.value)), value) for key, value in node.value)
    return values
