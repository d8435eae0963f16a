"""Parses a shell command line into its simple commands and their words. Nothing is run."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from skilllint.findings import Span

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_LONGEST_SCRIPT = 4096
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion", "process_substitution")
_BRANCHES = ("if_statement", "test_command", "||")
_LOOPS_AND_CASES = ("for_statement", "while_statement", "case_statement")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")


class Expansion(NamedTuple):
    """Such as `$HOME`, `${x##*/}` or `$(pwd)`."""

    text: str
    span: Span
    is_quoted: bool
    is_within_text: bool  # whether its quotes also hold other text

    @property
    def variable(self) -> str | None:
        """The name, if this is nothing but a variable."""
        match = _VARIABLE.fullmatch(self.text)
        return (match[1] or match[2]) if match else None


class Word(NamedTuple):
    text: str  # without its quotes; expansions stay as they are written
    span: Span
    expansions: tuple[Expansion, ...] = ()


class Command(NamedTuple):
    words: tuple[Word, ...]
    text: str  # as written, without redirections

    @property
    def program(self) -> str:
        return self.words[0].text


class Script(NamedTuple):
    """A script that cannot be parsed has no commands."""

    commands: tuple[Command, ...] = ()
    expansions: tuple[Expansion, ...] = ()
    has_branch: bool = False  # an `if`, a test or an `||`
    has_loop_or_case: bool = False


@cache
def _bash() -> "Language":
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


@lru_cache(maxsize=256)
def parse_shell(text: str) -> Script:
    if len(text) > _LONGEST_SCRIPT:
        return Script()
    from tree_sitter import Parser

    # With one byte for each character, the parser's offsets are offsets into `text`.
    root = Parser(_bash()).parse(re.sub(r"[^\x01-\x7f]", "_", text).encode()).root_node
    if root.has_error:
        return Script()
    nodes = list(_walk(root))
    commands = tuple(_command(text, node) for node in nodes if node.type == "command")
    return Script(
        commands,
        tuple(_expansion(text, node) for node in nodes if node.type in _EXPANSIONS),
        has_branch=any(node.type in _BRANCHES for node in nodes) or any(each.program == "test" for each in commands),
        has_loop_or_case=any(node.type in _LOOPS_AND_CASES for node in nodes),
    )


def _walk(root: "Node") -> Iterator["Node"]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def _command(text: str, node: "Node") -> Command:
    name = node.children_by_field_name("name")[0].children[0]
    words = tuple(_word(text, each) for each in (name, *node.children_by_field_name("argument")))
    return Command(words, text[words[0].span.start : words[-1].span.end])


def _word(text: str, node: "Node") -> Word:
    pieces = []
    expansions = []
    for part in node.children if node.type == "concatenation" else [node]:
        written = text[part.start_byte : part.end_byte]
        if part.type in ("string", "raw_string"):
            pieces.append(written[1:-1])
        elif part.type == "word":
            pieces.append(re.sub(r"\\(.)", r"\1", written))
        else:
            pieces.append(written)
        expansions += [_expansion(text, each) for each in (part, *part.children) if each.type in _EXPANSIONS]
    return Word("".join(pieces), Span(node.start_byte, node.end_byte), tuple(expansions))


def _expansion(text: str, node: "Node") -> Expansion:
    # Inside quotes, the parser includes the spaces before an expansion.
    written = text[node.start_byte : node.end_byte].lstrip()
    string = node.parent if node.parent and node.parent.type == "string" else None
    is_within_text = string is not None and string.end_byte - string.start_byte > len(written) + len('""')
    return Expansion(written, Span(node.end_byte - len(written), node.end_byte), string is not None, is_within_text)
