"""What a skill or a plugin can do to the machine that it is installed on. Nothing here judges it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.findings import KeyPath, Span
from skilllint.parse.source_file import SourceFile
from skilllint.parse.tools import split_tools
from skilllint.parse.yaml_tree import Node

Kind = Literal["runs-on-load", "hook", "server", "allowed-tools", "script", "binary", "address", "hidden"]

# Hosts look for these characters without parsing Markdown.
_ON_LOAD = re.compile(r"(?<!\S)!`([^`]++)`|```![ \t]*+\r?\n?((?>[^`]|`(?!``))*+)```")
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
    r"|<\w++\s[^<>]*?(?:\bhidden\b|display:\s*none|visibility:\s*hidden|(?:font-size|opacity):\s*0\b(?!\.))[^<>]*+>"
    r"(?P<styled>[^<]*+)|(?m:^ {0,3}\[[^\]\n]*+\]:[ \t]*+(?:#|<>)[ \t]++[(\"'](?P<definition>[^\r\n]*)[)\"'])"
)
_SIGNS_OF_HIDING = ("<!--", "<script", "<style", "<template", " hidden", "style=", "]:")
_INVISIBLE = re.compile(
    "[\U000e0000-\U000e007f]{2,}|[\u200b-\u200d\u2060-\u2064\ufe00-\ufe0f\U000e0100-\U000e01ef]{6,}"
)
_TAG_BASE = 0xE0000
_BLACK_FLAG = "\U0001f3f4"
_LONGEST_FLAG = 7
_SERVER_KEYS = ("mcpServers", "lspServers")
_SERVER_FILES = (".mcp.json", "mcp.json", ".lsp.json")


_MAY_RUN = re.compile(r"!(?:`|(?<=`!))")


class Ability(NamedTuple):
    kind: Kind
    text: str
    span: Span | None = None  # None for the file as a whole
    is_unbounded: bool = False  # for a pre-approved tool


def load_time_commands(document: SourceFile) -> list[Span]:
    if not _MAY_RUN.search(document.text):
        return []
    return [Span(*match.span(match.lastindex or 0)) for match in _ON_LOAD.finditer(document.text, document.body_start)]


def abilities(document: SourceFile) -> Iterator[Ability]:
    """A main file is one that a host reads as instructions: a SKILL.md, a command or an agent."""
    name, suffix, text = paths.name(document.absolute), paths.suffix(document.absolute), document.text
    if document.is_main:
        yield from (Ability("runs-on-load", text[slice(*span)].strip(), span) for span in load_time_commands(document))
        yield from _tools(document)
        yield from _started("hook", document.frontmatter.get("hooks"))
        yield from _started("server", document.frontmatter.get("mcpServers"))
    elif suffix == ".json" and any(word in text for word in ('"hooks"', '"command"', '"url"')):
        root = document.json.root
        yield from _started("hook", root.get("hooks"))
        servers = [node for key in _SERVER_KEYS if (node := root.get(key))]
        for node in servers or [root] * (name in _SERVER_FILES):
            yield from _started("server", node)
    if document.is_binary:
        yield Ability("binary", name)
    elif suffix in (*_SCRIPT_SUFFIXES, *_WINDOWS_SCRIPT_SUFFIXES) or document.data.startswith(b"#!"):
        yield Ability("script", name)
    for match in _ADDRESS.finditer(text):
        if scheme := _SCHEME.search(text, max(match.start() - len("https"), 0), match.start()):
            yield Ability("address", scheme[0] + match[0], Span(scheme.start(), match.end()))
    yield from _hidden(document)


def _tools(document: SourceFile) -> Iterator[Ability]:
    node = document.frontmatter.get("allowed-tools")
    for holder in (node.items or [node]) if node else ():
        for tool in split_tools(holder.text):
            start = max(document.text.find(tool, *holder.span), holder.span.start)
            yield Ability("allowed-tools", tool, Span(start, start + len(tool)), _UNBOUNDED.fullmatch(tool) is not None)


def _started(kind: Kind, root: Node | None) -> Iterator[Ability]:
    """Each mapping that names something to run, under its event's or its server's name."""
    for path, _, node in root.walk() if root else ():
        found = (node.get(key) for key in ("command", "bash", "powershell", "url", "prompt"))
        if (what := next(filter(None, found), None)) and not what.pairs:
            arguments = node.get("args")
            words = [each.text for each in (what, *what.items, *(arguments.items if arguments else ()))]
            yield Ability(kind, f"{_first_key(path)}{' '.join(filter(None, words))}", what.span)


def _first_key(path: KeyPath) -> str:
    return next((f"{step}: " for step in path if isinstance(step, str)), "")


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


def spelt_by_tags(text: str) -> str:
    """Unicode's tag characters are an invisible copy of ASCII."""
    return "".join(chr(code) for each in text if 0 <= (code := ord(each) - _TAG_BASE) < 128)
