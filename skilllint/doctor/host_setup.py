"""One host's folders and switches on a machine. No other setting leaves this module."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property, reduce
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.fs.disk import UnfilteredDisk
from skilllint.fs.filesystem import FOLDER, FileSystem, list_or_nothing, stat_or_none
from skilllint.fs.repository import nearest_repository
from skilllint.hosts.machine import Installed, Machine
from skilllint.hosts.profile import HostProfile
from skilllint.parse.json_text import JsonText
from skilllint.parse.source_file import SourceFile

_COMMENT = re.compile(r'("(?>[^"\\\n]++|\\.)*+")|//[^\n]*+|/\*.*?\*/', re.DOTALL)


class Computer(NamedTuple):
    source: FileSystem
    home: str
    start: str  # the folder in which the agent is started
    environment: Mapping[str, str]

    @classmethod
    def this_one(cls, folder: str) -> "Computer":
        return cls(UnfilteredDisk(), paths.absolute(os.path.expanduser("~")), folder, os.environ)

    def shown(self, path: str) -> str:
        if (inside := paths.below(path, self.start)) and self.start != self.home:
            return inside
        return path if (inside := paths.below(path, self.home)) is None else paths.join("~", inside)

    def is_folder(self, path: str) -> bool:
        return stat_or_none(self.source, self.source.resolve(path)) == FOLDER


class InstalledPlugin(NamedTuple):
    name: str
    marketplace: str
    root: str
    off_in: str | None  # the file that does not switch it on


class HostSetup:
    def __init__(self, computer: Computer, host: HostProfile, machine: Machine) -> None:
        self.computer = computer
        self.host = host
        self.machine = machine
        self._broken: dict[str, str] = {}
        self._values: dict[str, Any] = {}

    def path(self, written: str) -> str:
        home, start, environment = self.computer.home, self.computer.start, self.computer.environment
        for folder, variable in self.machine.moved.items():
            if environment.get(variable) and (inside := paths.below(written, folder)) is not None:
                return paths.resolve(start, paths.join(environment[variable].replace("\\", "/"), inside))
        return paths.join(home, written[2:]) if written.startswith("~") else paths.join(start, written)

    @property
    def is_present(self) -> bool:
        return any(self.computer.is_folder(self.path(sign)) for sign in self.machine.signs)

    @cached_property
    def folders(self) -> dict[str, str]:
        """Each folder that it searches, with its scope. The one that wins comes first."""
        start, top = self.computer.start, nearest_repository(self.computer.source, self.computer.start)
        reach = {"none": start, "repository": top or start, "repository-or-all": top or ""}[self.machine.above]
        holders = [each for each in (start, *paths.ancestors(start)) if paths.below(each, reach) is not None]
        user = dict.fromkeys(map(self.path, self.machine.user), "user")
        places = [(holder, folder) for holder in holders for folder in self.host.folders]
        if self.machine.kind_before_nearness:
            places.sort(key=lambda place: self.host.folders.index(place[1]))
        project = (paths.join(*place) for place in places)
        found = {**{folder: "project" for folder in project if folder not in user}, **user}
        return dict(sorted(found.items(), key=lambda pair: self.machine.order.index(pair[1])))

    @cached_property
    def is_trusted(self) -> bool:
        trust, start = self.machine.trust, self.computer.source.resolve(self.computer.start)
        if trust is None or self.computer.environment.get(trust.variable) == "true":
            return True
        if self._value(self.path(self.machine.settings[0]), trust.switch) is False:
            return True
        levels = _table(self._value(self.path(trust.file)))
        covering = {path: paths.parent(path) if level == "TRUST_PARENT" else path for path, level in levels.items()}
        holding = [path for path, folder in covering.items() if paths.below(start, self._real(folder)) is not None]
        return bool(holding) and levels[max(holding, key=len)] != "DO_NOT_TRUST"

    def broken_files(self) -> dict[str, str]:
        """Each with why it cannot be read."""
        _ = self.disabled, self.plugins
        return self._broken

    def _real(self, written: str) -> str:
        return self.computer.source.resolve(paths.resolve(self.computer.start, written.replace("\0", "")))

    def _settings(self, key: str) -> Iterator[tuple[str, Any]]:
        for written in self.machine.settings if key else ():
            if written.startswith("~") or self.is_trusted:
                yield (path := self.path(written)), self._value(path, key)

    @cached_property
    def disabled(self) -> dict[str, str]:
        """Skills by name, or by their real SKILL.md, each with the file that switches it off."""
        found: dict[str, str | None] = {}
        for file, value in self._settings(self.machine.switch):
            found |= {name: file if state == "off" else None for name, state in _table(value).items()}
            for item in value if isinstance(value, list) else ():
                row = item if isinstance(item, dict) else {"name": item, "enabled": False}
                key = self._real(str(row["path"])) if "path" in row else str(row.get("name"))
                found[key] = file if row.get("enabled") is False else None
        return {key: file for key, file in found.items() if file}

    @cached_property
    def plugins(self) -> list[InstalledPlugin]:
        if (installed := self.machine.installed) is None:
            return []
        found = self._registered(installed) if installed.registry else self._unpacked(installed)
        return [
            InstalledPlugin(name, marketplace, root, self._off_in(installed, name, marketplace, is_on=is_on))
            for name, marketplace, root, is_on in found
            if self.computer.is_folder(root)
        ]

    def _registered(self, installed: Installed) -> Iterator[tuple[str, str, str, bool]]:
        value = self._value(self.path(installed.registry), installed.key)
        rows = [_table(row) for row in value] if isinstance(value, list) else []
        for identity, copies in _table(value).items():
            named = dict(zip(("name", "marketplace"), identity.split("@", 1), strict=False))
            rows += (named | _table(copy) for copy in (copies if isinstance(copies, list) else [copies]))
        for row in rows:
            is_for_here = paths.below(self._real("."), self._real(str(row.get("projectPath", "/")))) is not None
            if isinstance(root := row.get(installed.path_key), str) and "\0" not in root and is_for_here:
                is_on = installed.is_on_by_default and row.get("enabled") is not False
                yield str(row.get("name")), str(row.get("marketplace") or ""), paths.absolute(root), is_on

    def _unpacked(self, installed: Installed) -> Iterator[tuple[str, str, str, bool]]:
        def inside(folder: str) -> list[str]:
            held = (paths.join(folder, name) for name in sorted(list_or_nothing(self.computer.source, folder)))
            return [path for path in held if self.computer.is_folder(path)]

        for holder in inside(self.path(installed.folder)):
            if not installed.has_versions:
                yield paths.name(holder), "", holder, installed.is_on_by_default
            for plugin in inside(holder) if installed.has_versions else ():
                if newest := max(inside(plugin), key=_version, default=None):
                    yield paths.name(plugin), paths.name(holder), newest, installed.is_on_by_default

    def _off_in(self, installed: Installed, name: str, marketplace: str, *, is_on: bool) -> str | None:
        deciding = self.path(installed.overrides or self.machine.settings[0])
        for file, value in self._settings(installed.switch):
            if (state := _table(value).get(f"{name}@{marketplace}")) is not None:
                deciding, is_on = file, state is not False and _table(state).get("enabled") is not False
        patterns = _table(_table(self._value(deciding)).get(name)).get("overrides") if installed.overrides else None
        for pattern in map(str, patterns if isinstance(patterns, list) else ()):
            if fnmatchcase(f"{self._real('.')}/", pattern.removeprefix("!")):
                is_on = not pattern.startswith("!")
        return None if is_on else deciding

    def _value(self, path: str, key: str = "") -> Any:
        if path not in self._values:
            self._values[path] = self._parsed(path)
        return reduce(lambda value, step: _table(value).get(step), filter(None, key.split(".")), self._values[path])

    def _parsed(self, path: str) -> Any:
        """A fault is named by its line alone, as a parser's own words may quote a secret."""
        document = SourceFile.at(self.computer.source, self.computer.source.resolve(path))
        if document.failure or document.is_binary:
            self._broken[path] = document.failure or "it is not UTF-8 text"
        if not document.text.strip():
            return None
        if path.endswith(".toml"):
            try:
                return tomllib.loads(document.text.removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                line = re.search(r"at line \d+", str(error))
                self._broken[path] = f"it is not valid TOML {line[0] if line else ''}".strip()
                return None
        parsed = JsonText(_COMMENT.sub(lambda match: match[1] or re.sub(r"\S", " ", match[0]), document.text))
        if parsed.slip:
            self._broken[path] = f"line {document.lines.position(parsed.slip.span.start).line}: {parsed.slip.message}"
        return parsed.value


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _version(folder: str) -> tuple[bool, list[int]]:
    return paths.name(folder) == "local", [int(number) for number in re.findall(r"\d{1,9}", paths.name(folder))]
