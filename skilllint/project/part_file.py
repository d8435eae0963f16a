"""A command or an agent, in the form of a skill with one file, so that the rules for skills can check it."""

from skilllint.base import paths
from skilllint.fs.filesystem import FileStat, stat_or_none
from skilllint.project.namespace import NamedPart
from skilllint.project.options import RuleOptions
from skilllint.project.parts import PluginParts
from skilllint.project.skill import Skill
from skilllint.project.tree import Packaging, SkillDirectory


class PartFile(Skill):
    def __init__(self, part: NamedPart, plugin: PluginParts, base: str, options: RuleOptions) -> None:
        folder, name = paths.parent(part.path), paths.name(part.path)
        namespace = plugin.namespace if plugin.profile.prefixes_names else None
        directory = SkillDirectory(
            source=plugin.source,
            base=base,
            path=folder,
            display_path=paths.relative(folder, base),
            main=name,
            entries={name: stat_or_none(plugin.source, part.path) or FileStat("special")},
            ignored=frozenset(),
            repository=None,
            locations=(),
            packaging=Packaging(plugin.root, namespace=namespace),
        )
        # A policy without `paths` is about skills only.
        policies = [each for each in options.policies if each.scope.lines and each.covers(folder, name)]
        super().__init__(directory, options._replace(policies=policies))
        self.policies = policies
        self.kind = part.kind
        self.plugin = plugin
