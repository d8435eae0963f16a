"""The syntax and shape of hooks and servers."""

from collections.abc import Iterator

from skilllint.base.wording import nearest, quote, series
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.yaml_tree import Node
from skilllint.project.declarations import Declaration, members
from skilllint.violations import Violation

_GROUP = '{"hooks": [{"type": "command", "command": "..."}]}'


def _mark(node: Node) -> Span:
    """For a list or an object, only its first character."""
    return node.span if node.kind == "scalar" else Span(node.span.start, node.span.start + 1)


def _file_errors(declaration: Declaration) -> list[Violation]:
    file = declaration.file
    if declaration.inline or not file.is_read:
        return []
    consequence = f"{declaration.profile.title} loads no {declaration.noun} from this file"
    if error := file.json.syntax_error:
        fix = Fix(error.advice, (error.repair,), safe=True) if error.repair else None
        return [Violation(f"{consequence}: {error.message}", error.span, error.advice, fix=fix, level="error")]
    if file.json.root.kind != "object" and declaration.kind != "monitors":
        advice = f'write {{"{declaration.kind}": {{...}}}}'
        return [Violation(f"{consequence}, because it is not an object", _mark(file.json.root), advice, level="error")]
    return []


@rule("warning", "declaration", fixes="safe")
def invalid_hooks(declaration: Declaration) -> Violations:
    """Hooks are not valid JSON, or do not have the shape that the host expects.

    The plugin installs and its skills load, but the hooks never run. Every host needs the outer `"hooks"` key in a
    hooks file. Codex drops the whole file if it has a key other than `hooks` and `description`.

    Bad plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}],}}

    Good plugin:
        hooks/hooks.json:
            {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}}
    """
    if declaration.kind != "hooks":
        return
    if errors := _file_errors(declaration) or list(_outer_key_errors(declaration)):
        yield from errors
    elif declaration.profile.needs_hook_groups:
        yield from _event_errors(declaration)


def _outer_key_errors(declaration: Declaration) -> Iterator[Violation]:
    if declaration.inline:
        return
    root, profile = declaration.file.json.root, declaration.profile
    if not root.get("hooks") and any(item.pairs for _, value in root.pairs for item in value.items):
        message = f'the events are not inside a "hooks" key, so {profile.title} loads no hook from this file'
        yield Violation(message, _mark(root), 'wrap them: {"hooks": {...}}', level="error")
        return
    allowed = profile.hooks_file_keys
    for key, _ in root.pairs:
        if allowed and key.text not in allowed:
            message = f"{profile.title} loads no hook from this file, because of the key {quote(key.text)}"
            advice = f"keep only {series([quote(each) for each in allowed], 'and')}"
            yield Violation(message, key.span, advice, level="error")


def _event_errors(declaration: Declaration) -> Iterator[Violation]:
    content, profile = declaration.content, declaration.profile
    if content.kind != "object":
        if content.items or content.text:
            message = f'"hooks" must be an object with a key for each event, so {profile.title} runs none of these'
            yield Violation(message, _mark(content), f'write {{"SessionStart": [{_GROUP}]}}')
        return
    if not declaration.inline and content is declaration.file.json.root:
        return  # the file declares no hooks
    for event, groups in members(content).items():
        if profile.hook_events and event not in profile.hook_events:
            continue
        ignores = f"{profile.title} ignores this {event} hook"
        if groups.kind != "array":
            yield Violation(f"{ignores}, because it is not in a list", _mark(groups), f"write [{_GROUP}]")
        for group in groups.items:
            handlers = members(group).get("hooks")
            if handlers is None or handlers.kind != "array":
                yield Violation(f'{ignores}, because it has no "hooks" list', _mark(group), f"write {_GROUP}")
                continue
            for handler in handlers.items:
                fields = members(handler)
                required = profile.hook_types.get(fields["type"].text) if "type" in fields else "type"
                if required and required not in fields:
                    advice = f'add "{required}": "{"command" if required == "type" else "..."}"'
                    yield Violation(f'{ignores}, because it has no "{required}"', _mark(handler), advice)


@rule("warning", "declaration", fixes="unsafe")
def unknown_hook_event(declaration: Declaration) -> Violations:
    """A hook is registered for an event that the host does not have.

    The hook never runs, and Claude Code says so only in its log. The events of another host are accepted if the
    plugin has a manifest for that host.

    Bad plugin:
        hooks/hooks.json:
            {"hooks": {"SessionStarted": [{"hooks": [{"type": "command", "command": "date"}]}]}}

    Good plugin:
        hooks/hooks.json:
            {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}
    """
    profile = declaration.profile
    if declaration.kind != "hooks" or not profile.hook_events:
        return
    if not declaration.inline and declaration.content is declaration.file.json.root:
        return
    for key, value in declaration.content.pairs:
        if not value.items or key.text in profile.hook_events or key.text in declaration.other_events:
            continue
        message = f"{profile.title} has no event {quote(key.text)}, so these hooks never run"
        advice, fix = f"use one of its events, such as {series(profile.hook_events[:4])}", None
        if meant := nearest(key.text, profile.hook_events):
            advice = f'write "{meant}"'
            if not declaration.content.get(meant):
                fix = Fix(advice, (Edit(*key.span, f"{key.style}{meant}{key.style}"),))
        yield Violation(message, key.span, advice, fix=fix)


@rule("warning", "declaration", fixes="safe")
def invalid_server(declaration: Declaration) -> Violations:
    """An MCP server, a language server or a monitor is not valid JSON, or has nothing to start.

    The plugin installs, and the server is missing. Copilot CLI drops all servers of a file if one is invalid.

    Bad plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "ledger-mcp",}}}

    Good plugin:
        .mcp.json:
            {"mcpServers": {"ledger": {"command": "ledger-mcp"}}}
    """
    if declaration.kind == "hooks":
        return
    yield from _file_errors(declaration)
    profile = declaration.profile
    for name, node in declaration.handlers:
        # Hosts skip a comment, and a file may list no servers.
        if node.kind != "object" or not node.pairs:
            continue
        lost = "no server of this file" if profile.bad_server_costs_all else f"no {declaration.noun} {quote(name)}"
        starts = f"{profile.title} starts {lost}"
        fields = members(node)
        if fields.keys().isdisjoint(("command", "url", "httpUrl")):
            advice = 'add "command": "PROGRAM"' + (', or a "url"' if declaration.kind == "mcpServers" else "")
            yield Violation(f'{starts}, because {quote(name)} has no "command"', _mark(node), advice)
        elif "command" in fields and fields["command"].kind != "scalar":
            advice = 'write "command": "PROGRAM", "args": ["ARGUMENT"]'
            yield Violation(f'{starts}, because "command" is not a string', _mark(fields["command"]), advice)
        elif "args" in fields and fields["args"].kind != "array":
            yield Violation(f'{starts}, because "args" is not a list', _mark(fields["args"]), 'write "args": ["..."]')
