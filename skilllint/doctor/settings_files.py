"""Reads a host's JSON, TOML and YAML files, each once."""

import json
import re
import tomllib
from typing import Any

import yaml

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem
from skilllint.parse.source_file import SourceFile

# A string or a comment that is never closed still matches, which keeps the search linear.
_STRING_OR_COMMENT = re.compile(
    r"""(?P<string>"(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?)|//[^\n]*+|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_JSON5_TOKEN = re.compile(
    r"""(?P<string>"(?>[^"\\\n]++|\\.)*+"?)|'(?P<single_quoted>(?>[^'\\\n]++|\\.)*+)'?"""
    r"|(?P<word>[\w$]++)(?P<colon>\s*+:)?|,(?=\s*+[]}])"
)
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')


class SettingsFiles:
    def __init__(self, source: FileSystem, *, allows_json5: bool) -> None:
        self._source = source
        self._allows_json5 = allows_json5
        self._contents: dict[str, Any] = {}
        self.problems: dict[str, str] = {}  # why a file could not be read, by its path

    def get(self, path: str, dotted_key: str = "") -> Any:
        """Returns None if the file or the key is missing."""
        if path not in self._contents:
            self._contents[path] = self._read(path)
        return lookup(self._contents[path], dotted_key)

    def _read(self, path: str) -> Any:
        file = SourceFile.at(self._source, self._source.resolve(path))
        if file.failure:
            self.problems[path] = file.failure
        elif file.is_binary:
            self.problems[path] = "it is not UTF-8 text"
        elif file.exceeded_limit:
            self.problems[path] = "it is too large"
        text = file.text.removeprefix("\ufeff")
        if not text.strip():
            return None
        suffix = paths.suffix(path)
        try:
            if suffix == ".toml":
                return tomllib.loads(text)
            if suffix == ".yaml":
                return yaml.safe_load(text)
            return json.loads(self._as_strict_json(text))
        except (ValueError, RecursionError, yaml.YAMLError) as error:
            # Only the line number is kept, because the parser's message may quote a secret.
            line = re.search(r"line \d+", str(error))
            self.problems[path] = f"syntax error in {line[0]}" if line else "syntax error"
            return None

    def _as_strict_json(self, text: str) -> str:
        text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        return _JSON5_TOKEN.sub(_strict_token, text) if self._allows_json5 else text


def _blank_comment(match: re.Match[str]) -> str:
    return match["string"] or " " + "\n" * match[0].count("\n")


def _strict_token(match: re.Match[str]) -> str:
    """Converts the common JSON5 forms: single quotes, unquoted keys and trailing commas."""
    if match["single_quoted"] is not None:
        swapped = {"\\'": "'", '"': '\\"'}
        return '"' + _ESCAPE_OR_QUOTE.sub(lambda each: swapped.get(each[0], each[0]), match["single_quoted"]) + '"'
    if match["colon"]:
        return f'"{match["word"]}"{match["colon"]}'
    return "" if match[0] == "," else match[0]


def lookup(value: Any, dotted_key: str) -> Any:
    for key in dotted_key.split(".") if dotted_key else ():
        value = as_dict(value).get(key)
    return value


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_strings(value: object) -> list[str]:
    """A single string counts as a list of one."""
    if isinstance(value, str):
        return [value]
    return [item for item in as_list(value) if isinstance(item, str)]
