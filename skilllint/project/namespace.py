"""The names of a plugin's skills, commands and agents, which are written as PLUGIN:NAME."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.parse.source_file import SourceFile

PartKind = Literal["skill", "command", "agent"]
_DEEPEST_FOLDER = 4
_MOST_FILES_READ = 100


class Namespace(NamedTuple):
    """Where one host finds a plugin's named parts. It is part of a skill's cache key, so it lists no files."""

    host: str
    root: str
    name: str
    skill_folders: tuple[str, ...]
    command_paths: tuple[str, ...]  # files and folders
    agent_paths: tuple[str, ...]
    workflow_paths: tuple[str, ...]
    inline_commands: tuple[str, ...]  # the names of commands that a manifest defines
    servers: tuple[str, ...]  # the names of its MCP servers
    is_shared: bool  # whether the files are also used without the prefix, as by another host


class NamedPart(NamedTuple):
    kind: PartKind
    name: str  # without the plugin's prefix
    path: str


class NameMention(NamedTuple):
    name: str
    span: Span  # of the name, without the plugin's prefix
    start: int  # of the prefix


def find_parts(source: FileSystem, kind: PartKind, locations: tuple[str, ...], suffix: str) -> list[NamedPart]:
    """The files at or below `locations`, named by their paths: `git/push.md` is `git:push`."""
    found: dict[str, NamedPart] = {}
    pending: list[tuple[str, tuple[str, ...]]] = []
    for location in reversed(locations):
        if location.endswith(suffix) and stat_or_none(source, location):
            found[location] = NamedPart(kind, paths.name(location).removesuffix(suffix), location)
        else:
            pending.append((location, ()))
    while pending:
        folder, prefixes = pending.pop()
        for name, entry in list_or_nothing(source, folder).items():
            path = f"{folder}/{name}"
            if entry != "folder" and name.endswith(suffix):
                if path not in found:
                    found[path] = NamedPart(kind, ":".join((*prefixes, name.removesuffix(suffix))), path)
            elif entry != "file" and len(prefixes) < _DEEPEST_FOLDER:
                pending.append((path, (*prefixes, name)))
    return sorted(found.values())


def find_skills(source: FileSystem, folders: tuple[str, ...]) -> Iterator[NamedPart]:
    """Each of `folders` is a skill or a catalog. Every folder in a catalog counts, so that one listing is enough."""
    for folder in folders:
        listing = list_or_nothing(source, folder)
        children = [f"{folder}/{name}" for name, kind in listing.items() if kind != "file"]
        for each in [folder] if paths.SKILL_FILE in listing else sorted(children):
            yield NamedPart("skill", paths.name(each), f"{each}/{paths.SKILL_FILE}")


def name_mentions(text: str, plugin: str) -> Iterator[NameMention]:
    """Each PLUGIN:NAME, but no pattern such as PLUGIN:review-* and no part of a path or a URL."""
    if f"{plugin}:" not in text:
        return
    name = r"[A-Za-z]\w*+(?>[:.-]\w++)*+"
    pattern = rf"(?<![\w:.@-])(?<![\w/]/){re.escape(plugin)}:({name})(?![-*/{{<]|:[*<{{\[])"
    for match in re.finditer(pattern, text):
        yield NameMention(match[1], Span(*match.span(1)), match.start())


class PluginNames:
    """Reads the plugin's folders and files only when a name is looked up."""

    def __init__(self, source: FileSystem, namespace: Namespace) -> None:
        self._source = source
        self._namespace = namespace

    def find(self, name: str) -> NamedPart | None:
        namespace = self._namespace
        candidates = [NamedPart("command", name, f"{folder}/{name}.md") for folder in namespace.command_paths]
        candidates += (
            NamedPart("skill", name, f"{each}/{name}/{paths.SKILL_FILE}") for each in namespace.skill_folders
        )
        for part in candidates:
            if stat_or_none(self._source, part.path):
                return part
        return self.by_name.get(name)

    @cached_property
    def agents(self) -> dict[str, NamedPart]:
        """An agent's `name` replaces its file's name."""
        found = {}
        for part in find_parts(self._source, "agent", self._namespace.agent_paths, ".md"):
            folders, colon, stem = part.name.rpartition(":")
            name = folders + colon + (self._own_name(part) or stem)
            found[name] = part._replace(name=name)
        return found

    @cached_property
    def by_name(self) -> dict[str, NamedPart]:
        """The `name` of a skill or a command is a second name for it."""
        namespace = self._namespace
        parts = [
            *find_skills(self._source, namespace.skill_folders),
            *find_parts(self._source, "command", namespace.command_paths, ".md"),
            *(NamedPart("command", name, namespace.root) for name in namespace.inline_commands),
        ]
        # Each skill looks names up by itself, so reading all the others would take quadratic time in a large plugin.
        read = parts if len(parts) <= _MOST_FILES_READ else []
        aliases = {name.removeprefix(f"{namespace.name}:"): part for part in read if (name := self._own_name(part))}
        return self.agents | self._workflows() | aliases | {part.name: part for part in parts}

    def _workflows(self) -> dict[str, NamedPart]:
        """A workflow is a script that is started like a command, by the name that it gives itself."""
        found = {}
        for part in find_parts(self._source, "command", self._namespace.workflow_paths, ".js"):
            own_name = re.search(r"""\bname: ?["'`]([\w-]+)""", self.open(part).text)
            found[own_name[1] if own_name else part.name] = part
        return found

    def open(self, part: NamedPart) -> SourceFile:
        return SourceFile.at(self._source, part.path, is_main=True)

    def _own_name(self, part: NamedPart) -> str | None:
        return self.open(part).frontmatter.string("name")
