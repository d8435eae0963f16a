"""A skill and its files, each read and parsed on first use."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from urllib.parse import unquote

from skilllint.base import paths
from skilllint.parse.schema import Field, fields
from skilllint.parse.source_file import MARKDOWN_SUFFIXES
from skilllint.project.declarations import Declaration
from skilllint.project.layout import SkillFiles
from skilllint.project.namespace import PluginNames
from skilllint.project.options import RuleOptions
from skilllint.project.references import ReferringFile
from skilllint.project.tree import SkillDirectory

_FILE_NAME = r"\.?\w++(?>[.+@-]++\w++)*+"


class SkillFile(ReferringFile):
    skill: "Skill"
    is_own_text: bool | None = None  # cached by `checks.references.audience`

    @property
    def is_named_by_skill(self) -> bool:
        """Whether SKILL.md has this file's name, and so may lead the model to it."""
        return self.path.rpartition("/")[2] in self.skill.text


class Skill(SkillFiles):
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

    @cached_property
    def reachable_files(self) -> frozenset[str]:
        """SKILL.md, the files that it names, the files that those name, and so on."""
        # A name with spaces or brackets is recognised by its last part.
        by_last_word: dict[str, list[str]] = {}
        for path in self.files:
            for word in re.findall(_FILE_NAME, paths.name(path))[-1:]:
                by_last_word.setdefault(word, []).append(path)
        reached = {self.folder.main}
        pending = [self.folder.main]
        while pending:
            text = self.file(pending.pop()).text
            for name in set(re.findall(_FILE_NAME, unquote(text))):
                named = [path for path in by_last_word.get(name, ()) if path not in reached]
                reached.update(named)
                pending += (path for path in named if paths.suffix(path) in MARKDOWN_SUFFIXES)
        return frozenset(reached)

    @cached_property
    def plugin_names(self) -> PluginNames:
        """Only for a skill whose packaging has a namespace."""
        assert self.folder.packaging.namespace
        return PluginNames(self.source, self.folder.packaging.namespace)

    def declarations(self) -> list[Declaration]:
        """The hooks in the frontmatter of a plugin's skill."""
        namespace = self.folder.packaging.namespace
        if namespace is None or not (hooks := self.frontmatter.get("hooks")):
            return []
        profile = self.options.parts[namespace.host]
        return [Declaration("hooks", self.main, hooks, source=self.source, root=namespace.root, profile=profile)]

    def file(self, path: str) -> SkillFile:
        return self.main if path == self.folder.main else SkillFile(self, path)

    def documents(self) -> Iterator[SkillFile]:
        """SKILL.md, then the other files one by one, so that they need not all be in memory."""
        yield self.main
        yield from (SkillFile(self, path) for path in self.files if path != self.folder.main)
