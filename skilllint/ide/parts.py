"""Completion and links for a plugin's parts: hook events, paths after the root variable, and PLUGIN:NAME."""

import re
from collections.abc import Iterator

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fs.filesystem import FileSystem, list_or_nothing, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.ide.completion import Completion
from skilllint.ide.open_folder import OpenFolder
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import SKIPPED
from skilllint.project.namespace import PluginNames, name_mentions
from skilllint.project.parts import PluginParts
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.tree import Tree

_AFTER_VARIABLE = r"""\$\{?(\w+)\}?(?:\\?")?/([\w./@+-]*)"""
_JSON_TOKEN = re.compile(r'"((?>[^"\\\n]++|\\.)*+)"|[\[\]{}]')
_MAX_PREFIX_LENGTH = 500


def _plugins_around(opened: OpenFolder, file: SourceFile, source: FileSystem) -> list[PluginParts]:
    """The nearest plugin that contains the file, once for each host."""
    own = (file.absolute,)
    settings = opened.project.settings
    tree = Tree(Recording(source), opened.path, own, (), files=own)
    around = [
        parts
        for parts in PluginIndex(tree, settings.profiles, settings.named_targets).parts
        if paths.below(file.absolute, parts.root)
    ]
    nearest = max((parts.root for parts in around), key=len, default=None)
    return [parts for parts in around if parts.root == nearest]


def part_links(opened: OpenFolder, file: SourceFile, source: FileSystem) -> list[tuple[Span, str]]:
    """Each path and name that leads to a file of the plugin, with that file."""
    found: dict[Span, str] = {}
    for parts in _plugins_around(opened, file, source):
        for match in re.finditer(_AFTER_VARIABLE, file.text):
            written = match[2].rstrip(".")
            if match[1] in parts.profile.root_variables:
                found[Span(match.start(2), match.start(2) + len(written))] = paths.resolve(parts.root, written)
        names = PluginNames(source, parts.namespace)
        for mention in name_mentions(file.text, parts.name):
            if part := names.find(mention.name):
                found[Span(mention.start, mention.span.end)] = part.path
    return [
        (span, path) for span, path in found.items() if (stat := stat_or_none(source, path)) and stat.kind == "file"
    ]


def part_completions(opened: OpenFolder, file: SourceFile, source: FileSystem, offset: int) -> list[Completion]:
    before = file.text[max(file.lines.line_at(offset).start, offset - _MAX_PREFIX_LENGTH) : offset]
    if not re.search(r'(?::[\w:-]*|"\w*|\$\S*)$', before):
        return []
    found: dict[str, Completion] = {}
    for parts in _plugins_around(opened, file, source):
        for each in (*_paths(parts, before, offset), *_names(parts, before, offset), *_events(parts, file, offset)):
            found.setdefault(each.label, each)
    return list(found.values())


def _paths(parts: PluginParts, before: str, offset: int) -> Iterator[Completion]:
    match = re.search(f"{_AFTER_VARIABLE}$", before)
    if match is None or match[1] not in parts.profile.root_variables:
        return
    folder, _, typed = match[2].rpartition("/")
    for name, kind in sorted(list_or_nothing(parts.source, paths.resolve(parts.root, folder.lstrip("/"))).items()):
        if name not in SKIPPED and re.fullmatch(r"[\w.@+-]+", name):
            text = f"{name}/" if kind == "folder" else name
            yield Completion(text, "file", Span(offset - len(typed), offset), text)


def _names(parts: PluginParts, before: str, offset: int) -> Iterator[Completion]:
    match = re.search(rf"(?<![\w-]){re.escape(parts.name)}:([\w:-]*)$", before)
    # At the start of a line, this is more likely a YAML key.
    if match is None or not before[: match.start()].strip() or not parts.profile.prefixes_names:
        return
    for name, part in sorted(PluginNames(parts.source, parts.namespace).by_name.items()):
        yield Completion(name, "value", Span(offset - len(match[1]), offset), name, f"This plugin's {part.kind}.")


def _events(parts: PluginParts, file: SourceFile, offset: int) -> Iterator[Completion]:
    """The JSON is usually invalid while a key is typed, so only the text before it is read."""
    if paths.suffix(file.absolute) != ".json":
        return
    match = re.compile(r'[{,]\s*+"(\w*)\Z').search(file.text, max(offset - _MAX_PREFIX_LENGTH, 0), offset)
    if match and _enclosing_key(file.text[: match.start(1) - 1]) == "hooks":
        for event in parts.profile.hook_events:
            yield Completion(event, "key", Span(*match.span(1)), event, f"A hook event of {parts.profile.title}.")


def _enclosing_key(text: str) -> str | None:
    """The key of the object that is still open at the end of `text`."""
    open_keys: list[str | None] = []
    last_string = None
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in ("{", "["):
            open_keys.append(last_string if token[0] == "{" else None)
        elif token[0] in ("}", "]") and open_keys:
            open_keys.pop()
        last_string = token[1]
    return open_keys[-1] if open_keys else None
