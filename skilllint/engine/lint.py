"""The one function behind the command line, the hook, the editor and the preview."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from skilllint.base import paths
from skilllint.engine.assembly import Assembly
from skilllint.engine.content import SkillResult, check_skills
from skilllint.engine.memo import Memo
from skilllint.engine.settings import Settings
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, MemoryFileSystem, OverlayFileSystem
from skilllint.project.discovery import discover
from skilllint.project.tree import SkillDirectory, Tree

Runner = Callable[[Sequence[SkillDirectory], Settings], Iterable[SkillResult]]
StrPath = str | os.PathLike[str]


def lint(
    tree: Tree, settings: Settings | None = None, *, memo: Memo | None = None, run: Runner = check_skills
) -> Report:
    """Check every skill in `tree`. `memo` and `run` change how fast, never what is found."""
    settings = settings or Settings()
    assembly = Assembly(tree, settings, memo)
    results = check_all(assembly.shipped(), settings, memo, run)
    report = assembly.report(results)
    if memo:
        memo.reads = [tree.source.reads, *(result.reads for result in results)]
    return report


def check_all(
    skills: Sequence[SkillDirectory], settings: Settings, memo: Memo | None, run: Runner = check_skills
) -> list[SkillResult]:
    """One result a skill, in their order. `run` may give them in any."""
    results = {folder.shown: result for folder in skills if memo and (result := memo.get(folder))}
    stale = {folder.shown: folder for folder in skills if folder.shown not in results}
    for result in run(list(stale.values()), settings):
        results[path := result.head.shown] = result
        if memo:
            memo.put(stale[path], result)
    return [results[folder.shown] for folder in skills]


def read_tree(
    *roots: StrPath, settings: Settings | None = None, overlays: Mapping[StrPath, bytes] | None = None
) -> Tree:
    """The skills at, below or around `roots`. `overlays` gives unsaved content for some files."""
    source: FileSystem = DISK
    if overlays:
        source = OverlayFileSystem(DISK, {paths.absolute(path): data for path, data in overlays.items()})
    base = paths.absolute(".")
    return discover(source, map(paths.absolute, roots or [base]), base, (settings or Settings()).filters)


def tree_from_files(files: Mapping[str, bytes]) -> Tree:
    """A tree that exists in memory only, from relative paths with `/` and their content."""
    return discover(MemoryFileSystem({f"/{path}": data for path, data in files.items()}), ["/"], "/")
