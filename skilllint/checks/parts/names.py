"""What a skill, a command or an agent calls the other parts of its plugin. Names from elsewhere are not checked."""

import re

from skilllint.base.wording import nearest, quote
from skilllint.checks.references.intent import is_placeholder
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.project.namespace import NameMention, Namespace, name_mentions
from skilllint.project.skill import SkillFile
from skilllint.violations import Violation

_CUE_REACH = 80
_SKILL_TOOL = r"""(?i)(?:\bSkill\((?:skill ?[:=] ?)?|\bSkill`? tool (?:with|on|to \w+|for):? )["'`]*/?$"""
_CALL = rf"""{_SKILL_TOOL}|(?:subagent_type|\bskill)["']? ?[:=] ?["'`]*$"""
_AGENT_TYPE = r"""subagent_type["'`]? ?[:=] ?["'`]?([\w-]++)(?![:.]\w)"""
_NOT_A_CALL = (
    r"(?i)\b(?:do not|don't|never|no longer|removed|deprecated|formerly|replaces|legacy"
    r"|future|planned|deferred|not yet)\b"
)
_LONGEST_LINE = 500
_GENERIC_NAME = r"(?i)(?:(?:sub)?command|skill|agent|cmd)?-?(?:name)?|[a-z]|.*-(?-i:[A-Z]+)"


def _namespace(document: SkillFile) -> Namespace | None:
    """The plugin's, if the file is one that a host loads itself."""
    namespace = document.skill.folder.packaging.namespace
    return namespace if document.is_main else None


def _before(document: SkillFile, mention: NameMention) -> str:
    return document.text[max(mention.start - _CUE_REACH, 0) : mention.start].rpartition("\n")[2]


@rule("warning", "file", fixes="unsafe", merges_repeats=True)
def unknown_plugin_name(document: SkillFile) -> Violations:
    """`PLUGIN:NAME` names a skill, a command or an agent that this plugin does not have.

    The call fails with "Unknown skill" or "Agent type not found". Usually the part was renamed or removed. Only
    slash commands and tool calls with the plugin's own prefix are checked. A name in a table is a hint.

    Bad plugin:
        commands/close.md:
            First run `/support:refund`.

    Good plugin:
        commands/close.md:
            First run `/support:refunds`.
    """
    namespace = _namespace(document)
    if namespace is None:
        return
    skill = document.skill
    for mention in name_mentions(document.text, namespace.name):
        before = _before(document, mention)
        if not (before.endswith("/") or re.search(_CALL, before)) or skill.plugin_names.find(mention.name):
            continue
        if is_placeholder(mention.name) or re.fullmatch(_GENERIC_NAME, mention.name):
            continue
        line = document.lines.line_at(mention.start)
        is_xml_tag = before.endswith("</")
        if is_xml_tag or re.search(_NOT_A_CALL, document.text[line.start : line.end][:_LONGEST_LINE]):
            continue
        advice, fix = "name a skill, a command or an agent that exists", None
        if meant := nearest(mention.name, skill.plugin_names.by_name):
            advice = f"write {namespace.name}:{meant}"
            fix = Fix(advice, (Edit(*mention.span, meant),))
        title = skill.options.parts[namespace.host].title
        message = f"the plugin has nothing named {quote(mention.name)}, so {title} cannot start it"
        # Tables mostly list old names, or the commands of another plugin.
        is_in_table = document.text.startswith("|", line.start)
        yield Violation(message, Span(mention.start, mention.span.end), advice, fix=fix, is_hint=is_in_table)


@rule("warning", "file", merges_repeats=True)
def call_to_manual_skill(document: SkillFile) -> Violations:
    """The model is told to call a skill that only the user may start.

    Claude Code's Skill tool fails for a skill or a command that has `disable-model-invocation: true`.

    Bad plugin:
        commands/close.md:
            Call the Skill tool with `support:pay`.
        commands/pay.md:
            ---
            disable-model-invocation: true
            ---

    Good plugin:
        commands/close.md:
            Ask the user to type `/support:pay`.
        commands/pay.md:
            ---
            disable-model-invocation: true
            ---
    """
    namespace = _namespace(document)
    if namespace is None:
        return
    skill = document.skill
    for mention in name_mentions(document.text, namespace.name):
        part = re.search(_SKILL_TOOL, _before(document, mention)) and skill.plugin_names.find(mention.name)
        if not part or part.path == document.absolute:
            continue
        switch = skill.plugin_names.open(part).frontmatter.get("disable-model-invocation")
        if switch and switch.as_json() is True:
            title = skill.options.parts[namespace.host].title
            yield Violation(
                f"{quote(mention.name)} has disable-model-invocation, so {title} does not let the model call it",
                Span(mention.start, mention.span.end),
                f"tell the user to type /{namespace.name}:{mention.name}, or remove that field",
            )


@rule("warning", "file", fixes="mixed", merges_repeats=True)
def missing_plugin_prefix(document: SkillFile) -> Violations:
    """The plugin's own agent or MCP tool is named without the plugin's prefix.

    Claude Code knows the agent only as `PLUGIN:AGENT`, and the tool only as `mcp__plugin_PLUGIN_SERVER__TOOL`.
    The fix is unsafe if the plugin also has a manifest for another host, where the names differ, or if its marketplace
    does not list it. It is also unsafe in frontmatter, where it grants a permission.

    Bad plugin:
        commands/audit.md:
            Start the Agent tool with `subagent_type: "auditor"`.
        agents/auditor.md:
            ---
            name: auditor
            description: Audits one refund.
            ---

    Good plugin:
        commands/audit.md:
            Start the Agent tool with `subagent_type: "support:auditor"`.
        agents/auditor.md:
            ---
            name: auditor
            description: Audits one refund.
            ---
    """
    namespace = _namespace(document)
    if namespace is None:
        return
    text, skill = document.text, document.skill
    profile = skill.options.parts[namespace.host]

    def violation(noun: str, span: Span, corrected: str) -> Violation:
        message = f"{profile.title} finds no {noun} {quote(text[span.start : span.end])}: it needs the plugin's prefix"
        is_safe = not namespace.is_shared and span.start >= document.body_start
        fix = Fix("add the plugin's prefix", (Edit(*span, corrected),), safe=is_safe)
        return Violation(message, span, f"write {corrected}", fix=fix)

    # In frontmatter, the name is only a permission. It starts no agent.
    for match in re.compile(_AGENT_TYPE).finditer(text, document.body_start) if "subagent_type" in text else ():
        if match[1] in skill.plugin_names.agents and match[1] not in profile.built_in_agents:
            yield violation("agent", Span(*match.span(1)), f"{namespace.name}:{match[1]}")
    for server in namespace.servers if "mcp__" in text else ():
        bare = re.sub(r"[^\w-]", "_", f"mcp__{server}__")
        prefixed = re.sub(r"[^\w-]", "_", f"mcp__plugin_{namespace.name}_{server}__")
        # A file with both names also supports a server that the user has set up.
        if prefixed not in text:
            for match in re.finditer(rf"\b{bare}", text):
                yield violation("tools named", Span(*match.span()), prefixed)
