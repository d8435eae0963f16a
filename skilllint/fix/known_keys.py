"""Adds keys to `known-keys`, keeping the config's comments and layout."""

from collections.abc import Sequence
from typing import Any

from skilllint.base import paths
from skilllint.config import CONFIG_FILE, find_config
from skilllint.fix.splice import Change
from skilllint.fs.filesystem import FileSystem
from skilllint.fs.repository import repository_of
from skilllint.parse.source_file import SourceFile
from skilllint.runner import Project

_SETTING = "known-keys"
_BOM = "\ufeff"


def known_keys_change(project: Project, source: FileSystem, keys: Sequence[str]) -> Change | None:
    """None if the config cannot be edited, such as one that is a symlink or has a syntax error."""
    config = find_config(project.settings.root)
    if config is None:
        path = paths.join(repository_of(source, project.roots[0]) or project.base, CONFIG_FILE)
        return Change(path, None, _with_keys("", (), keys).encode())
    path, _ = config
    file = SourceFile.at(source, path)
    if not file.is_editable:
        return None
    table_path = () if paths.name(path) == CONFIG_FILE else ("tool", "skilllint")
    try:
        text = _with_keys(file.text.removeprefix(_BOM), table_path, keys)
    except (ValueError, KeyError, AttributeError):
        return None  # an editor's unsaved text may be anything
    if file.text.count("\n") == file.text.count("\r\n") > 0:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")  # tomlkit ends new lines with LF
    if file.text.startswith(_BOM):
        text = _BOM + text
    return Change(path, file.data, text.encode())


def _with_keys(text: str, table_path: Sequence[str], keys: Sequence[str]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    table: Any = document
    for name in table_path:
        table = table[name]
    if _SETTING in table:
        known = table[_SETTING]
        known.extend([key for key in keys if key not in known])
    else:
        table[_SETTING] = list(keys)
    return document.as_string()
