"""The copy of a SKILL.md that a strict host takes. The source is never written."""

from typing import NamedTuple

from skilllint.checks.frontmatter.field_keys import end_of_lines, extension_key, unknown_key
from skilllint.engine.settings import Settings
from skilllint.findings import REJECTIONS, Edit
from skilllint.fix.splice import splice
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.schema import fields
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory


class Adapted(NamedTuple):
    folder: SkillDirectory
    data: bytes
    keys: list[str]  # that were left out
    switches: list[str]  # those of them that said who may call the skill


def refusing_hosts(settings: Settings, rule: str) -> list[str]:
    return [name for name in settings.named_targets if settings.profiles[name].outcome(rule, ()) in REJECTIONS]


def adapted(folder: SkillDirectory, settings: Settings) -> Adapted | None:
    """Nothing is left out of YAML in which that could change another value. The key is then reported as ever."""
    skill = Skill(folder, settings.vocabulary)
    frontmatter, edits, keys, switches = skill.frontmatter, [], [], []
    if (
        not skill.main.is_editable
        or frontmatter.slips
        or frontmatter.failure
        or not frontmatter.root
        or frontmatter.root.style
    ):
        return None
    for key, value in frontmatter.pairs:
        field = fields().get(key.text)
        rule = extension_key if field or key.text in skill.known_keys else unknown_key
        if not (field and field.is_standard) and refusing_hosts(settings, rule.name):
            edits.append(Edit(skill.main.lines.line_at(key.span.start).start, end_of_lines(skill.text, value), ""))
            keys.append(key.text)
            switches += [key.text] * bool(field and field.bars_callers_if == value.text.lower())
    text = splice(skill.text, edits)
    after = Frontmatter(text)
    kept = {key: value for key, value in frontmatter.root.as_json().items() if key not in keys} if edits else None
    is_sound = after.root and not (after.failure or after.slips) and after.root.as_json() == kept
    return Adapted(folder, text.encode(), keys, switches) if is_sound else None
