"""A skill and its files, each read and parsed only when something asks."""

from collections.abc import Iterator, Mapping

from skilllint.parse.schema import Field, fields
from skilllint.project.layout import Layout
from skilllint.project.options import RuleOptions
from skilllint.project.references import ReferringFile
from skilllint.project.tree import SkillDirectory


class SkillFile(ReferringFile):
    skill: "Skill"


class Skill(Layout):
    def __init__(self, folder: SkillDirectory, options: RuleOptions | None = None) -> None:
        super().__init__(folder)
        self.options = options or RuleOptions()
        self.policies = [each for each in self.options.policies if each.covers(folder.path)]
        self.known_keys = self.options.known_keys.union(*(each.keys for each in self.policies))
        self.main = SkillFile(self, folder.main)
        self.text = self.main.text
        self.frontmatter = self.main.frontmatter

    @property
    def fields(self) -> Mapping[str, Field]:
        """The hosts' fields, and those that the repository's own schemas describe."""
        known = dict(fields())
        for key, own in (pair for policy in self.policies for pair in policy.fields.items()):
            known[key] = (
                known[key]._replace(
                    fields={**known[key].fields, **own.fields}, choices=own.choices or known[key].choices
                )
                if key in known
                else own
            )
        return known

    def file(self, path: str) -> SkillFile:
        return self.main if path == self.folder.main else SkillFile(self, path)

    def documents(self) -> Iterator[SkillFile]:
        """SKILL.md, then the other files one by one, so that they need not all be in memory."""
        yield self.main
        yield from (SkillFile(self, path) for path in self.files if path != self.folder.main)
