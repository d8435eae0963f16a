"""The paths in a plugin's or a marketplace's manifest: where they lead, and what could be typed in one."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.ide.open_folder import OpenFolder
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import SKIPPED
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.plugins import SKILLS_KEY, WrittenPath
from skilllint.project.tree import Tree


class Manifest(NamedTuple):
    opened: OpenFolder
    document: SourceFile
    source: FileSystem

    def _routes(self) -> PluginIndex:
        """Of this file alone."""
        own = (self.document.absolute,)
        return PluginIndex(
            Tree(Recording(self.source), self.opened.path, own, (), files=own), self.opened.project.settings.profiles
        )

    def _written(self, routes: PluginIndex) -> Iterator[tuple[Span, WrittenPath]]:
        """Each with the place between its quotes."""
        for path in routes.written_paths:
            if path.manifest.absolute == self.document.absolute:
                start, end = path.manifest.json.span(path.at)
                yield Span(start + 1, end - 1), path

    def links(self) -> Iterator[tuple[Span, str]]:
        """Editors open files only, so a folder stands for its SKILL.md or its own manifest."""
        hosts = self.opened.project.settings.profiles.values()
        kinds = [kind for host in hosts if host.plugins for kind in host.plugins.manifests]
        kinds.sort(key=lambda kind: paths.parent(kind) != paths.name(paths.parent(self.document.absolute)))
        for span, path in self._written(self._routes()):
            files = (paths.join(path.target, each) for each in ("", paths.SKILL_FILE, *kinds))
            if file := next(
                (f for f in files if (entry := stat_or_none(self.source, f)) and entry.kind == "file"), None
            ):
                yield span, file

    def choices(self, offset: int) -> Iterator[tuple[Span, str]]:
        """What lies in the folder that is typed so far, each with the text that it would replace."""
        for span, path in (each for each in self._written(self._routes()) if each[0].holds(offset)):
            folder = paths.resolve(path.origin, self.document.text[span.start : offset].rpartition("/")[0])
            wants_folder = not {SKILLS_KEY, "source"}.isdisjoint(path.at)
            listing = list_or_nothing(self.source, folder) if paths.below(folder, path.root) is not None else {}
            for name, kind in sorted(listing.items()):
                if name not in SKIPPED and not (wants_folder and kind == "file"):
                    text = "./" + paths.relative(paths.join(folder, name), path.origin)
                    yield span, json.dumps(text, ensure_ascii=False)[1:-1]
