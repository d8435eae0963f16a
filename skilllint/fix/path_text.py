"""Paths that are written as plain text: in a link's label, or after a host's variable in a command."""

import re
from collections.abc import Iterator, Mapping

from skilllint.base import paths
from skilllint.findings import Edit
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.parse.source_file import SourceFile

_MAX_LABEL_LENGTH = 500
_LABEL_BEFORE_DESTINATION = re.compile(r"\[`?([^\s\[\]`]+)`?\]\(<?/?\Z")
# Such as ${CLAUDE_PLUGIN_ROOT}/a/b, or "$CLAUDE_PROJECT_DIR"/a/b with its quotes escaped for JSON.
_AFTER_ROOT_VARIABLE = re.compile(r"""\$\{?\w*(?:PLUGIN_ROOT|PROJECT_DIR)\}?(?:\\?")?/(?:\./)?([\w./@+-]*[\w/])""")


def label_edit(text: str, destination: Edit) -> Edit | None:
    """Updates a link's label if it repeats the path that the edit `destination` changes, or a part of it."""
    window_start = max(0, destination.start - _MAX_LABEL_LENGTH)
    match = _LABEL_BEFORE_DESTINATION.search(text, window_start, destination.start)
    if match is None:
        return None
    label, old_path = match[1], text[destination.start : destination.end]
    if label == old_path:
        return Edit(match.start(1), match.end(1), destination.text)
    if "/" not in label:
        return None  # a single word may be a title
    old_parts, new_parts = old_path.split("/"), destination.text.split("/")
    bare_label = label.removeprefix("./").strip("/")
    position = f"/{old_path}/".find(f"/{bare_label}/")
    if position < 0 or len(old_parts) != len(new_parts):
        return None
    first = old_path.count("/", 0, position)
    new_label = "/".join(new_parts[first : first + bare_label.count("/") + 1])
    return Edit(match.start(1), match.end(1), label.replace(bare_label, new_label, 1))


def variable_path_edits(source: FileSystem, file: SourceFile, moves: Mapping[str, str]) -> Iterator[Edit]:
    """Updates paths that start at the plugin's or the project's root, as in hooks, servers and commands."""
    for match in _AFTER_ROOT_VARIABLE.finditer(file.text):
        written = match[1].rstrip("/")
        # The root is taken to be the nearest directory above the file in which the path exists.
        candidates = paths.ancestors(file.absolute)
        root = next((each for each in candidates if stat_or_none(source, paths.resolve(each, written))), None)
        if root is None:
            continue
        target = paths.after_moves(paths.resolve(root, written), moves)
        new_root = paths.after_moves(root, moves)
        if target != paths.resolve(new_root, written):
            yield Edit(match.start(1), match.start(1) + len(written), paths.relative(target, new_root))
