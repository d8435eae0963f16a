"""The folders in which one host searches for skills."""

from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.doctor.host_setup import HostSetup, is_project_path
from skilllint.doctor.settings_files import as_strings
from skilllint.fs.repository import nearest_repository
from skilllint.hosts.machine import AddedFolders, Scope, SkippedFolders

# In a list that holds both folders and patterns, a pattern starts with one of these.
PATTERN_PREFIXES = ("!", "+", "-")


class SkillFolder(NamedTuple):
    path: str
    scope: Scope
    written: str = ""  # as the profile names it
    turned_off_by: str = ""  # the setting or variable that makes the host skip it


def skill_folders(setup: HostSetup) -> list[SkillFolder]:
    """Within a scope, the folder that wins a name comes first."""
    machine = setup.machine
    folders = [SkillFolder(setup.path(written), "managed", written) for written in machine.managed]
    folders += [SkillFolder(setup.path(written), "user", written) for written in machine.user]
    folders += _project_folders(setup)
    folders += [SkillFolder(path, "added") for added in machine.added for path in _added_paths(setup, added)]
    # A search upwards can reach the home folder, where a user's folder keeps its scope.
    by_path: dict[str, SkillFolder] = {}
    for folder in folders:
        by_path.setdefault(folder.path, folder)

    for skipped in machine.skipped:
        affected = [folder for folder in by_path.values() if _is_affected(setup, skipped, folder)]
        is_unconditional = not (skipped.variable or skipped.setting)
        cause = _active_cause(setup, skipped)
        for folder in affected:
            if is_unconditional:
                del by_path[folder.path]
            elif cause:
                by_path[folder.path] = folder._replace(turned_off_by=cause)
    return list(by_path.values())


def _project_folders(setup: HostSetup) -> list[SkillFolder]:
    machine, names = setup.machine, setup.project_folders
    folders = []
    for parent in _project_parents(setup):
        searched = [name for name in names if parent == setup.computer.start or name not in machine.start_only]
        folders += [SkillFolder(paths.join(parent, name), "project", name) for name in searched]
    if machine.orders_by_folder_name:
        folders.sort(key=lambda folder: names.index(folder.written))
    return folders


def _project_parents(setup: HostSetup) -> list[str]:
    """The folders in which the host looks for its project folders, nearest first."""
    search, start = setup.machine.project_search, setup.computer.start
    if search == "start":
        return [start]
    upwards = [start, *paths.ancestors(start)]
    root = _project_root(setup, upwards)
    if root is None:
        return upwards if search == "up-to-root-or-all" else [start]
    if search == "root":
        return [root]
    return upwards[: upwards.index(root) + 1]


def _project_root(setup: HostSetup, upwards: list[str]) -> str | None:
    computer = setup.computer
    settings = setup.settings(setup.machine.root_markers_setting)
    if not settings:
        return nearest_repository(computer.source, computer.start)
    markers = as_strings(settings[-1].value)
    for folder in upwards:
        if any(computer.exists(computer.absolute(marker, folder)) for marker in markers):
            return folder
    return None


def _added_paths(setup: HostSetup, added: AddedFolders) -> Iterator[str]:
    computer = setup.computer

    def expand(written: str, base: str) -> list[str]:
        if added.expands_home and written.startswith(("~/", "~\\")):
            written = paths.join(computer.home, written[2:])
        return [paths.join(computer.absolute(written, base), subfolder) for subfolder in added.subfolders]

    if value := computer.environment.get(added.variable):
        for written in value.split(added.separator) if added.separator else [value]:
            if written.strip():
                yield from expand(written.strip(), computer.start)
    settings = setup.settings(added.setting)
    if not added.merges_files:
        settings = settings[-1:]
    for setting in reversed(settings):
        base = paths.parent(setting.file) if added.relative_to == "file" else computer.start
        for written in as_strings(setting.value):
            if written and not written.startswith(PATTERN_PREFIXES):
                yield from expand(written, base)


def _is_affected(setup: HostSetup, skipped: SkippedFolders, folder: SkillFolder) -> bool:
    if folder.scope in skipped.scopes or folder.written in skipped.folders:
        return True
    return any(folder.path == setup.path(written) for written in skipped.folders if not is_project_path(written))


def _active_cause(setup: HostSetup, skipped: SkippedFolders) -> str:
    """Names the variable or the setting, if it is in effect."""
    if setup.computer.environment.get(skipped.variable, "").lower() not in ("", "0", "false"):
        return f"the variable {skipped.variable}"
    if settings := setup.settings(skipped.setting):
        file, value = settings[-1]
        items = value if isinstance(value, list) else [value]
        if any(item in skipped.values for item in items):
            return f'"{skipped.setting}" in {setup.computer.display(file)}'
    return ""


def plugins_turned_off_by(setup: HostSetup) -> str:
    """The variable or setting that makes the host skip the skills of every plugin, if there is one."""
    causes = (_active_cause(setup, skipped) for skipped in setup.machine.skipped if "plugin" in skipped.scopes)
    return next(filter(None, causes), "")
