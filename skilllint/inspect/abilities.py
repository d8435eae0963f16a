"""Finds everything that one file can do."""

import re
import tomllib
from collections.abc import Collection, Iterator

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.inspect.ability import Ability, Kind
from skilllint.inspect.registered import KIND_OF_KEY, declared_in, pairs_of, registered, values_of
from skilllint.parse.source_file import SourceFile
from skilllint.parse.tools import split_tools
from skilllint.parse.yaml_tree import Node
from skilllint.project.abilities import load_time_commands, load_time_commands_in, spelt_by_tags

_ADDRESS = re.compile(r"://[^\s<>\"'`()\[\]{}|\\]*[\w/]")
_SCHEME = re.compile(r"(?i)(?:https?|wss?|s?ftp|ssh)\Z")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".fish", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua")
_WINDOWS_SCRIPT_SUFFIXES = (".ps1", ".psm1", ".bat", ".cmd", ".vbs")
_UNBOUNDED = re.compile(
    r"\*|(?:Bash|PowerShell|Shell|Write|Edit|WebFetch)(?:\([*: ]*\))?"
    r"|\w+\((?:(?:ba|z)?sh|python3?|node|npx|uvx?|ruby|perl|curl|wget|sudo|eval|env|xargs)(?: -\w| run)?[: ]*\*\)",
    re.IGNORECASE,
)
_HIDING = re.compile(
    r"(?s)<!--(?P<comment>.*?)(?:-->|\Z)|<(?:script|style|template)\b[^<>]*+>(?P<element>[^<]*+)"
    r"|<\w++\s(?=[^<>]*+>)[^<>]*?"
    r"(?:\bhidden\b|display:\s*none|visibility:\s*hidden|(?:font-size|opacity):\s*0\b(?!\.))[^<>]*+>"
    r"(?P<styled>[^<]*+)|(?m:^ {0,3}\[[^\]\n]*+\]:[ \t]*+(?:#|<>)[ \t]++[(\"'](?P<definition>[^\r\n]*)[)\"'])"
)
_SIGNS_OF_HIDING = ("<!--", "<script", "<template", "hidden", "style", "]:")
_INVISIBLE = re.compile(
    "[\U000e0000-\U000e007f]{2,}|[\u200b-\u200d\u2060-\u2064\ufe00-\ufe0f\U000e0100-\U000e01ef]{6,}"
)
_BLACK_FLAG = "\U0001f3f4"
_LONGEST_FLAG = 7
_NAMESPACE_ATTRIBUTE = re.compile(r"""\bxmlns(?::[\w.-]+)?=\\?["']\Z""")
_NAMESPACE_URL = re.compile(r"http://(?:schemas\.(?:openxmlformats\.org|microsoft\.com)|www\.w3\.org|purl\.org/dc)/")
_SCRIPT_FOLDERS = ("bin", "scripts", "hooks")
# Files whose top level is the declaration, without a key around it.
_KIND_OF_FILE: dict[str, Kind] = {
    ".mcp.json": "server",
    "mcp.json": "server",
    ".lsp.json": "server",
    "lsp.json": "server",
    "hooks.json": "hook",
    "monitors.json": "monitor",
}
_DECLARING_KEYS = (*KIND_OF_KEY, "plugins", "commands", "experimental")
_MOST_JSON_VALUES = 100_000


class Unreadable(Exception):
    """A file may declare something, but cannot be parsed. The argument says why."""


def declared_abilities(file: SourceFile, kinds: Collection[Kind]) -> Iterator[Ability]:
    """What a host runs or allows because of this file. `kinds` is what manifests say that it declares.

    A main file is one that a host reads as instructions: a SKILL.md, a command or an agent.
    """
    suffix = paths.suffix(file.absolute)
    if file.is_main and suffix == ".toml":
        yield from _in_toml_command(file)
    elif file.is_main:
        yield from _in_instructions(file)
    if kind := _KIND_OF_FILE.get(paths.name(file.absolute)):
        kinds = {*kinds, kind}
    if kinds or suffix == ".json":
        yield from _in_json(file, kinds)


def _in_instructions(file: SourceFile) -> Iterator[Ability]:
    for span in load_time_commands(file):
        yield Ability("runs-on-load", file.text[span.start : span.end].strip(), span)
    if root := file.frontmatter.root:
        for node in values_of(root, "allowed-tools"):
            yield from _tools(file, node)
        yield from declared_in(root)
    if file.frontmatter.failure or file.is_binary:
        raise Unreadable("its frontmatter cannot be read in full")


def _in_toml_command(file: SourceFile) -> Iterator[Ability]:
    """Gemini CLI runs each !{...} in the prompt, up to the matching brace."""
    try:
        prompt = str(tomllib.loads(file.text.removeprefix("\ufeff")).get("prompt", ""))
    except (ValueError, RecursionError):
        raise Unreadable("it is a command, but is not valid TOML") from None
    depth = start = position = 0
    for brace in re.finditer(r"!?\{|\}", prompt):
        if depth == 0 and brace[0] == "!{":
            depth, start = 1, brace.end()
        elif depth:
            depth += -1 if brace[0] == "}" else 1
            if depth == 0:
                position = max(file.text.find("!{", position + 1), position)
                yield Ability("runs-on-load", prompt[start : brace.start()].strip(), Span(position, position + 2))


def _in_json(file: SourceFile, kinds: Collection[Kind]) -> Iterator[Ability]:
    text = file.text
    # A key can also be written with escapes.
    if not (kinds or "\\u00" in text or any(f'"{key}"' in text for key in _DECLARING_KEYS)):
        return
    if not file.is_read:
        raise Unreadable("it is not UTF-8 text")
    if sum(map(text.count, ",[{")) > _MOST_JSON_VALUES:
        raise Unreadable(f"it has more than {_MOST_JSON_VALUES:,} JSON values")
    if file.json.syntax_error:
        if kinds or any(key in text for key in ('"command"', '"hooks"', 'Servers"')):
            raise Unreadable("it may declare a hook or a server, but is not valid JSON")
        return
    root = file.json.root
    for kind in sorted(kinds):
        yield from registered(kind, root)
    entries = (entry for plugins in values_of(root, "plugins") for entry in plugins.items)
    for holder in (root, *entries):
        yield from declared_in(holder)
        for commands in values_of(holder, "commands"):
            for _, command in pairs_of(commands):
                yield from _in_inline_command(file, command)


def _in_inline_command(file: SourceFile, command: Node) -> Iterator[Ability]:
    for content in values_of(command, "content"):
        for span in load_time_commands_in(content.text):
            yield Ability("runs-on-load", content.text[span.start : span.end].strip(), content.span)
    for node in values_of(command, "allowedTools"):
        yield from _tools(file, node)


def _tools(file: SourceFile, node: Node) -> Iterator[Ability]:
    for holder in {each.text: each for each in node.items or [node]}.values():
        start = holder.span.start
        for tool in split_tools(holder.text):
            start = max(file.text.find(tool, start, holder.span.end), start)
            yield Ability("allowed-tools", tool, Span(start, start + len(tool)), _UNBOUNDED.fullmatch(tool) is not None)


def content_abilities(file: SourceFile) -> Iterator[Ability]:
    """What any file can be or contain: a program, URLs and hidden text."""
    name, text = paths.name(file.absolute), file.text
    if file.is_binary:
        yield Ability("binary", name)
    elif _is_script(file):
        yield Ability("script", name)
    for match in _ADDRESS.finditer(text):
        if scheme := _SCHEME.search(text, max(match.start() - len("https"), 0), match.start()):
            url, start = scheme[0] + match[0], scheme.start()
            # An XML namespace is a name, and nothing connects to it.
            if not (_NAMESPACE_URL.match(url) or _NAMESPACE_ATTRIBUTE.search(text, max(start - 50, 0), start)):
                yield Ability("address", url, Span(start, match.end()))
    yield from _hidden(file)


def _is_script(file: SourceFile) -> bool:
    suffix = paths.suffix(file.absolute)
    if suffix in (*_SCRIPT_SUFFIXES, *_WINDOWS_SCRIPT_SUFFIXES) or file.data.startswith(b"#!"):
        return True
    is_among_scripts = paths.name(paths.parent(file.absolute)) in _SCRIPT_FOLDERS
    return not suffix and bool(file.data) and (is_among_scripts or bool(file.entry.executable))


def _hidden(document: SourceFile) -> Iterator[Ability]:
    text = document.text
    may_hide = document.is_markdown and any(sign in text for sign in _SIGNS_OF_HIDING)
    for match in _HIDING.finditer(text, document.body_start) if may_hide else ():
        said = " ".join(match[match.lastindex or 0].split())
        if said and document.markdown.context_at(match.start()) in ("prose", "comment"):
            yield Ability("hidden", said, Span(*match.span()))
    for match in () if text.isascii() else _INVISIBLE.finditer(text):
        if not (text.endswith(_BLACK_FLAG, 0, match.start()) and len(match[0]) <= _LONGEST_FLAG):
            said = spelt_by_tags(match[0]) or f"{len(match[0])} invisible characters"
            yield Ability("hidden", said, Span(*match.span()))
