"""Publishes files that did not come from a folder."""

from collections.abc import Mapping
from dataclasses import replace

from skilllint.base import paths
from skilllint.findings import Report
from skilllint.fs.filesystem import FileStat, MemoryFileSystem
from skilllint.fs.ignore import GITIGNORE
from skilllint.linter import lint
from skilllint.preview.catalog.archive import read_snapshot
from skilllint.preview.catalog.publisher import Publication
from skilllint.project.discovery import discover
from skilllint.settings import Settings


def lint_served(contents: Mapping[str, bytes], settings: Settings) -> Report:
    """Served files have no modes, and are past being ignored."""
    files = {f"/{path}": data for path, data in contents.items() if paths.name(path) != GITIGNORE}
    source = MemoryFileSystem(
        files, {path: FileStat("file", len(data), executable=None) for path, data in files.items()}
    )
    return lint(discover(source, ["/"], "/"), replace(settings, is_serving=True))


def open_archive(path: str, settings: Settings) -> Publication:
    """All of it is served, whatever today's rules make of it."""
    with open(path, "rb") as stream:
        snapshot = read_snapshot(stream, path)
    report = lint_served({path: file.data for path, file in snapshot.files.items()}, settings)
    return Publication(snapshot, report, {place: place for place in snapshot.frontmatters}, {})
