"""A plugin's hooks, commands and agents in the editor."""

from lsprotocol import types

from tests.support import MAIN, skill

HOOKS, COMMAND = "hooks/hooks.json", "commands/close.md"
HOOKS_TEXT = (
    '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hooks/log.sh"}]}]}}'
)
FILES = {
    ".claude-plugin/plugin.json": '{"name": "desk"}',
    MAIN: skill(),
    HOOKS: HOOKS_TEXT,
    "hooks/log.sh": "date\n",
    COMMAND: "Run `/desk:refunds`.\n",
}


async def _labels(editor, path, words):
    items = await editor.client.text_document_completion_async(types.CompletionParams(**editor.after(path, words)))
    return [item.label for item in items]


async def _definition(editor, path, words):
    return (await editor.client.text_document_definition_async(types.DefinitionParams(**editor.after(path, words)))).uri


async def test_hooks_get_diagnostics_fixes_completion_and_definitions(editor):
    await editor.start(FILES)
    editor.open(HOOKS)
    await editor.shows({HOOKS: ["unquoted-plugin-root"]})
    assert await _definition(editor, HOOKS, "hooks/lo") == editor.uri("hooks/log.sh")
    assert await _labels(editor, HOOKS, "}/hooks/") == ["hooks.json", "log.sh"]
    editor.apply((await editor.actions(HOOKS, "sh $"))["Quote the path"].edit)
    await editor.shows({})
    editor.change(HOOKS, '{"hooks": {"Stop": [{"ho": 1}], "Sess')
    assert "SessionStart" in await _labels(editor, HOOKS, '"Sess')
    assert await _labels(editor, HOOKS, '[{"ho') == []


async def test_commands_get_diagnostics_completion_and_definitions(editor):
    await editor.start(FILES | {HOOKS: "{}"})
    editor.open(COMMAND)
    assert await _definition(editor, COMMAND, "desk:ref") == editor.uri(MAIN)
    editor.change(COMMAND, "Run `/desk:refund`.\n")
    await editor.shows({COMMAND: ["unknown-plugin-name"]})
    assert await _labels(editor, COMMAND, "desk:") == ["close", "refunds"]
