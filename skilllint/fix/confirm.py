"""Confirms with two independent parsers that safe fixes leave the frontmatter's meaning alone."""

from collections.abc import Callable, Sequence
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError as SecondOpinionError

from skilllint.findings import Fix, KeyPath
from skilllint.fix.splice import splice
from skilllint.parse.frontmatter import Frontmatter

_STRING = "tag:yaml.org,2002:str"
_Reading = dict[KeyPath, tuple[str, str]]


def confirmed(text: str, fixes: Sequence[Fix]) -> list[Fix]:
    """Those of a SKILL.md's fixes that may be applied."""
    before = Frontmatter(text)
    doubtful = [fix for fix in fixes if fix.safe and fix.edits[0].start < before.body_start]
    if not doubtful or _keeps_meaning(before, doubtful):
        return list(fixes)
    return [fix for fix in fixes if fix not in doubtful or (len(doubtful) > 1 and _keeps_meaning(before, [fix]))]


def _keeps_meaning(before: Frontmatter, fixes: Sequence[Fix]) -> bool:
    after = Frontmatter(splice(before.text, (edit for fix in fixes for edit in fix.edits)))
    if before.failure or after.failure:
        # Neither can be read, so only a fix that leaves the YAML as it is can be vouched for.
        return before.readable == after.readable
    promised = {path: (_STRING, text) for path, text in (fix.reads for fix in fixes if fix.reads)}
    parsers: list[Callable[[str], Any]] = [
        lambda text: yaml.compose(text, yaml.CSafeLoader),
        lambda text: YAML(typ="safe", pure=True).compose(text),
    ]
    try:
        return all(
            _without_replaced(_read(parse, before), promised) | promised == _read(parse, after) for parse in parsers
        )
    except (yaml.YAMLError, SecondOpinionError):
        return False


def _without_replaced(reading: _Reading, promised: _Reading) -> _Reading:
    return {path: value for path, value in reading.items() if not any(path[:n] in promised for n in range(len(path)))}


def _read(parse: Callable[[str], Any], frontmatter: Frontmatter) -> _Reading:
    """Every value's type and text. Slips that are not being fixed stay covered."""
    reading: _Reading = {}
    # Tabs between words are valid YAML that ruamel.yaml cannot read.
    pending: list[tuple[KeyPath, Any]] = [((), parse(frontmatter.readable.replace("\t", " ")))]
    while pending:
        path, node = pending.pop()
        if node is None:
            continue
        reading[path] = (str(node.tag), node.value if node.id == "scalar" else "")
        if node.id == "sequence":
            pending += (((*path, index), item) for index, item in enumerate(node.value))
        elif node.id == "mapping":
            pending += (((*path, str(key.value)), value) for key, value in node.value)
    return reading
