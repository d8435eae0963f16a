"""One host's paths, settings and trusted folders on a machine."""

from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.doctor.computer import Computer
from skilllint.doctor.settings_files import SettingsFiles, as_dict
from skilllint.fs.filesystem import list_or_nothing
from skilllint.hosts.machine import Machine
from skilllint.hosts.profile import HostProfile

_HOME = "~"
_SYSTEM = "$SYSTEM"


class Setting(NamedTuple):
    file: str
    value: Any


def is_project_path(written: str) -> bool:
    return not written.startswith((_HOME, _SYSTEM))


class HostSetup:
    def __init__(self, computer: Computer, host: HostProfile, machine: Machine) -> None:
        self.computer = computer
        self.host = host
        self.machine = machine
        self.files = SettingsFiles(computer.source, allows_json5=machine.has_json5_settings)

    def path(self, written: str) -> str:
        """Makes a path of the profile absolute."""
        computer = self.computer
        for folder, variable in self.machine.moved_by.items():
            inside = paths.below(written, folder)
            if inside is not None and (moved := computer.environment.get(variable)):
                return paths.join(computer.absolute(moved), inside)
        if (inside := paths.below(written, _HOME)) is not None:
            return paths.join(computer.home, inside)
        if (inside := paths.below(written, _SYSTEM)) is not None:
            folders = self.machine.system_folder
            return paths.join(computer.system_root + folders.get(computer.platform, folders["linux"]), inside)
        return paths.join(computer.start, written)

    @property
    def is_installed(self) -> bool:
        return any(self.computer.is_folder(self.path(marker)) for marker in self.machine.markers)

    @property
    def project_folders(self) -> list[str]:
        """Relative to the project, the one that wins first."""
        return list(self.host.folders if self.machine.project is None else self.machine.project)

    @property
    def user_settings_file(self) -> str:
        return next(self.path(written) for written in self.machine.settings if written.startswith(_HOME))

    def settings(self, dotted_key: str, *, with_project: bool = True) -> list[Setting]:
        """The key's value in each settings file that has it. The last one wins."""
        if not dotted_key:
            return []
        files = []
        for written in self.machine.settings:
            if is_project_path(written) and not (with_project and self.is_trusted):
                continue
            files += self._matching_files(self.path(written), is_pattern="*" in written)
        settings = (Setting(file, self.files.get(file, dotted_key)) for file in files)
        return [setting for setting in settings if setting.value is not None]

    def _matching_files(self, path: str, *, is_pattern: bool) -> list[str]:
        if not is_pattern:
            return [path]
        folder = paths.parent(path)
        names = sorted(list_or_nothing(self.computer.source, folder))
        return [paths.join(folder, name) for name in names if fnmatchcase(name, paths.name(path))]

    @cached_property
    def is_trusted(self) -> bool:
        """Whether the host may read skills and settings from the current folder."""
        trust = self.machine.trust
        if trust is None or self.computer.environment.get(trust.variable) == "true":
            return True
        ignores_case = self.computer.platform in trust.ignores_case_on
        decision = self._nearest_decision(self.path(trust.file), ignores_case=ignores_case)
        settings = self.settings(trust.setting, with_project=False)
        trusts_all = bool(settings) and settings[-1].value == trust.trusts_all
        if trusts_all and not trust.is_only_default:
            return True
        return trusts_all if decision is None else decision

    def _nearest_decision(self, file: str, *, ignores_case: bool) -> bool | None:
        def comparable(path: str) -> str:
            real = self.computer.real(path)
            return real.lower() if ignores_case else real

        start = comparable(self.computer.start)
        nearest, decision = "", None
        for path, level in as_dict(self.files.get(file)).items():
            covered = comparable(path)
            if level == "TRUST_PARENT":
                covered = paths.parent(covered)
            if level is not None and len(path) > len(nearest) and paths.below(start, covered) is not None:
                nearest = path
                decision = level not in (False, "DO_NOT_TRUST")
        return decision
