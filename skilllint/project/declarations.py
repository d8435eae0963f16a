"""Hooks, servers and monitors, and the programs that they start."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fs.filesystem import FileSystem
from skilllint.hosts.parts import PartsProfile
from skilllint.parse.shell import Command, Script, Word, parse_shell
from skilllint.parse.source_file import SourceFile
from skilllint.parse.yaml_tree import Node

# Each is also the key under which a manifest or frontmatter declares it.
DeclarationKind = Literal["hooks", "mcpServers", "lspServers", "monitors"]
NOUNS: dict[DeclarationKind, str] = {
    "hooks": "hook",
    "mcpServers": "MCP server",
    "lspServers": "language server",
    "monitors": "monitor",
}
INTERPRETER = r"(?:ba|z|da)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|pwsh|uv"
_INLINE_CODE_OPTIONS = ("-c", "-e", "-m", "-p", "-lc", "-Command", "--eval", "--directory", "--cwd")
_MERGE_KEY = "<<"


def members(node: Node | None) -> dict[str, Node]:
    """A mapping as a host reads it: the last of two equal keys wins, and YAML merge keys are applied."""
    merged: dict[str, Node] = {}
    own: dict[str, Node] = {}
    for key, value in node.pairs if node else ():
        if key.text == _MERGE_KEY and key.is_plain:
            for each in value.items or [value]:
                merged = members(each) | merged
        else:
            own[key.text] = value
    return merged | own


class Handler(NamedTuple):
    """One hook, server or monitor."""

    label: str  # a hook's event, or a server's name
    node: Node


class ScriptFile(NamedTuple):
    """The file that a command runs."""

    word: Word
    interpreter: str | None  # None if the file is run directly
    node: Node  # the value that names it
    is_in_shell: bool  # whether `node` is a command line, as opposed to a single argument
    is_optional: bool  # whether the command tests for something first, or has a fallback
    has_own_directory: bool  # whether it sets the working directory


class Declaration:
    """The hooks, servers or monitors that one place declares, as one host reads them.

    The place is a whole file, or the value `inline` in a manifest or in frontmatter.
    """

    def __init__(
        self,
        kind: DeclarationKind,
        file: SourceFile,
        inline: Node | None,
        *,
        source: FileSystem,
        root: str,
        profile: PartsProfile,
        is_portable: bool = False,
        other_events: frozenset[str] = frozenset(),
    ) -> None:
        self.kind = kind
        self.file = file
        self.inline = inline
        self.source = source
        self.root = root  # the plugin's folder
        self.profile = profile
        self.starts_in_project = kind in profile.starts_in_project and not is_portable
        self.other_events = other_events  # of other hosts that read the same plugin

    @property
    def noun(self) -> str:
        return NOUNS[self.kind]

    @cached_property
    def content(self) -> Node:
        """The mapping of events or servers, or the list of monitors."""
        node = self.inline or self.file.json.root
        return members(node).get(self.kind, node)

    @cached_property
    def handlers(self) -> list[Handler]:
        if self.kind == "monitors":
            return [Handler((item.get("name") or item).text, item) for item in self.content.items]
        if self.kind != "hooks":
            return [Handler(name, node) for name, node in members(self.content).items() if name != "$schema"]
        found = []
        for event, groups in members(self.content).items():
            for group in groups.items:
                inner = members(group).get("hooks")
                found += [Handler(event, node) for node in (inner.items if inner else [group])]
        return found

    @cached_property
    def command_lines(self) -> list[tuple[Node, Script]]:
        """The commands that a shell runs. With an argument list there is no shell."""
        found = []
        for _, handler in self.handlers if self.kind in ("hooks", "monitors") else ():
            fields = members(handler)
            node = fields.get("command") or fields.get("bash")
            is_powershell = "shell" in fields and fields["shell"].text == "powershell"
            if node and "/" in node.text and "args" not in fields and not is_powershell:
                found.append((node, parse_shell(node.text)))
        return found

    @cached_property
    def scripts(self) -> list[ScriptFile]:
        return [*self._scripts_in_command_lines(), *self._scripts_in_argument_lists()]

    def _scripts_in_command_lines(self) -> Iterator[ScriptFile]:
        with_directory = {id(each) for _, node in self.handlers if node.get("cwd") for _, each in node.pairs}
        for node, script in self.command_lines:
            changes_directory = id(node) in with_directory or any(each.program == "cd" for each in script.commands)
            for command in script.commands:
                if word := script_word(command):
                    interpreter = None if word is command.words[0] else paths.name(command.program)
                    yield ScriptFile(word, interpreter, node, True, script.has_branch, changes_directory)

    def _scripts_in_argument_lists(self) -> Iterator[ScriptFile]:
        for _, handler in self.handlers:
            fields = members(handler)
            if "command" not in fields or (self.kind in ("hooks", "monitors") and "args" not in fields):
                continue
            nodes = [fields["command"], *(fields["args"].items if "args" in fields else ())]
            words = tuple(Word(node.text, Span(0, len(node.text))) for node in nodes)
            word = script_word(Command(words, ""))
            for node, each in zip(nodes, words, strict=True):
                if each is word:
                    interpreter = None if each is words[0] else paths.name(words[0].text)
                    yield ScriptFile(each, interpreter, node, False, False, "cwd" in fields)

    def path_from_root(self, word: str) -> str | None:
        """The rest of a path that starts at the plugin's root variable and has no other variable."""
        match = re.fullmatch(r"\$(?:\{(\w+)\}|(\w+))/([^$*?`]*)", word.replace("${/}", "/"))
        return match[3] if match and (match[1] or match[2]) in self.profile.root_variables else None


def script_word(command: Command) -> Word | None:
    """The word that names the file to run: the program itself, or its interpreter's first argument."""
    program, *arguments = command.words
    if not re.fullmatch(INTERPRETER, paths.name(program.text)):
        return program if "/" in program.text else None
    for word in arguments:
        if word.text in _INLINE_CODE_OPTIONS:
            return None
        if word.text != "run" and not word.text.startswith("-"):
            return word
    return None
