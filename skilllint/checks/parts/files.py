"""The files of a plugin's commands and agents."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.frontmatter.yaml_syntax import yaml_syntax
from skilllint.checks.references.intent import is_placeholder, teaches_skills
from skilllint.checks.rule import Violations, rule
from skilllint.checks.schema_faults import schema_faults
from skilllint.findings import Edit, Fix, Span
from skilllint.fs.filesystem import stat_or_none
from skilllint.fs.repository import repository_of
from skilllint.hosts.load import pattern_traits
from skilllint.project.declarations import INTERPRETER
from skilllint.project.part_file import PartFile
from skilllint.violations import PatternTest, Violation

_AFTER_ROOT = (
    r"""\$\{CLAUDE_PLUGIN_ROOT\}"?/([\w./@+-]+\.(?:md|sh|py|[mc]?js|ts|rb|ps1|json|ya?ml))(?![\w/{<*$-]|\.\w)"""
)
_RUNS_RELATIVE_PATH = rf"""(?<![\w/.-])(?:{INTERPRETER})(?: run)? ["']?((?:[\w.-]+/)+[\w.-]+\.[a-z]\w*)"""


def _syntax_errors(part: PartFile) -> Iterator[tuple[Violation, bool]]:
    """Each error, and whether the host repairs it."""
    for violation in yaml_syntax.check(part):
        traits = violation.traits
        if isinstance(violation.test, PatternTest):
            traits += pattern_traits(violation.test)
        is_repaired = part.plugin.host_profile.outcome(yaml_syntax.name, traits) == "loads"
        if violation.span:
            yield violation._replace(traits=(), test=None), is_repaired


def _frontmatter_errors(part: PartFile, consequence: str) -> Iterator[Violation]:
    """One error that the host cannot repair costs the whole frontmatter."""
    title, fences = part.plugin.profile.title, part.frontmatter.fences
    if fences and not fences.closing:
        yield Violation(
            f"the frontmatter is never closed, so {title} {consequence}", fences.opening, "close it with ---"
        )
    errors = list(_syntax_errors(part))
    if unrepaired := [violation for violation, is_repaired in errors if not is_repaired]:
        first = unrepaired[0]
        yield first._replace(message=f"{first.message}; {title} {consequence}")
        return
    for violation, _ in errors:
        message = f"{violation.message}; {title} repairs this, but a host with a strict parser drops the {part.kind}"
        yield violation._replace(message=message, level="warning" if part.kind == "agent" else "info")


@rule("warning", "part", fixes="mixed")
def invalid_agent(part: PartFile) -> Violations:
    """An agent's frontmatter is broken, or has a field that the host rejects or ignores.

    Claude Code loads an agent with broken frontmatter under its file's name, with no description and with all tools.
    Copilot CLI and Gemini CLI drop it. Gemini CLI also drops an agent whose `tools` is not a list.

    Bad plugin:
        agents/auditor.md:
            ---
            name: auditor
            description: Audits refunds. Example: a refund above the limit.
            ---

    Good plugin:
        agents/auditor.md:
            ---
            name: auditor
            description: "Audits refunds. Example: a refund above the limit."
            ---
    """
    if part.kind != "agent" or not part.text:
        return
    profile, frontmatter = part.plugin.profile, part.frontmatter
    if not frontmatter.fences:
        # Such a file is often a note or a shared prompt, which nobody starts as an agent.
        message = f"this file has no frontmatter, so {profile.title} {profile.broken_agent}"
        yield Violation(message, help="add a name and a description, or move the file elsewhere", level="info")
        return
    yield from _frontmatter_errors(part, profile.broken_agent)
    root = frontmatter.root
    if root is None or not frontmatter.is_complete:
        return
    for key, _ in frontmatter.pairs:
        if (meant := profile.ignored_agent_keys.get(key.text)) and not frontmatter.get(meant):
            message = f'{profile.title} ignores "{key.text}" in an agent, so this agent gets all tools'
            yield Violation(
                message, key.span, f'write "{meant}"', fix=Fix(f'write "{meant}"', (Edit(*key.span, meant),))
            )
    if profile.agent_schema and frontmatter.string("kind") != "remote":
        for fault in schema_faults(root.as_json(), lambda: root, profile.agent_schema):
            message = f"{fault.message}, so {profile.title} does not load the agent"
            advice = f"use only the fields that {profile.title} knows"
            if fault.path == ("tools",):
                advice = f"write a list of {profile.title}'s own tool names, such as tools: [read_file]"
            elif fault.path or fault.kind == "missing":
                advice = "correct that field"
            yield Violation(message, fault.span if fault.path else frontmatter.fences.opening, advice)
            break


@rule("warning", "part", fixes="mixed")
def invalid_command(part: PartFile) -> Violations:
    """A command's frontmatter or TOML is broken.

    In Claude Code the user can still type the command, but the model is not told of it, and its `allowed-tools` are
    lost. An error that Claude Code repairs is only a hint.

    Bad plugin:
        commands/refund.md:
            ---
            description: Refunds an order
            in full or in part.
            ---

    Good plugin:
        commands/refund.md:
            ---
            description: Refunds an order
              in full or in part.
            ---
    """
    if part.kind != "command" or not part.text:
        return
    if part.main.is_markdown:
        yield from _frontmatter_errors(part, "ignores all fields of this command")
        return
    import tomllib

    drops = f"{part.plugin.profile.title} does not load this command"
    try:
        if "prompt" not in tomllib.loads(part.text.removeprefix("\ufeff")):
            yield Violation(f'{drops}, because it has no "prompt"', help='add prompt = "..."')
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        yield Violation(f"{drops}, because it is not valid TOML: {error}", help="correct the syntax")


@rule("warning", "part", merges_repeats=True)
def missing_plugin_file(part: PartFile) -> Violations:
    """A command or an agent refers to a file that the plugin does not have.

    The model searches for the file, or makes up its content. Paths after `${CLAUDE_PLUGIN_ROOT}` are checked, and
    links that start with `../`. Other relative paths usually mean the user's project.

    Bad plugin:
        commands/refund.md:
            Follow `${CLAUDE_PLUGIN_ROOT}/skills/refund/SKILL.md`.

    Good plugin:
        commands/refund.md:
            Follow `${CLAUDE_PLUGIN_ROOT}/skills/refunds/SKILL.md`.
    """
    root, text = part.plugin.root, part.text
    references = []
    if "PLUGIN_ROOT" in text:
        references += [(Span(*match.span(1)), match[1], root) for match in re.finditer(_AFTER_ROOT, text)]
    if "](../" in text:
        links = (link for link in part.main.markdown.links if link.destination.startswith("../"))
        references += [(link.span, unquote(link.destination.partition("#")[0]), part.folder.path) for link in links]
    for span, written, origin in references:
        target = paths.resolve(origin, written.replace("\0", ""))
        if stat_or_none(part.source, target) or is_placeholder(written) or teaches_skills(part):
            continue
        message = f"{quote(written)} does not exist, so the model cannot read or run it"
        yield Violation(message, span, "add the file, or correct the path")


@rule("warning", "part", fixes="unsafe", merges_repeats=True)
def clone_only_path(part: PartFile) -> Violations:
    """A command or an agent runs one of the plugin's scripts by a path that works only in a clone.

    The model runs commands in the user's project, where the script is not.

    Bad plugin:
        commands/total.md:
            Run `python3 scripts/total.py`.
        scripts/total.py:
            print(42)

    Good plugin:
        commands/total.md:
            Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/total.py`.
        scripts/total.py:
            print(42)
    """
    plugin = part.plugin
    if not plugin.profile.variables or "/" not in part.text:
        return
    if paths.name(part.main.absolute).lower() == "readme.md":
        return  # it is written for contributors, who work in a clone
    for match in re.compile(_RUNS_RELATIVE_PATH).finditer(part.text, part.main.body_start):
        origins = (plugin.root, repository_of(part.source, plugin.root) or plugin.marketplace.root)
        for target in (paths.resolve(origin, match[1]) for origin in origins):
            if (inside := paths.below(target, plugin.root)) and stat_or_none(part.source, target):
                corrected = f"${{{plugin.profile.root_variables[0]}}}/{inside}"
                yield Violation(
                    f"{plugin.profile.title} looks for {quote(match[1])} in the user's project and not in the plugin",
                    Span(*match.span(1)),
                    f"write {corrected}",
                    fix=Fix("start the path at the plugin's root", (Edit(*match.span(1), corrected),)),
                )
                break
