"""A YAML document as a tree with spans, built from libyaml's events with limits on size and depth."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from skilllint.base.limits import MAX_YAML_DEPTH, MAX_YAML_NODES
from skilllint.findings import KeyPath, Span
from skilllint.parse.scalars import TYPE_OF_TAG, Dialect, number, plain_type

QUOTES = ("'", '"')
BLOCK_STYLES = ("|", ">")
FLOW = "flow"
REPAIRED = "repaired"


class Node:
    """A scalar, an array or an object. An alias is a copy of its anchor's node, at its own span."""

    __slots__ = ("anchor", "is_alias", "items", "kind", "pairs", "span", "style", "tag", "text")

    def __init__(self, kind: str, span: Span, text: str = "", style: str = "") -> None:
        self.kind = kind
        self.span = span
        self.text = text
        self.style = style  # empty for plain and block collections
        self.tag: str | None = None
        self.anchor: str | None = None
        self.is_alias = False
        self.items: list[Node] = []
        self.pairs: list[tuple[Node, Node]] = []

    @property
    def is_plain(self) -> bool:
        """Whether this is a scalar written here without quotes, tag or anchor."""
        return self.kind == "scalar" and not (self.style or self.tag or self.anchor or self.is_alias)

    def type(self, dialect: Dialect = "yaml-1.2") -> str:
        if self.kind != "scalar":
            return self.kind
        if self.tag and dialect != "text":
            return TYPE_OF_TAG.get(self.tag, "string")
        return "string" if self.style else plain_type(self.text, dialect)

    def pair(self, key: str) -> "tuple[Node, Node] | None":
        return next((pair for pair in self.pairs if pair[0].text == key), None)

    def get(self, key: str) -> "Node | None":
        pair = self.pair(key)
        return pair[1] if pair else None

    def at(self, path: KeyPath) -> "Node | None":
        """If a key is repeated, the last one wins, as in `as_json`."""
        node: Node | None = self
        for step in path:
            if node and isinstance(step, int):
                node = node.items[step] if step < len(node.items) else None
            elif node:
                node = next((value for key, value in reversed(node.pairs) if key.text == step), None)
        return node

    def walk(self, path: KeyPath = (), key: "Node | None" = None) -> "Iterator[Visit]":
        """This node and all values below it, in the order of the text. Aliases are not entered."""
        yield Visit(path, key, self)
        if not self.is_alias:
            for index, item in enumerate(self.items):
                yield from item.walk((*path, index))
            for name, value in self.pairs:
                yield from value.walk((*path, name.text), name)

    def as_json(self) -> Any:
        """The value as a YAML 1.2 host reads it. A number that JSON cannot represent stays a string."""
        match self.type():
            case "object":
                return {key.text: value.as_json() for key, value in self.pairs}
            case "array":
                return [item.as_json() for item in self.items]
            case "null":
                return None
            case "boolean":
                return self.text.lower() == "true"
            case "number" if (value := number(self.text)) is not None:
                return value
        return self.text


class Visit(NamedTuple):
    path: KeyPath
    key: Node | None
    node: Node


class Failure(NamedTuple):
    message: str
    offset: int
    is_limit: bool = False


class Parsed(NamedTuple):
    """After a failure, `root` contains what was parsed before it."""

    root: Node | None
    failure: Failure | None


class _Stop(Exception):
    """Ends parsing. Its arguments are those of `Failure`."""


class _Anchor(NamedTuple):
    node: Node
    size: int  # in nodes, with aliases expanded
    height: int


def parse_yaml(text: str, offset: int = 0) -> Parsed:
    """Read one document. Spans count from `offset`."""
    builder = _Builder(offset)
    try:
        builder.read(yaml.CBaseLoader(text))
    except _Stop as stop:
        return Parsed(builder.root, Failure(*stop.args))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        return Parsed(builder.root, Failure(error.problem or "invalid YAML", offset + (mark.index if mark else 0)))
    except (yaml.YAMLError, UnicodeError):
        return Parsed(builder.root, Failure("found a character that YAML does not allow", offset))
    return Parsed(builder.root, None)


class _Builder:
    def __init__(self, offset: int) -> None:
        self.root: Node | None = None
        self._offset = offset
        self._open: list[tuple[Node, int]] = []  # each unclosed collection, with the node count before it
        self._keys: dict[int, Node] = {}  # by depth: a key whose value comes next
        self._anchors: dict[str, _Anchor] = {}
        self._count = 0
        self._deepest: list[int] = [0]  # the greatest depth reached inside each unclosed collection

    def read(self, loader: Any) -> None:
        while event := loader.get_event():
            span = Span(self._offset + event.start_mark.index, self._offset + event.end_mark.index)
            if isinstance(event, yaml.ScalarEvent):
                node = self._add(Node("scalar", span, event.value, event.style or ""), event)
                if event.anchor:
                    self._anchors[event.anchor] = _Anchor(node, size=1, height=0)
            elif isinstance(event, yaml.CollectionStartEvent):
                kind = "object" if isinstance(event, yaml.MappingStartEvent) else "array"
                before = self._count
                self._open.append((self._add(Node(kind, span, style=FLOW if event.flow_style else ""), event), before))
                self._deepest.append(0)
                self._check_depth(0, span)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._close(span)
            elif isinstance(event, yaml.AliasEvent):
                self._alias(event.anchor or "", span)
            elif isinstance(event, yaml.DocumentStartEvent) and self.root:
                raise _Stop("a second YAML document starts here", span.start)

    def _add(self, node: Node, event: Any = None, size: int = 1) -> Node:
        if event:
            node.tag, node.anchor = event.tag, event.anchor
        self._count += size
        if self._count > MAX_YAML_NODES:
            raise _Stop(f"expands to more than {MAX_YAML_NODES:,} values", node.span.start, True)
        if not self._open:
            self.root = node
        elif (parent := self._open[-1][0]).kind == "array":
            parent.items.append(node)
        elif key := self._keys.pop(len(self._open), None):
            parent.pairs.append((key, node))
        else:
            self._keys[len(self._open)] = node
        return node

    def _check_depth(self, extra_levels: int, span: Span) -> None:
        depth = len(self._open) + extra_levels
        if depth > MAX_YAML_DEPTH:
            raise _Stop(f"is nested more than {MAX_YAML_DEPTH} levels deep", span.start, True)
        self._deepest[-1] = max(self._deepest[-1], depth)

    def _close(self, span: Span) -> None:
        node, before = self._open.pop()
        deepest = self._deepest.pop()
        self._deepest[-1] = max(self._deepest[-1], deepest)
        # A block collection's end mark is at the next token, past comments and blank lines.
        last = node.pairs[-1][1] if node.pairs else node.items[-1] if node.items else None
        node.span = Span(node.span.start, last.span.end if last and not node.style else span.end)
        if node.anchor:
            self._anchors[node.anchor] = _Anchor(node, size=self._count - before, height=deepest - len(self._open))

    def _alias(self, anchor: str, span: Span) -> None:
        if anchor not in self._anchors:
            raise _Stop(f"no earlier value has the anchor &{anchor}", span.start)
        original, size, height = self._anchors[anchor]
        self._check_depth(height, span)
        node = Node(original.kind, span, original.text, original.style)
        node.tag = original.tag
        node.items = original.items
        node.pairs = original.pairs
        node.is_alias = True
        self._add(node, size=size)
