"""The skills that a host's settings, or their own frontmatter, disable."""

from fnmatch import fnmatchcase

from skilllint.base import paths
from skilllint.checks.machine import DisabledSkill
from skilllint.doctor.folders import PATTERN_PREFIXES
from skilllint.doctor.host_setup import HostSetup, Setting
from skilllint.doctor.settings_files import as_dict, as_list, as_strings, as_text
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import DeliveredSkill


class DisabledSkills:
    def __init__(self, setup: HostSetup) -> None:
        self._computer = setup.computer
        self._rules = setup.machine.disabled
        # Each maps to the file that disables the skill, or to None if a later file enables it again.
        self._by_name: dict[str, str | None] = {}
        self._by_path: dict[str, str | None] = {}
        self._patterns: dict[str, dict[str, str]] = {prefix: {} for prefix in PATTERN_PREFIXES}
        for setting in setup.settings(self._rules.setting):
            if self._rules.format == "path-patterns":
                self._read_patterns(setting)
            else:
                self._read_names(setting)

    def _read_names(self, setting: Setting) -> None:
        """The value is a mapping from names to states, or a list of names or of entries."""
        for name, state in as_dict(setting.value).items():
            is_disabled = state == "off" or as_dict(state).get("enabled") is False
            self._by_name[self._comparable(str(name))] = setting.file if is_disabled else None
        for name in as_strings(setting.value):
            self._by_name[self._comparable(name)] = setting.file
        for entry in map(as_dict, as_list(setting.value)):
            file = setting.file if entry.get("enabled") is False else None
            if path := as_text(entry.get("path")):
                self._by_path[self._computer.real(path)] = file
            elif name := as_text(entry.get("name")):
                self._by_name[self._comparable(name)] = file

    def _read_patterns(self, setting: Setting) -> None:
        for pattern in as_strings(setting.value):
            if pattern.startswith(PATTERN_PREFIXES):
                self._patterns[pattern[0]][pattern[1:].removeprefix("./")] = setting.file

    def _comparable(self, name: str) -> str:
        return name.lower() if self._rules.ignores_case else name

    def find(self, name: str, skill: DeliveredSkill) -> DisabledSkill | None:
        """`name` is the one that the host gives the skill."""
        computer, main = self._computer, skill.metadata.real_path
        if self._is_disabled_in_frontmatter(skill):
            return DisabledSkill(file=computer.display(main), key=self._rules.field)
        file = self._by_name.get(self._comparable(name)) or self._matching_pattern(skill)
        if not file and self._by_path:
            file = self._by_path.get(computer.source.resolve(main))
        return DisabledSkill(file=computer.display(file), key=self._rules.setting) if file else None

    def _is_disabled_in_frontmatter(self, skill: DeliveredSkill) -> bool:
        if not self._rules.field or self._rules.field not in skill.metadata.keys:
            return False
        main = SourceFile.at(self._computer.source, skill.metadata.real_path, is_main=True)
        node = main.frontmatter.get(self._rules.field)
        return node is not None and node.as_json() is True

    def _matching_pattern(self, skill: DeliveredSkill) -> str | None:
        """`-path` disables a skill and `+path` enables it. Both beat `!glob`, which disables it."""
        folder = skill.location.path
        relative = paths.relative(folder, paths.parent(skill.location.catalog))
        spellings = [folder, relative, paths.join(folder, paths.SKILL_FILE), paths.join(relative, paths.SKILL_FILE)]
        for spelling in spellings:
            if spelling in self._patterns["-"]:
                return self._patterns["-"][spelling]
        if any(spelling in self._patterns["+"] for spelling in spellings):
            return None
        for glob, file in self._patterns["!"].items():
            if any(fnmatchcase(spelling, glob) for spelling in (*spellings, paths.name(folder))):
                return file
        return None
