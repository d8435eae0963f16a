"""Adds keys to `known-keys`, keeping the rest of the config as it is."""

import json
import re
import tomllib
from collections.abc import Sequence

from skilllint.base import paths
from skilllint.engine.config import CONFIG_FILE, find_config
from skilllint.engine.project import Project
from skilllint.findings import Edit
from skilllint.fix.splice import Change, splice
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.repository import repository_of
from skilllint.parse.lines import first_offset
from skilllint.parse.source_file import SourceFile


def known_keys_change(project: Project, source: FileSystem, keys: Sequence[str]) -> Change | None:
    """None for a config that is laid out in some way in which the edit would mean something else."""
    listed = ", ".join(json.dumps(key, ensure_ascii=False) for key in keys)
    if (config := find_config(project.settings.root)) is None:
        root = repository_of(source, project.roots[0]) or project.base
        return Change(paths.join(root, CONFIG_FILE), None, f"known-keys = [{listed}]\n".encode())
    (path, table), document = config, SourceFile.at(source, config[0])
    text, start = document.text, first_offset(document.text)
    if header := re.search(r"(?m)^\[tool\.skilllint\].*\n", text):
        start = header.end()
    if present := re.compile(r"(?m)(?<![^\n\ufeff])[ \t]*known-keys\s*=\s*\[").search(text, start):
        edit = Edit(present.end(), present.end(), listed + ", " * bool(table.get("known-keys")))
    else:
        edit = Edit(start, start, f"known-keys = [{listed}]{document.lines.newline}")
    after = splice(text, [edit])
    try:
        parsed = tomllib.loads(after.removeprefix("\ufeff"))
    except ValueError:
        return None
    own = parsed if paths.name(path) == CONFIG_FILE else parsed["tool"]["skilllint"]
    is_as_meant = own == table | {"known-keys": [*keys, *table.get("known-keys", ())]}
    return Change(path, document.data, after.encode()) if is_as_meant and document.is_editable else None
