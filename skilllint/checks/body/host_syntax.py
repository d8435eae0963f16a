"""Claude Code's syntax and settings, which other hosts read as plain text."""

import re

from skilllint.base.wording import quote
from skilllint.checks.references.intent import teaches_skills
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.parse.tools import tools_fault
from skilllint.project.abilities import load_time_commands
from skilllint.project.practices import is_uncallable
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_SUBSTITUTED = re.compile(r"\$(?:(ARGUMENTS)\b|\{CLAUDE_\w+\})")


@rule(
    "quiet",
    traits={
        "command": "it is a command to run as the skill loads",
        "arguments": "it is $ARGUMENTS",
        "variable": "it is a variable such as ${CLAUDE_SKILL_DIR}",
    },
)
def foreign_syntax(skill: Skill) -> Violations:
    """The body uses a load-time command, `$ARGUMENTS` or a `${CLAUDE_*}` variable.

    Claude Code replaces these. Most other hosts pass them to the model unchanged. This is a hint unless you
    name targets.

    Bad body:
        Draft the reply to $ARGUMENTS.

    Good body:
        Draft the reply to the order that the user names.
    """
    found: dict[str, Span] = {}
    for match in _SUBSTITUTED.finditer(skill.text, skill.main.body_start) if "$" in skill.text else ():
        found.setdefault("arguments" if match[1] else "variable", Span(*match.span()))
    for span in load_time_commands(skill.main)[:1]:
        found["command"] = span
    advice = {
        "command": "tell the model to run the command instead",
        "arguments": 'describe the input in words, such as "the order that the user names"',
        "variable": "remove the variable, and write any path relative to the skill's folder",
    }
    for kind, span in found.items() if found and not teaches_skills(skill) else ():
        what = "run" if kind == "command" else "replaced"
        message = (
            f"{quote(skill.text[span.start : span.end])} is {what} by Claude Code, but other hosts pass it on as text"
        )
        yield Violation(
            message, span, advice[kind], (kind,), hosts=skill.folder.packaging.read_by or None, is_hint=True
        )


@rule("warning")
def invalid_allowed_tools(skill: Skill) -> Violations:
    """`allowed-tools` has unbalanced parentheses.

    The host cannot split it into tools, so the tools from that point on are not pre-approved.

    Bad frontmatter:
        allowed-tools: Bash(git add:* Read

    Good frontmatter:
        allowed-tools: Bash(git add:*) Read
    """
    if node := skill.frontmatter.get("allowed-tools"):
        text = " ".join(item.text for item in node.items) or node.text
        if fault := tools_fault(text):
            action = 'add the closing ")"' if text.count("(") > text.count(")") else 'remove the extra ")"'
            yield Violation(f'"allowed-tools" {fault}', node.span, f"{action}; each tool is Name or Name(pattern)")


@rule("warning")
def uncallable_skill(skill: Skill) -> Violations:
    """Neither the model nor the user can invoke the skill.

    `disable-model-invocation: true` hides it from the model, and `user-invocable: false` hides it from the user.

    Bad frontmatter:
        disable-model-invocation: true
        user-invocable: false

    Good frontmatter:
        disable-model-invocation: true
    """
    user = skill.frontmatter.get("user-invocable")
    if user and is_uncallable(skill.frontmatter):
        yield Violation(
            "neither the user nor the model can invoke this skill",
            user.span,
            "remove disable-model-invocation or user-invocable",
        )
