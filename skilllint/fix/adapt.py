"""Makes a copy of a SKILL.md without the keys that a target rejects. The original is never changed."""

from typing import NamedTuple

from skilllint.checks.frontmatter.field_keys import end_of_lines, extension_key, unknown_key
from skilllint.findings import REJECTIONS, Edit
from skilllint.fix.splice import splice
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.schema import fields
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings


class Adapted(NamedTuple):
    folder: SkillDirectory
    data: bytes
    removed_keys: list[str]
    restrictions: list[str]  # the removed keys that limited who may call the skill


def refusing_hosts(settings: Settings, rule: str) -> list[str]:
    return [name for name in settings.named_targets if settings.profiles[name].outcome(rule, ()) in REJECTIONS]


def adapted(folder: SkillDirectory, settings: Settings) -> Adapted | None:
    """None if there is no key to remove, or if removing one could change another value."""
    skill = Skill(folder, settings.options)
    frontmatter, root = skill.frontmatter, skill.frontmatter.root
    if not skill.main.is_editable or frontmatter.syntax_errors or frontmatter.failure or not root or root.style:
        return None
    edits, removed, restrictions = [], [], []
    for key, value in frontmatter.pairs:
        field = fields().get(key.text)
        if field and field.is_standard:
            continue
        rule = extension_key if field or key.text in skill.known_keys else unknown_key
        if not refusing_hosts(settings, rule.name):
            continue
        edits.append(Edit(skill.main.lines.line_at(key.span.start).start, end_of_lines(skill.text, value), ""))
        removed.append(key.text)
        if field and field.bars_callers_if == value.text.lower():
            restrictions.append(key.text)
    if not edits:
        return None
    text = splice(skill.text, edits)
    after = Frontmatter(text)
    expected = {key: value for key, value in root.as_json().items() if key not in removed}
    if not after.root or after.failure or after.syntax_errors or after.root.as_json() != expected:
        return None
    return Adapted(folder, text.encode(), removed, restrictions)
