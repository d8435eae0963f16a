"""Parses JSON into its value or its syntax error, with a span for each part."""

import json
import re
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from skilllint.base.limits import KIB, MAX_YAML_DEPTH
from skilllint.findings import Edit, KeyPath, Span
from skilllint.parse.lines import first_offset
from skilllint.parse.yaml_tree import FLOW, Node

_STRING = r'"(?>[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]++")
_NEXT_VALUE = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()
_ESCAPE = re.compile(r"\\(?:u(?i:d[89ab]..)\\u(?i:d[c-f]..)|(?P<lone_surrogate>u(?i:d[89a-f][0-9a-f]{2}))|.)")
_EXPLANATIONS = (
    (r"/[/*]|#", "JSON allows no comments", "remove the comment"),
    (r"<{7}|={7}|>{7}", "a merge conflict was left here", "resolve it"),
    (r"['\u2018-\u201e]", "JSON takes only straight double quotes", 'write "'),
    (r"[^\S \t\r\n]", "this is a no-break or wide space, which JSON does not allow", "use a plain space"),
    (r"\Z", "the file ends before its last bracket is closed", "close it"),
)
_REWORDED_ERRORS = {
    "Expecting property name": ("a key in double quotes is expected here", "quote the key"),
    "Expecting ':'": ("a colon is expected after the key", "add it"),
    "Expecting ','": ("a comma or the closing bracket is expected here", "check the brackets and quotes above"),
    "Invalid \\": ("this is not a valid JSON escape", "double the backslash; in a path, write /"),
    "Invalid control": ("the text is not closed before its line ends", "close the quote, or write \\n"),
    "Unterminated": ("this quote is never closed", "close it"),
    "Extra data": ("more text follows the closing bracket", "remove it"),
}
_LONGEST_KEPT = 256 * KIB


class JsonSyntaxError(NamedTuple):
    message: str
    span: Span
    advice: str
    repair: Edit | None = None


class JsonText:
    def __init__(self, text: str) -> None:
        self._text = text = _without_lone_surrogates(text)
        self._known_children: dict[int, dict[str | int, Span]] = {}
        self.value: Any = None
        self.syntax_error: JsonSyntaxError | None = None
        start = first_offset(text)
        try:
            self.value = json.loads(text[start:], parse_constant=lambda word: _reject_constant(word, text[start:]))
            if _is_too_deep(self.value):
                raise RecursionError
        except json.JSONDecodeError as error:
            self.syntax_error = _explain_error(text, start + error.pos, error.msg)
        except (RecursionError, ValueError):
            self.value = None
            message = "the file is nested too deeply, or a number is too long"
            self.syntax_error = JsonSyntaxError(message, Span(start, start), "simplify it")

    def get(self, *path: str | int) -> Any:
        value = self.value
        for step in path:
            if isinstance(value, list) and isinstance(step, int) and step < len(value):
                value = value[step]
            else:
                value = value.get(step) if isinstance(value, dict) else None
        return value

    def span(self, path: KeyPath) -> Span:
        """For a list or an object, this is only the opening bracket."""
        node = self.root.at(path) or self.root
        return node.span if node.kind == "scalar" else Span(node.span.start, node.span.start + 1)

    @cached_property
    def root(self) -> Node:
        """The tree with spans, built on first use. It is empty if the text is invalid."""
        return Node("array", Span(0, 0)) if self.syntax_error else self._tree(first_offset(self._text), len(self._text))

    def node_at(self, path: KeyPath) -> Node:
        """The same as `root.at(path)` for a path that exists, but builds only that part of a large file's tree."""
        span = Span(len(self._text) - len(self._text.lstrip("\ufeff \t\r\n")), len(self._text))
        for step in path:
            span = self._children(span.start)[step]
        return self._tree(*span)

    def _children(self, start: int) -> dict[str | int, Span]:
        """The values in the object or list that opens at `start`. The C parser skips over each."""
        if start in self._known_children:
            return self._known_children[start]
        text, children = self._text, self._known_children.setdefault(start, {})
        position = start + 1
        while (match := _NEXT_VALUE.search(text, position)) and match[0] not in "]}":
            key: str | int = len(children)
            position = match.start()
            if text[start] == "{":
                key, end = _DECODER.raw_decode(text, position)
                position = next(_NEXT_VALUE.finditer(text, end)).start()
            _, end = _DECODER.raw_decode(text, position)
            children[key] = Span(position, end)
            position = end
        return children

    def _tree(self, start: int, end: int) -> Node:
        top = Node("array", Span(0, 0))
        opened: list[tuple[Node, list[Node]]] = [(top, top.items)]  # each unclosed collection, with its children
        for match in _TOKEN.finditer(self._text, start, end):
            token, span = match[0], Span(*match.span())
            _, siblings = opened[-1]
            if token in "]}":
                node, parts = opened.pop()
                node.span = Span(node.span.start, span.end)
                node.items = parts if node.kind == "array" else []
                node.pairs = list(zip(parts[::2], parts[1::2], strict=True)) if node.kind == "object" else []
            elif token in "[{":
                node = Node("array" if token == "[" else "object", span, style=FLOW)
                siblings.append(node)
                opened.append((node, []))
            elif token.startswith('"'):
                text = json.loads(token) if "\\" in token else token[1:-1]
                siblings.append(Node("scalar", span, text, style='"'))
            else:
                siblings.append(Node("scalar", span, token))
        return top.items[0] if top.items else top


_parse_recent = lru_cache(maxsize=32)(JsonText)


def parse_json(text: str) -> JsonText:
    """An editor reads the same manifests after every keystroke, so the latest are kept. Do not modify the result."""
    return _parse_recent(text) if len(text) <= _LONGEST_KEPT else JsonText(text)


def _without_lone_surrogates(text: str) -> str:
    """No file name or output can encode a lone surrogate. Its replacement has the same length, so spans stay valid."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _ESCAPE.sub(lambda match: r"\ufffd" if match["lone_surrogate"] else match[0], text)


def _reject_constant(word: str, text: str) -> None:
    raise json.JSONDecodeError("Expecting value", text, text.find(word))


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_YAML_DEPTH):
        collections = (
            each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)
        )
        if not (level := [part for collection in collections for part in collection]):
            return False
    return True


def _explain_error(text: str, at: int, parser_message: str) -> JsonSyntaxError:
    before, here = len(text[:at].rstrip()), Span(at, min(at + 1, len(text)))
    if not text[first_offset(text) :].strip():
        return JsonSyntaxError("the file is empty", here, "write a JSON object, or remove the file")
    comma = at if text.startswith(",", at) else before - 1
    if re.compile(r",\s*+[\]}]").match(text, comma):
        return JsonSyntaxError(
            "no comma may follow the last item", Span(comma, comma + 1), "remove the comma", Edit(comma, comma + 1, "")
        )
    if parser_message.startswith("Expecting ','") and text.startswith(('"', "{", "["), at) and "\n" in text[before:at]:
        return JsonSyntaxError(
            "a comma is missing after this", Span(before - 1, before), "add the comma", Edit(before, before, ",")
        )
    is_inside_string = parser_message.startswith("Invalid")
    if not is_inside_string:
        for pattern, message, advice in _EXPLANATIONS:
            if re.compile(pattern).match(text, at):
                return JsonSyntaxError(message, here, advice)
    known = (words for start, words in _REWORDED_ERRORS.items() if parser_message.startswith(start))
    message, advice = next(known, ("a value is expected here", "write text in double quotes"))
    return JsonSyntaxError(message, here, advice)
