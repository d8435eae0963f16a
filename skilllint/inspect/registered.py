"""Lists the hooks, servers and monitors in a file.

Unlike the rules, this reads every spelling that any host could accept, including both values of a repeated key.
"""

import re
from collections.abc import Iterable, Iterator

from skilllint.base.limits import KIB
from skilllint.inspect.ability import Ability, Kind
from skilllint.parse.yaml_tree import Node

KIND_OF_KEY: dict[str, Kind] = {
    "hooks": "hook",
    "statusLine": "hook",
    "subagentStatusLine": "hook",
    "mcpServers": "server",
    "mcp_servers": "server",
    "lspServers": "server",
    "monitors": "monitor",
}
LONGEST_TEXT = 64 * KIB
_LONGEST_LABEL = 100
_PROGRAM_KEYS = ("command", "bash", "powershell", "url", "httpUrl", "tool")
_SETTING_KEYS = ("env", "headers", "cwd")
_BUNDLE = re.compile(r"https?://.*|.*\.(?:mcpb|dxt)")


def pairs_of(node: Node) -> Iterator[tuple[str, Node]]:
    """With repeated keys, and with the keys that YAML's `<<` merges in."""
    for key, value in node.pairs:
        if key.text == "<<":
            for merged in value.items or [value]:
                yield from pairs_of(merged)
    yield from ((key.text, value) for key, value in node.pairs if key.text != "<<")


def values_of(node: Node, key: str) -> list[Node]:
    return [value for name, value in pairs_of(node) if name == key]


def declared_in(holder: Node) -> Iterator[Ability]:
    """`holder` is frontmatter, a manifest, a marketplace entry or a settings file."""
    for key, value in pairs_of(holder):
        if key == "experimental":
            yield from declared_in(value)
        elif kind := KIND_OF_KEY.get(key):
            yield from registered(kind, value, key if key.endswith("Line") else "")
            for item in (value.items or [value]) if kind == "server" else ():
                if _BUNDLE.fullmatch(item.text):
                    yield Ability(kind, f"bundle: {item.text}", item.span)


def registered(kind: Kind, node: Node, label: str = "") -> Iterator[Ability]:
    """Each mapping at or below `node` that starts something, under its event's or its server's name."""
    pairs = list(pairs_of(node))
    yield from _handler(kind, pairs, label)
    for item in node.items:
        yield from registered(kind, item, label)
    for key, value in pairs:
        if not (label and key in _SETTING_KEYS):
            yield from registered(kind, value, label or ("" if key in KIND_OF_KEY else key))


def _handler(kind: Kind, pairs: list[tuple[str, Node]], label: str) -> Iterator[Ability]:
    fields = dict(pairs)
    if not label and "name" in fields:
        label = fields["name"].text
    prefix = f"{label[:_LONGEST_LABEL]}: " if label else ""
    for key, value in pairs:
        if value.pairs:
            continue
        if key in _PROGRAM_KEYS:
            # Hosts use the last value of a repeated key.
            details = _details(fields) if fields[key] is value else ()
            yield Ability(
                kind, prefix + _joined((value.text, *(each.text for each in value.items)), details), value.span
            )
        elif key == "headersHelper":
            yield Ability(kind, f"{prefix}headersHelper: {value.text}", value.span)
        elif key == "prompt" and kind == "hook":
            yield Ability("prompt-hook", prefix + value.text, value.span)


def _details(fields: dict[str, Node]) -> Iterator[str]:
    if "args" in fields:
        yield from (each.text for each in (fields["args"], *fields["args"].items))
    for key in _SETTING_KEYS:
        if setting := fields.get(key):
            yield from (f"[{key} {name}={value.text}]" for name, value in pairs_of(setting))
            if setting.text:
                yield f"[{key} {setting.text}]"


def _joined(*groups: Iterable[str]) -> str:
    """Stops after the limit, because YAML aliases can repeat a long value thousands of times."""
    words, length = [], 0
    for word in (word for group in groups for word in group if word):
        words.append(word)
        length += len(word) + 1
        if length > LONGEST_TEXT + 1:
            break
    return " ".join(words)
