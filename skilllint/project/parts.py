"""A plugin's parts besides its skills, wherever they are declared: in default files, a manifest or a marketplace."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from skilllint.base import paths
from skilllint.base.limits import MIB
from skilllint.findings import KeyPath
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.hosts.parts import PartsProfile
from skilllint.hosts.profile import HostProfile
from skilllint.parse.source_file import SourceFile
from skilllint.project.declarations import NOUNS, Declaration, DeclarationKind
from skilllint.project.namespace import NamedPart, Namespace, find_parts
from skilllint.project.plugins import Marketplace, Plugin


class PluginParts:
    """One plugin as one host reads it. Files are read on first use."""

    def __init__(
        self, source: FileSystem, marketplace: Marketplace, plugin: Plugin, hosts: Mapping[str, HostProfile]
    ) -> None:
        self.source = source
        self.marketplace = marketplace
        self.plugin = plugin
        self.root = plugin.root
        self.host = marketplace.host
        self.host_profile = hosts[self.host]
        self.profile = self.host_profile.parts or PartsProfile(self.host_profile.title)
        self._hosts = hosts
        self._top_level = list_or_nothing(source, plugin.root)
        # The objects that can declare parts: the manifest, and the plugin's entry in a marketplace.
        self._holders: list[tuple[SourceFile, KeyPath, dict[str, Any]]] = []
        if plugin.manifest and isinstance(plugin.manifest.json.value, dict):
            self._holders.append((plugin.manifest, (), plugin.manifest.json.value))
        if plugin.marketplace and plugin.entry:
            self._holders.append((plugin.marketplace, plugin.entry, plugin.entry_fields))

    @property
    def name(self) -> str:
        names = (fields.get("name") for _, _, fields in self._holders)
        return next((name for name in names if isinstance(name, str) and name), paths.name(self.root))

    def has(self, path: str) -> bool:
        """Whether something is at a path within the plugin."""
        if path.partition("/")[0] not in self._top_level:
            return False
        return stat_or_none(self.source, paths.join(self.root, path)) is not None

    @cached_property
    def declarations(self) -> list[Declaration]:
        return [declaration for kind in NOUNS for declaration in self._declarations(kind)]

    @cached_property
    def commands(self) -> list[NamedPart]:
        suffix = self.profile.command_suffix
        return find_parts(self.source, "command", self._locations("commands"), suffix) if suffix else []

    @cached_property
    def agents(self) -> list[NamedPart]:
        return find_parts(self.source, "agent", self._locations("agents"), ".md") if self.profile.loads_agents else []

    @cached_property
    def inline_commands(self) -> list[tuple[SourceFile, KeyPath]]:
        """The entries of a `commands` object. Each has a `source` or a `content`."""
        return [
            (file, (*at, name))
            for file, at, value in self._values("commands")
            if isinstance(value, dict)
            for name in value
        ]

    @cached_property
    def namespace(self) -> Namespace:
        servers = (each for each in self.declarations if each.kind == "mcpServers" and each.file.size <= MIB)
        # A plugin that its own marketplace does not list is installed in some other way, such as by a script.
        is_unlisted = self.plugin.marketplace is not None and not self.plugin.entry
        return Namespace(
            host=self.host,
            root=self.root,
            name=self.name,
            skill_folders=tuple(self.plugin.folders),
            command_paths=self._locations("commands"),
            agent_paths=self._locations("agents"),
            workflow_paths=self._locations("workflows"),
            inline_commands=tuple(str(at[-1]) for _, at in self.inline_commands),
            servers=tuple(handler.label for each in servers for handler in each.handlers),
            is_shared=bool(self.plugin.siblings) or is_unlisted,
        )

    def _values(self, key: str) -> Iterator[tuple[SourceFile, KeyPath, object]]:
        """The value of `key` in each holder, or the items of that value if it is a list."""
        for file, at, fields in self._holders:
            value = fields.get(key)
            if isinstance(value, list):
                yield from ((file, (*at, key, index), item) for index, item in enumerate(value))
            elif value is not None:
                yield file, (*at, key), value

    def _inside(self, written: object) -> str | None:
        if not isinstance(written, str) or "\0" in written:
            return None
        path = paths.resolve(self.root, written)
        return None if paths.below(path, self.root) is None else path

    def _locations(self, key: str) -> tuple[str, ...]:
        """The default folder, and the files and folders that are listed."""
        manifest = self.plugin.manifest
        is_replaced = self.profile.listed_parts_replace_default and manifest and manifest.json.get(key)
        found: list[str | None] = [paths.join(self.root, key)] if key in self._top_level and not is_replaced else []
        for _, _, value in self._values(key):
            if isinstance(value, dict):
                found += (self._inside(each.get("source")) for each in value.values() if isinstance(each, dict))
            else:
                found.append(self._inside(value))
        return tuple(dict.fromkeys(path for path in found if path))

    def _declarations(self, kind: DeclarationKind) -> Iterator[Declaration]:
        if kind not in self.profile.files:
            return
        defaults: Sequence[str] = self.profile.files[kind]
        if kind == "mcpServers" and self.plugin.is_portable and self.profile.portable_server_file:
            defaults = [self.profile.portable_server_file]
        files = [paths.join(self.root, name) for name in defaults if self.has(name)]
        inline: dict[tuple[SourceFile, KeyPath], None] = {}
        for file, at, value in self._values(kind):
            if isinstance(value, dict):
                # Monitors are a list, so their declaration is the list and not its items.
                inline[file, at[:-1] if kind == "monitors" and isinstance(at[-1], int) else at] = None
            elif (path := self._inside(value)) and paths.suffix(path) not in (".mcpb", ".dxt"):
                files.append(path)
        for path in dict.fromkeys(files):
            stat = stat_or_none(self.source, path)
            if stat and stat.kind != "folder":
                yield self._declaration(kind, SourceFile.at(self.source, path, is_main=True), None)
        for file, at in inline:
            yield self._declaration(kind, file, at)

    def _declaration(self, kind: DeclarationKind, file: SourceFile, at: KeyPath | None) -> Declaration:
        return Declaration(
            kind,
            file,
            file.json.node_at(at) if at else None,
            source=self.source,
            root=self.root,
            profile=self.profile,
            is_portable=self.plugin.is_portable,
            other_events=self._events_of_other_hosts() if kind == "hooks" else frozenset(),
        )

    def _events_of_other_hosts(self) -> frozenset[str]:
        events: set[str] = set()
        for host in self._hosts.values():
            if host.parts and host.plugins and any(map(self.has, host.plugins.own)):
                events.update(host.parts.hook_events)
        return frozenset(events)
