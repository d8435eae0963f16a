"""Text that a template or a merge left behind."""

import re

from skilllint.base import paths
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Violation

NEW_DESCRIPTION = "Say what this skill does, then when to use it."
_PLACEHOLDER = re.compile(
    rf"(?is){re.escape(NEW_DESCRIPTION)}|What it does\. Use when \.\.\."
    r"|\W*(?:todo|tbd|fixme|xxx|placeholder|description|wip|n/a|none)\W*|\W*(?-i:TODO|TBD|FIXME)\s*[:\]-].*"
    r"|lorem ipsum.*|\{\{[^{}]*\}\}|<[^<>]*>|\[[^\[\]]*\]|\.{3}|replace (?:this |me )?with .*descri.*"
    r"|(?:(?:your|add|enter|insert|write) )?(?:an? |the )?(?:brief |short |clear |skill )*description"
    r"(?: (?:goes )?here| of (?:what )?(?:this|the|your) skill\b.{0,60})\W*"
)
_CONFLICT = re.compile(r"(?ms)^<{7} [^\r\n]*+(?=(?:(?!^<{7} ).)*?^={7}\r?$(?:(?!^<{7} ).)*?^>{7} )")


def is_placeholder_text(description: str) -> bool:
    return _PLACEHOLDER.fullmatch(description.strip()) is not None


@rule("warning")
def placeholder_description(skill: Skill) -> Violations:
    """The description is still a template's text, or a note such as TODO.

    A model chooses a skill by its description, so it will never choose this one.

    Bad frontmatter:
        description: Say what this skill does, then when to use it.

    Good frontmatter:
        description: Drafts refund replies. Use when a customer asks for money back.
    """
    node = skill.frontmatter.get("description")
    if node and node.kind == "scalar" and is_placeholder_text(node.text):
        is_template = "template" in skill.folder.name
        message, advice = (
            "the description is a placeholder, so the model will not choose this skill",
            "say what the skill does, and when to use it",
        )
        yield Violation(
            message, node.span, advice, level="info" if is_template else None, defect=f"value {node.span.start}"
        )


@rule("error", "file")
def conflict_markers(document: SkillFile) -> Violations:
    """A merge conflict is not resolved.

    The model gets both versions. Markers in a code block or a sample file are assumed to be examples.

    Bad body:
        <U+003C><<<<<< HEAD
        Refund within 14 days.
        <U+003D>======
        Refund within 30 days.
        <U+003E>>>>>>> longer-window

    Good body:
        Refund within 30 days.
    """
    if b"<" not in document.data or b"<<<<<<< " not in document.data or paths.is_sample(document.path):
        return
    for match in _CONFLICT.finditer(document.text):
        if (
            not document.is_markdown
            or match.start() < document.body_start
            or document.markdown.context_at(match.start()) != "block"
        ):
            yield Violation(
                "this merge conflict is not resolved", Span(*match.span()), "keep one version, and remove the markers"
            )
