"""Finds and reads `skilllint.toml`, or `[tool.skilllint]` in `pyproject.toml`. A config cannot load code."""

import os
import re
from typing import Any

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.patterns import compiled
from skilllint.base.schemas import schema_fault, violations
from skilllint.base.wording import quote, series, unknown
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, read_file, stat_or_none
from skilllint.hosts.migration import migrate_profile
from skilllint.parse.source_file import SourceFile
from skilllint.settings import Settings

CONFIG_FILE = "skilllint.toml"
CONFIG_FILES = (CONFIG_FILE, "pyproject.toml")
_TYPE_NAMES = {"array": "a list", "object": "a table", "integer": "a whole number", "boolean": "true or false"}


def find_config(start: str, source: FileSystem = DISK) -> tuple[str, dict[str, Any]] | None:
    """The nearest config at or above `start`, within its repository."""
    for folder in (start, *paths.ancestors(start)):
        for name in CONFIG_FILES:
            path = paths.join(folder, name)
            status = stat_or_none(source, source.resolve(path))
            if status and status.kind == "file" and (table := _read(path, source)) is not None:
                return path, table
        if stat_or_none(source, source.resolve(paths.join(folder, ".git"))):
            break
    return None


def load_settings(start: str | os.PathLike[str] = ".", source: FileSystem = DISK) -> Settings:
    """The settings that apply to a file or folder. A bad config raises UsageError."""
    start = paths.absolute(start)
    if (config := find_config(start, source)) is None:
        return Settings(root=start)
    path, table = config
    try:
        _validate(table, "config", ())
        for name, profile in table.get("hosts", {}).items():
            _validate(migrate_profile(profile), "host", ("hosts", name))
            if "patterns" in profile:
                raise UsageError(f"hosts.{name} may use the bundled patterns as traits, but not define its own.")
        policies = [_with_schemas(each, paths.parent(path), source) for each in table.get("policy", ())]
        table = table | {"policy": policies}
        settings = Settings(root=paths.parent(path), **{key.replace("-", "_"): value for key, value in table.items()})
        _ = settings.profiles
    except UsageError as error:
        raise UsageError(f"{_shown(path)}: {error}") from None
    return settings


def _with_schemas(policy: dict[str, Any], root: str, source: FileSystem) -> dict[str, Any]:
    """Replaces the path of each schema with its content, and validates the patterns."""
    for forbidden in policy.get("forbidden", ()):
        compiled(forbidden["pattern"])
    named = {key: policy[key] for key in ("schema", "plugin-schema") if key in policy}
    contents = {key: _read_schema(path, root, source) for key, path in named.items()}
    return policy | contents | {"schema-files": [paths.resolve(root, path) for path in named.values()]}


def _read_schema(path: str, root: str, source: FileSystem) -> Any:
    file = SourceFile.at(source, source.resolve(paths.resolve(root, path)))
    if not file.is_read:
        raise UsageError(f"cannot read the schema {path}: there is no such text file.")
    if file.json.syntax_error:
        raise UsageError(f"cannot read the schema {path}: {file.json.syntax_error.message}.")
    if fault := schema_fault(file.json.value):
        raise UsageError(f"{path} is not a JSON Schema: {fault}.")
    if outside := re.search(r'"\$(?:dynamicR|r)ef"\s*:\s*("[^#"][^"]*")', file.text):
        raise UsageError(f"{path} refers to {outside[1]}. Nothing is fetched; put that part under $defs.")
    return file.json.value


def _shown(path: str) -> str:
    return paths.relative(path, paths.absolute("."))


def _read(path: str, source: FileSystem) -> dict[str, Any] | None:
    is_own = paths.name(path) == CONFIG_FILE
    try:
        data = read_file(source, path)
        # A pyproject.toml without our table is not parsed, so its errors are not reported.
        if not is_own and b"skilllint" not in data:
            return None
        import tomllib

        table = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{_shown(path)} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"cannot read {_shown(path)}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{_shown(path)} is not valid TOML: {error}") from None
    if is_own:
        return table
    tools = table.get("tool")
    return tools.get("skilllint") if isinstance(tools, dict) else None


def _validate(table: object, schema_name: str, place: tuple[str, ...]) -> None:
    for error in violations(table, schema_name):
        key = quote(".".join(str(step) for step in (*place, *error.absolute_path)) or "tool.skilllint")
        wanted: Any = error.validator_value
        schema: Any = error.schema
        if error.validator == "additionalProperties":
            extra = next(name for name in error.instance if name not in schema["properties"])  # type: ignore[union-attr]
            raise unknown("key", extra, schema["properties"], f"The keys are {', '.join(schema['properties'])}.")
        if error.validator == "enum":
            raise UsageError(f"{key} has {quote(str(error.instance))}, but must be {series(wanted)}.")
        if error.validator == "type":
            kinds = [_TYPE_NAMES.get(kind, "text") for kind in ([wanted] if isinstance(wanted, str) else wanted)]
            raise UsageError(f"{key} must be {series(kinds)}.")
        raise UsageError(f"{key}: {error.message}.")
