"""Follows each command of a hook or a server to the file that it runs."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.fs.filesystem import FileStat, stat_or_none
from skilllint.fs.ignore import IgnoreFinder
from skilllint.fs.repository import nearest_repository
from skilllint.parse.yaml_tree import Node
from skilllint.project.declarations import Declaration, ScriptFile
from skilllint.violations import Violation

# A plugin can create these after it is installed.
_INSTALLED_LATER = frozenset({"node_modules", ".venv", "venv"})
_BUILD_FOLDERS = frozenset({"dist", "build", "target"})
_PLAIN_PATH = re.compile(r"[\w./@+-]*")
_SNIFFED_BYTES = 512


class _OwnScript(NamedTuple):
    """A script whose path starts at the plugin's root variable."""

    script: ScriptFile
    written: str  # the path after the variable
    target: str
    stat: FileStat | None


def _own_scripts(declaration: Declaration) -> Iterator[_OwnScript]:
    source = declaration.source
    for script in declaration.scripts:
        written = declaration.path_from_root(script.word.text)
        if written and "\0" not in written and _INSTALLED_LATER.isdisjoint(written.split("/")):
            target = paths.resolve(declaration.root, written.lstrip("/"))
            yield _OwnScript(script, written, target, stat_or_none(source, source.resolve(target)))


def _span_of(declaration: Declaration, node: Node, text: str) -> Span:
    start = declaration.file.text.find(text, *node.span)
    return Span(start, start + len(text)) if start >= 0 else node.span


def _replacing(declaration: Declaration, node: Node, value: str, title: str) -> Fix | None:
    """YAML has many ways to write a string, so only JSON is edited."""
    if declaration.file.is_markdown:
        return None
    return Fix(title, (Edit(*node.span, json.dumps(value, ensure_ascii=False)),), safe=True)


def _is_ignored(declaration: Declaration, path: str) -> bool:
    source = declaration.source
    root = source.resolve(declaration.root)
    top = nearest_repository(source, root) or root
    ignores = IgnoreFinder(source, top, [top]).at(root).with_file_in(source, root)
    real = paths.moved(path, declaration.root, root)
    folders = (each for each in paths.ancestors(real) if paths.below(each, root))
    return ignores.hides(real, is_folder=False) or any(ignores.hides(each, is_folder=True) for each in folders)


@rule("warning", "declaration", merges_repeats=True)
def missing_program(declaration: Declaration) -> Violations:
    """A hook or a server runs a file that is not installed with the plugin.

    The file does not exist, is outside the plugin's folder, or is ignored by git, as build output often is. The hook
    fails each time that its event occurs, or the server never starts. `claude plugin validate` does not check this.
    A missing binary or build output is only a hint, because a release or a setup hook may add it.

    Bad plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dist/ledger.js"]}}}
        dist/ledger.js:
            require("./server").start();
        .gitignore:
            dist/

    Good plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dist/ledger.js"]}}}
        dist/ledger.js:
            require("./server").start();
    """
    for script, written, target, stat in _own_scripts(declaration):
        if script.is_optional:
            continue
        if paths.below(target, declaration.root) is None:
            problem, advice = "is outside the plugin and is not installed with it", "move the file into the plugin"
        elif stat is None:
            problem, advice = "does not exist", "add the file, or correct the path"
        elif _is_ignored(declaration, target):
            problem, advice = "is ignored by git and is not installed", "commit the file, or run a published package"
        else:
            continue
        message = f"{quote(written)} {problem}, so this {declaration.noun} fails in {declaration.profile.title}"
        may_be_built = stat is None and (not paths.suffix(target) or not _BUILD_FOLDERS.isdisjoint(written.split("/")))
        span = _span_of(declaration, script.node, written)
        yield Violation(message, span, advice, level="info" if may_be_built else None)


@rule("warning", "declaration", merges_repeats=True)
def unrunnable_program(declaration: Declaration) -> Violations:
    """A hook or a server runs a script that is not executable, or that has CRLF line ends.

    On Linux and macOS the command exits with 126 or 127. A script that is passed to an interpreter need not be
    executable.

    Bad plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\\"${CLAUDE_PLUGIN_ROOT}/log.sh\\""}]}]}}
        log.sh:
            #!/bin/sh

    Good plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \\"${CLAUDE_PLUGIN_ROOT}/log.sh\\""}]}]}}
        log.sh:
            #!/bin/sh
    """
    source = declaration.source
    for script, written, target, stat in _own_scripts(declaration):
        if stat is None or stat.kind != "file" or paths.suffix(target) in (".exe", ".bat", ".ps1"):
            continue
        try:
            start = source.read(source.resolve(target), _SNIFFED_BYTES)
        except OSError:
            continue
        if script.interpreter is None:
            has_harmful_crlf = re.match(rb"#![^\n]*\r\n", start) is not None
        else:
            has_harmful_crlf = script.interpreter in ("sh", "bash", "zsh", "dash") and b"\r\n" in start
        if script.interpreter is None and stat.executable is False:
            problem, advice = "is not executable", f"run chmod +x {written} and commit that, or name its interpreter"
        elif has_harmful_crlf:
            problem, advice = "has CRLF line ends", "save it with LF, and keep it so with eol=lf in .gitattributes"
        else:
            continue
        fails = f"this {declaration.noun} fails in {declaration.profile.title} on Linux and macOS"
        yield Violation(f"{quote(written)} {problem}, so {fails}", _span_of(declaration, script.node, written), advice)


@rule("warning", "declaration", fixes="safe")
def relative_program_path(declaration: Declaration) -> Violations:
    """A hook or a server names one of the plugin's files by a relative path.

    Hosts start these commands in the user's project, so the path works only in a clone of the plugin. A server in
    a portable `mcp.json` starts in the plugin's folder, and is not reported.

    Bad plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "node", "args": ["server/ledger.js"]}}}
        server/ledger.js:
            require("./server").start();

    Good plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server/ledger.js"]}}}
        server/ledger.js:
            require("./server").start();
    """
    for script in declaration.scripts if declaration.starts_in_project else ():
        word, node = script.word, script.node
        if script.is_optional or script.has_own_directory or not _PLAIN_PATH.fullmatch(word.text):
            continue
        target = paths.resolve(declaration.root, word.text)
        inside, stat = paths.below(target, declaration.root), stat_or_none(declaration.source, target)
        if word.text.startswith("/") or not inside or stat is None or stat.kind == "folder":
            continue
        corrected = f"${{{declaration.profile.root_variables[0]}}}/{inside}"
        if script.is_in_shell:
            corrected = f'"{corrected}"'
        value = node.text[: word.span.start] + corrected + node.text[word.span.end :]
        yield Violation(
            f"{declaration.profile.title} looks for {quote(word.text)} in the user's project and not in the plugin, "
            f"so this {declaration.noun} fails",
            _span_of(declaration, node, word.text),
            f"write {corrected}",
            fix=_replacing(declaration, node, value, "start the path at the plugin's root"),
        )


@rule("warning", "declaration", fixes="safe", merges_repeats=True)
def unquoted_plugin_root(declaration: Declaration) -> Violations:
    """A hook's shell command has the plugin's root variable outside quotes.

    The shell splits the path for every user whose home folder has a space in its name. An argument list needs no
    quotes, because no shell reads it.

    Bad plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/log.sh"}]}]}}
        log.sh:
            date

    Good plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \\"${CLAUDE_PLUGIN_ROOT}/log.sh\\""}]}]}}
        log.sh:
            date
    """
    profile = declaration.profile
    for node, script in declaration.command_lines:
        expansions = {each for command in script.commands for word in command.words for each in word.expansions}
        unquoted = [each for each in expansions if not each.is_quoted and each.variable in profile.root_variables]
        if not unquoted:
            continue
        unquoted.sort(key=lambda each: each.span)
        value = node.text
        for each in reversed(unquoted):
            # The quotes end before a wildcard or another quote.
            path = _PLAIN_PATH.match(value, each.span.end)
            end = path.end() if path else each.span.end
            value = f'{value[: each.span.start]}"{value[each.span.start : end]}"{value[end:]}'
        first = unquoted[0]
        yield Violation(
            f"{first.text} is not quoted, so this {declaration.noun} fails in {profile.title} "
            "if the plugin's path has a space",
            _span_of(declaration, node, first.text),
            f"write {value}" if len(value) < 120 and "\n" not in value else f'write "{first.text}"',
            fix=_replacing(declaration, node, value, "quote the path"),
        )
