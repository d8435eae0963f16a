"""Paths as text with `/`, the same on every system. Nothing here touches the disk."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

SKILL_FILE = "SKILL.md"
_SAMPLE = re.compile(
    r"(?i)(?:^|[/_.-])(?:examples?|samples?|templates?|fixtures?|tests?|testdata|evals?)(?:[/_]|-plugin|-skill|$)"
)


def absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(path).replace(os.sep, "/")


def join(folder: str, path: str) -> str:
    """`path` below `folder`, either of which may be empty. Dots are not resolved."""
    if not folder or folder == ".":
        return path or folder
    return f"{folder.rstrip('/')}/{path}" if path else folder


def resolve(folder: str, path: str) -> str:
    """Where `path`, as written in `folder`, points."""
    return posixpath.normpath(path if os.path.isabs(path) else join(folder, path))


def parent(path: str) -> str:
    above, slash, _ = path.rpartition("/")
    return above or slash


def name(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    stem, dot, extension = name(path).rpartition(".")
    return dot + extension.lower() if stem else ""


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, nearest first."""
    while (end := path.rfind("/")) > 0:
        yield (path := path[:end])
    if end == 0 and path != "/":
        yield "/"


def below(path: str, folder: str) -> str | None:
    """`path` relative to `folder`: empty for the folder itself, None for a path outside it."""
    if path == folder:
        return ""
    prefix = folder if folder[-1:] == "/" else folder + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None


def relative(path: str, folder: str) -> str:
    """`path` relative to `folder`. On another Windows drive, `path` is returned unchanged."""
    if (inside := below(path, folder)) is not None:
        return inside or "."
    for steps, above in enumerate(ancestors(folder), 1):
        if (inside := below(path, above)) is not None:
            return join("/".join([".."] * steps), inside)
    return path


def common(all_paths: Sequence[str]) -> str:
    """The deepest path that equals or contains each of `all_paths`."""
    first, *others = all_paths
    candidates = (
        each for each in (first, *ancestors(first)) if all(below(other, each) is not None for other in others)
    )
    return next(candidates, first)


def fold(path: str) -> str:
    """The form in which macOS and Windows compare names."""
    return unicodedata.normalize("NFC", path).casefold()


def is_skill_file(path: str) -> bool:
    return name(path).lower() == SKILL_FILE.lower()


def moved(path: str, old: str, new: str) -> str:
    """Where `path` is once the file or folder `old` has become `new`."""
    inside = below(path, old)
    return path if inside is None else join(new, inside)


def after_moves(path: str, moves: Mapping[str, str]) -> str:
    """`moves` has each old path with its new one. They all happen at once."""
    old = next((each for each in (path, *ancestors(path)) if each in moves), None)
    return moved(path, old, moves[old]) if old else path


def is_archive(name: str) -> bool:
    """Whether a folder's name says that its content is no longer maintained."""
    return name.lstrip("._").lower() in ("archive", "archived", "archives", "deprecated", "retired")


def is_sample(path: str) -> bool:
    """Whether a relative path's folder names say that it contains examples, templates or test data."""
    return _SAMPLE.search(path) is not None
