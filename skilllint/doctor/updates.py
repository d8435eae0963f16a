"""Compares an installed plugin with the folder or the marketplace that it came from."""

import re
from collections.abc import Iterator, Sequence

from skilllint.base import paths
from skilllint.checks.machine import PluginUpdate
from skilllint.doctor.computer import Computer
from skilllint.doctor.host_setup import HostSetup
from skilllint.doctor.plugins import InstalledPlugin, version_order
from skilllint.doctor.settings_files import as_text
from skilllint.fs.filesystem import list_or_nothing
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import SKIPPED

# Names and versions come from third parties, and the command is there to be pasted into a shell.
_SAFE_ID = re.compile(r"\w[\w.@-]*", re.ASCII)
_VERSION = re.compile(r"v?\d+(?:\.\d+)+(?:[-+][\w.+-]*)?", re.ASCII)


def compare_versions(setup: HostSetup, plugin: InstalledPlugin) -> PluginUpdate:
    """A version is empty if the plugin declares none."""
    assert setup.machine.plugins
    installed = _manifest_version(setup, plugin.root)
    available = _manifest_version(setup, plugin.source_folder) if plugin.source_folder else ""
    if plugin.entry and plugin.entry.version and plugin.root != plugin.entry.folder:
        # The manifest's version wins over the entry's. A remote plugin's manifest is not on this machine.
        if not installed and _VERSION.fullmatch(paths.name(plugin.root)):
            installed = paths.name(plugin.root)
        available = available or plugin.entry.version
    plugin_id = plugin.id if _SAFE_ID.fullmatch(plugin.id) else "NAME"
    return PluginUpdate(
        plugin=plugin.id,
        installed_version=installed,
        available_version=available,
        command=setup.machine.plugins.update_command.replace("{plugin}", plugin_id),
        needs_new_version=setup.machine.plugins.update_needs_new_version,
    )


def is_outdated(update: PluginUpdate) -> bool:
    if not (_VERSION.fullmatch(update.installed_version) and _VERSION.fullmatch(update.available_version)):
        return False
    return version_order(update.available_version) > version_order(update.installed_version)


def _manifest_version(setup: HostSetup, root: str) -> str:
    assert setup.host.plugins
    for name in setup.host.plugins.manifests:
        path = paths.join(root, name)
        if setup.computer.exists(path):
            return as_text(SourceFile.at(setup.computer.source, path, is_main=True).json.get("version"))
    return ""


def has_changed(computer: Computer, plugin: InstalledPlugin, skill_folders: Sequence[str]) -> bool:
    """Whether the source has a new skill or another version of an installed file, or has lost a skill.

    Other files that only one side has are ignored: installers leave some out, and running a skill creates some.
    """
    if not plugin.source_folder or not computer.is_folder(plugin.source_folder):
        return False
    for folder in skill_folders:
        source_folder = paths.moved(folder, plugin.root, plugin.source_folder)
        for path in _regular_files(computer, source_folder):
            installed = paths.moved(path, source_folder, folder)
            if not computer.exists(installed):
                if paths.name(path) == paths.SKILL_FILE:
                    return True
            elif _content(computer, installed) != _content(computer, path):
                return True
        for path in _regular_files(computer, folder):
            if paths.name(path) == paths.SKILL_FILE and not computer.exists(paths.moved(path, folder, source_folder)):
                return True
    return False


def _content(computer: Computer, path: str) -> bytes:
    """Empty for a binary file. Line ends are ignored, because git may convert them."""
    return SourceFile.at(computer.source, computer.source.resolve(path)).data.replace(b"\r\n", b"\n")


def _regular_files(computer: Computer, root: str) -> Iterator[str]:
    pending = [root]
    while pending:
        folder = pending.pop()
        for name, kind in list_or_nothing(computer.source, folder).items():
            if kind == "file":
                yield paths.join(folder, name)
            elif kind == "folder" and name not in SKIPPED and not name.startswith("."):
                pending.append(paths.join(folder, name))
