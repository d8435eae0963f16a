"""One host's syntax and switches, which others take for plain text."""

import re

from skilllint.base.wording import quote
from skilllint.checks.references.intent import teaches_skills
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.parse.tools import tools_fault
from skilllint.project.abilities import load_time_commands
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

    One host replaces them. Others hand them to the model as they stand.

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
        "command": "tell the model to run it",
        "arguments": "say in words what the user gives",
        "variable": "write paths from the skill's folder",
    }
    for kind, span in found.items() if found and not teaches_skills(skill) else ():
        what = "is not run" if kind == "command" else "is not replaced"
        message = f"{quote(skill.text[span.start : span.end])} {what}, and reaches the model as it stands"
        yield Violation(message, span, advice[kind], (kind,), hosts=skill.folder.packaging.read_by or None)


@rule("warning")
def invalid_allowed_tools(skill: Skill) -> Violations:
    """`allowed-tools` cannot be split into tools.

    A bracket is left open or closed twice, so the tools from there on are not pre-approved.

    Bad frontmatter:
        allowed-tools: Bash(git add:* Read

    Good frontmatter:
        allowed-tools: Bash(git add:*) Read
    """
    if node := skill.frontmatter.get("allowed-tools"):
        text = " ".join(item.text for item in node.items) or node.text
        if fault := tools_fault(text):
            yield Violation(f'"allowed-tools" {fault}', node.span, "write each tool as Name or Name(pattern)")


@rule("warning")
def uncallable_skill(skill: Skill) -> Violations:
    """One switch bars the model from starting the skill, and another the user.

    Nobody can start it then.

    Bad frontmatter:
        disable-model-invocation: true
        user-invocable: false

    Good frontmatter:
        disable-model-invocation: true
    """
    model, user = map(skill.frontmatter.get, ("disable-model-invocation", "user-invocable"))
    if model and user and model.as_json() is True and user.as_json() is False:
        yield Violation(
            "neither the user nor the model may start this skill", user.span, "remove one of the two switches"
        )
