"""What a host runs and substitutes as it loads a plugin's skill or command."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from skilllint.base import paths
from skilllint.base.wording import nearest, quote, series
from skilllint.checks.references.audience import is_own_text
from skilllint.checks.references.intent import teaches_skills
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.hosts.parts import PartsProfile
from skilllint.parse.shell import Command, Expansion, Script, parse_shell
from skilllint.parse.tools import split_tools
from skilllint.project.abilities import load_time_commands
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Violation

_ALLOWS_EVERYTHING = ("Bash", "Bash(*)", "Bash(:*)", "*")
_SHELL_VARIABLES = ("PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "TMPDIR")
_VERSION_OPTIONS = ("--version", "-v", "-V")
# Other CLAUDE_ variables are often the user's own environment variables.
_VARIABLE = r"\$\{(CLAUDE_(?:SKILL|PLUGIN)_(?!OPTION_)\w+|CLAUDE_PROJECT_(?:ROOT|PATH))\}(?=\"?/)"
_PATH_VARIABLE = r"\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}(?=\"?/([\w./-]+\w))"


def _allowed_tools(skill: Skill) -> list[str]:
    node = skill.frontmatter.get("allowed-tools")
    return [tool for each in (node.items or [node]) for tool in split_tools(each.text)] if node else []


def _is_allowed(command: Command, tools: list[str]) -> bool:
    """A prefix also matches the command without its quotes. An exact pattern does not."""
    unquoted = " ".join(word.text for word in command.words)
    for tool in tools:
        if not tool.startswith("Bash("):
            continue
        pattern = tool[len("Bash(") : -1]
        if pattern == command.text or pattern.startswith(f"{command.text} "):
            return True
        if "*" in pattern:
            wildcard = re.sub(r"[: ]\*$", "*", pattern).replace("[", "[[]")
            if fnmatchcase(command.text, wildcard) or fnmatchcase(unquoted, wildcard):
                return True
    return False


def _needs_approval(command: Command, profile: PartsProfile) -> bool:
    """Many commands that only read need no approval, so only those that are known to need it count."""
    words = [word.text for word in command.words]
    if words[-1] in _VERSION_OPTIONS:
        return False
    is_script = "/" in command.program and not command.program.startswith(("/bin/", "/usr/"))
    return is_script or words[0] in profile.needs_approval or " ".join(words[:2]) in profile.needs_approval


def _is_inside_example(skill: Skill, command: Span) -> bool:
    bang = command.start - len("!`")
    return skill.text.startswith("!`", bang) and skill.main.markdown.context_at(bang) in ("span", "block")


def _can_be_checked(expansion: Expansion) -> bool:
    """An argument such as `$1` is replaced first. Inside a longer string, some expansions are accepted."""
    if re.fullmatch(r"\$\d", expansion.text):
        return True
    return expansion.is_within_text and (expansion.text.startswith("$(") or expansion.variable in _SHELL_VARIABLES)


def _reasons_to_abort(script: Script, tools: list[str], profile: PartsProfile) -> Iterator[tuple[str, str]]:
    """Each reason, with its help."""
    if not any(tool in _ALLOWS_EVERYTHING for tool in tools):
        substituted = {"$ARGUMENTS", "$HOME", "${HOME}", *(f"${{{name}}}" for name in profile.variables)}
        in_script = "move the command into a script, and list that in allowed-tools"
        for expansion in script.expansions:
            if expansion.text not in substituted and not _can_be_checked(expansion):
                yield f"it cannot check {quote(expansion.text)} before the command runs", in_script
        if script.has_loop_or_case:
            yield "it cannot check a loop or a case statement before the command runs", in_script
        for command in script.commands:
            if _needs_approval(command, profile) and not _is_allowed(command, tools):
                prefix = " ".join(word.text for word in command.words[: 1 if "/" in command.program else 2])
                yield f"allowed-tools does not cover {quote(command.text)}", f"add Bash({prefix}:*) to allowed-tools"
    if script.commands and not script.has_branch:
        last = script.commands[-1]
        if last.program == "which" or last.text.startswith("command -v "):
            yield f"{quote(last.text)} fails if the program is not installed", f"write {last.text} || echo none"


@rule("warning")
def load_command_aborts(skill: Skill) -> Violations:
    """A load-time command stops the plugin's skill or command from loading.

    Claude Code does not ask for permission to run a `!` command. It aborts if `allowed-tools` does not cover the
    command, if the command has a shell variable or a substitution, or if it exits with an error. Nothing reaches
    the model then. The author may not notice, because their own settings allow the command.

    Bad plugin:
        commands/review.md:
            Open requests: !`gh pr list`

    Good plugin:
        commands/review.md:
            ---
            allowed-tools: Bash(gh pr list:*)
            ---
            Open requests: !`gh pr list`
    """
    namespace = skill.folder.packaging.namespace
    if namespace is None or "!" not in skill.text or skill.frontmatter.string("shell") == "powershell":
        return
    profile = skill.options.parts[namespace.host]
    for span in load_time_commands(skill.main):
        if paths.is_skill_file(skill.folder.main) and _is_inside_example(skill, span):
            continue  # `accidental-command` reports it
        script = parse_shell(skill.text[span.start : span.end].replace("\r\n", "\n"))
        for reason, advice in _reasons_to_abort(script, _allowed_tools(skill), profile):
            yield Violation(f"{profile.title} aborts instead of loading this file, because {reason}", span, advice)
            break


@rule("warning", "file", fixes="unsafe", merges_repeats=True)
def unknown_variable(document: SkillFile) -> Violations:
    """A path starts with a `${CLAUDE_*}` variable that does not exist.

    The variable reaches the model as it is written, and is empty in a shell.

    Bad body:
        Run `sh "${CLAUDE_SKILL_ROOT}/scripts/check.sh"`.

    Good body:
        Run `sh "${CLAUDE_SKILL_DIR}/scripts/check.sh"`.
    """
    if not document.is_main or "${CLAUDE_" not in document.text:
        return
    hosts = [each for each in document.skill.options.parts.values() if each.variables]
    known = [name for host in hosts for name in host.variables]
    for match in re.finditer(_VARIABLE, document.text):
        name = match[1]
        if name in known or f"{name}=" in document.text:
            continue
        same_subject = [each for each in known if each.split("_")[:2] == name.split("_")[:2]]
        meant = nearest(name, same_subject) or next(iter(same_subject), None)
        if meant:
            message = f"{series([host.title for host in hosts])} has no variable {name}, so this path leads nowhere"
            fix = Fix(f"write {meant}", (Edit(*match.span(1), meant),))
            yield Violation(message, Span(*match.span()), f"write ${{{meant}}}", fix=fix)


@rule("warning", "file", merges_repeats=True)
def variable_in_reference(document: SkillFile) -> Violations:
    """A supporting file starts a path with `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`.

    Claude Code substitutes these in SKILL.md only. The model reads other files as they are, and the variables are not
    set in its shell, so the command looks for `/scripts/...`. This is a hint if SKILL.md also uses the variable,
    because the model can then work out its value.

    Bad folder:
        refunds/SKILL.md: Follow steps.md.
        refunds/steps.md: Run `sh ${CLAUDE_SKILL_DIR}/check.sh`.
        refunds/check.sh

    Good folder:
        refunds/SKILL.md: Follow steps.md.
        refunds/steps.md: Run `sh check.sh` in the skill's folder.
        refunds/check.sh
    """
    if document.is_main or not document.is_markdown or b"${CLAUDE_" not in document.data:
        return
    skill = document.skill
    if not document.is_named_by_skill or teaches_skills(skill) or not is_own_text(document):
        return
    for match in re.finditer(_PATH_VARIABLE, document.text):
        region = document.markdown.region_at(match.start())
        if region and region.language in ("json", "yaml"):
            continue  # an example of a hook or a server, where the variable works
        origin = skill.folder.path if "SKILL" in match[1] else skill.folder.packaging.plugin
        if origin and skill.locate(paths.resolve(origin, match[2]))[0] in ("found", "outside"):
            yield Violation(
                f"Claude Code substitutes {match[0]} only in SKILL.md, so here it is empty in a shell",
                Span(*match.span()),
                "write the path from the skill's folder, or move the command to SKILL.md",
                level="info" if match[1] in skill.text else None,
            )
