"""Links, completion and corrections for the paths in a plugin or marketplace manifest."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.wording import nearest
from skilllint.findings import Edit, Span
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.ide.open_folder import OpenFolder
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import SKIPPED
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.plugins import SKILLS_KEY, WrittenPath
from skilllint.project.tree import Tree

_MIN_SIMILARITY = 0.6


class Manifest(NamedTuple):
    opened: OpenFolder
    document: SourceFile
    source: FileSystem

    def _paths(self) -> Iterator[tuple[Span, WrittenPath]]:
        """Each path in this file, with the span between its quotes."""
        own = (self.document.absolute,)
        tree = Tree(Recording(self.source), self.opened.path, own, (), files=own)
        for path in PluginIndex(tree, self.opened.project.settings.profiles).written_paths:
            if path.manifest.absolute == self.document.absolute:
                start, end = path.manifest.json.span(path.at)
                yield Span(start + 1, end - 1), path

    def links(self) -> Iterator[tuple[Span, str]]:
        """Editors only open files, so a link to a folder leads to its SKILL.md or its manifest."""
        hosts = self.opened.project.settings.profiles.values()
        manifests = [manifest for host in hosts if host.plugins for manifest in host.plugins.manifests]
        own_directory = paths.name(paths.parent(self.document.absolute))
        manifests.sort(key=lambda manifest: paths.parent(manifest) != own_directory)
        for span, path in self._paths():
            for candidate in ("", paths.SKILL_FILE, *manifests):
                file = paths.join(path.target, candidate)
                stat = stat_or_none(self.source, file)
                if stat and stat.kind == "file":
                    yield span, file
                    break

    def choices(self, offset: int) -> Iterator[Edit]:
        """The entries of the folder that is typed so far. The likeliest correction of a typo comes first."""
        for span, path in self._paths():
            if not span.holds(offset):
                continue
            typed_folder, _, typed_name = self.document.text[span.start : offset].rpartition("/")
            folder = self._corrected(path, paths.resolve(path.origin, typed_folder))
            if folder is None:
                continue
            names = self._names_in(folder, folders_only=not {SKILLS_KEY, "source"}.isdisjoint(path.at))
            likeliest = nearest(typed_name, names, _MIN_SIMILARITY)
            for name in sorted(names, key=lambda name: (name != likeliest, name)):
                yield _replacement(span, path, paths.join(folder, name))

    def corrections(self) -> Iterator[Edit]:
        """For each path that does not exist, the existing one that it probably misspells."""
        for span, path in self._paths():
            if "missing" in path.faults:
                target = self._corrected(path, path.target)
                if target and target != path.target:
                    yield _replacement(span, path, target)

    def _corrected(self, path: WrittenPath, target: str) -> str | None:
        """`target`, with each segment that does not exist replaced by the most similar one that does."""
        inside = paths.below(target, path.root)
        if inside is None:
            return None
        current = path.root
        for segment in filter(None, inside.split("/")):
            names = self._names_in(current, folders_only=False)
            name = segment if segment in names else nearest(segment, names, _MIN_SIMILARITY)
            if name is None:
                return None
            current = paths.join(current, name)
        return current

    def _names_in(self, folder: str, *, folders_only: bool) -> list[str]:
        entries = list_or_nothing(self.source, folder).items()
        return [name for name, kind in entries if name not in SKIPPED and not (folders_only and kind == "file")]


def _replacement(span: Span, path: WrittenPath, target: str) -> Edit:
    quoted = json.dumps(f"./{paths.relative(target, path.origin)}", ensure_ascii=False)
    return Edit(span.start, span.end, quoted[1:-1])
