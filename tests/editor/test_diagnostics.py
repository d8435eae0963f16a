"""Diagnostics from the installed server, over real stdio."""

import shutil

import pytest
from lsprotocol import types

from tests.editor.client import until
from tests.support import MAIN, linux_only, skill
from tools import cases

OTHER = "skills/other/SKILL.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_ranges_are_exact_in_open_and_closed_files(editor, encoding):
    body = "日本語 🙂\u2028 [a](gone.md) [b](gone.md)\n"
    await editor.start(
        {MAIN: skill(), OTHER: "\ufeff" + skill("other", "🙂 é: x").replace("\n", "\r\n")}, encoding=encoding
    )
    editor.open(MAIN, skill(body=body).replace("\n", "\r\n"))
    await editor.shows({MAIN: ["missing-reference"], OTHER: ["byte-order-mark", "yaml-syntax"]})
    [link], [_, colon] = editor.diagnostics()[MAIN], editor.diagnostics()[OTHER]
    assert (editor.marked(MAIN, link.range), editor.marked(OTHER, colon.range)) == ("gone.md", ": ")
    assert link.source == "skilllint" and editor.marked(MAIN, link.related_information[0].location.range) == "gone.md"


async def test_unsaved_text_counts_for_other_files_until_it_is_closed(editor):
    policy = "skills/refunds/policy.md"
    await editor.start({MAIN: skill(body="[a](policy.md#limits)"), policy: "# Limits"})
    editor.open(policy)
    editor.change(policy, "# Other")
    await editor.shows({MAIN: ["missing-anchor"]})
    editor.close(policy)
    await editor.shows({})


async def test_what_an_editor_hides_is_still_reported(editor):
    await editor.start({MAIN: "\ufeff" + skill(), OTHER: skill("other", body="café").encode("latin-1")})
    editor.open(OTHER, skill("other", body="café"))
    editor.open(MAIN)
    editor.change(MAIN, skill("returns"))
    await editor.shows({MAIN: ["byte-order-mark", "name-mismatch"], OTHER: ["invalid-encoding"]})


async def test_changes_on_disk_refresh_and_clear(editor):
    seal = "skills/refunds/seal.png"
    await editor.start({MAIN: skill(body="![a](seal.png)"), seal: b"\0", OTHER: skill()})
    await editor.shows({OTHER: ["name-mismatch"], MAIN: ["duplicate-name"]})
    shutil.rmtree(editor.folder / "skills/other")
    editor.tell_of("skills/other")
    await editor.shows({})
    editor.folder.write({"skilllint.toml": 'targets = ["0mcp"]'})
    editor.tell_of("skilllint.toml")
    await editor.shows({seal: ["unsupported-file-type"]})
    (editor.folder / seal).unlink()
    editor.tell_of(seal)
    await editor.shows({MAIN: ["missing-reference"]})


async def test_a_client_that_cannot_watch_is_refreshed_on_open_and_save(editor):
    await editor.start({MAIN: skill()}, watches=False)
    editor.folder.write({OTHER: ""})
    editor.open(MAIN)
    await editor.shows({OTHER: ["missing-frontmatter"]})
    editor.folder.write({OTHER: skill("other")})
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document(MAIN)))
    await editor.shows({})


async def test_each_root_has_its_own_config_and_a_bad_one_gives_one_message(editor):
    files = {f"{root}/{MAIN}": skill(more="owner: me\n") for root in "ab"}
    await editor.start(
        {**files, "a/skilllint.toml": 'known-keys = ["owner"]', "b/skilllint.toml": "x = 1"}, folders="ab"
    )
    await editor.shows({f"b/{MAIN}": ["unknown-key"]})
    editor.tell_of("b/skilllint.toml")
    await until(lambda: len(editor.client.log_messages) == 2)
    assert ['unknown key "x"' in each.message for each in editor.client.messages] == [True]
    event = types.WorkspaceFoldersChangeEvent([], [types.WorkspaceFolder(editor.uri("b"), "b")])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    await editor.shows({})


async def test_a_single_file_without_a_workspace_and_the_editors_targets(editor):
    await editor.start({MAIN: skill(), "skills/refunds/a.py": "pass\n"}, folders=(), options={"targets": ["0mcp"]})
    editor.open(MAIN, skill("returns"))
    await editor.shows({MAIN: ["name-mismatch"], "skills/refunds/a.py": ["unsupported-file-type"]})
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"skilllint": {"targets": []}}))
    await editor.shows({MAIN: ["name-mismatch"]})
    editor.close(MAIN)
    await editor.shows({})


@linux_only
async def test_the_server_and_check_agree_on_a_whole_repository(editor):
    for case in cases.load("reports"):
        cases.write_case(case, editor.folder / case["id"])
    editor.folder.write({"skilllint.toml": 'baseline = "known.json"\nexclude = ["hash-*"]\ntargets = ["claude-code"]'})
    editor.folder.run("check", "--select", "yaml-syntax", "--write-baseline", "known.json")
    findings = editor.folder.json("check", "--verbose")["findings"]
    severities = {"error": 1, "warning": 2, "info": 3}
    expected = [
        (f["path"], f["rule"], severities[f["severity"]], f["message"], f["start"] or {"line": 1, "column": 1})
        for f in findings
    ]
    await editor.start(encoding="utf-32")
    for path in sorted(editor.folder.path.glob("*/skills/*/SKILL.md"))[::2]:
        if path.is_file() and not path.is_symlink():
            editor.open(editor.path(path.as_uri()), path.read_bytes().decode("utf-8-sig", "replace"))
    await editor.command("listSkills")
    shown = [
        (
            path,
            d.code,
            d.severity,
            d.message.partition("\n")[0],
            {"line": d.range.start.line + 1, "column": d.range.start.character + 1},
        )
        for path, found in sorted(editor.diagnostics().items())
        for d in found
    ]
    assert len(expected) > 30 and shown == expected


async def test_a_skill_can_be_typed_character_by_character(editor, capfd):
    more = "allowed-tools: [Read]\nmetadata:\n  a: 'b'\n"
    text = skill(description='"返金 🙂: yes"', more=more, body="# T\n[a](a.md#top) `a.md`\n```\nx\n```\n").replace(
        "\n", "\r\n"
    )
    await editor.start({MAIN: "", "skills/refunds/a.md": "# Top"})
    editor.open(MAIN)
    client, document = editor.client, editor.document(MAIN)
    for length in range(1, len(text) + 1):
        editor.change(MAIN, text[:length])
        at = editor.after(MAIN, text[:length])
        await client.text_document_completion_async(types.CompletionParams(**at))
        await client.text_document_hover_async(types.HoverParams(**at))
        await client.text_document_definition_async(types.DefinitionParams(**at))
        await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
        await client.text_document_document_link_async(types.DocumentLinkParams(document))
        await editor.actions(MAIN, text[:length])
        assert "internal-error" not in [each.code for each in editor.diagnostics().get(MAIN, ())]
    await editor.shows({})
    assert "ERROR" not in capfd.readouterr().err


@linux_only
async def test_unsaved_text_counts_when_the_file_was_opened_through_a_link(editor):
    editor.folder.write({"real.md": skill(), "skills/refunds/a.md": ""})
    (editor.folder / MAIN).symlink_to("../../real.md")
    await editor.start()
    editor.open(MAIN, skill("returns"))
    await editor.shows({MAIN: ["symlink", "name-mismatch"]})


async def test_the_disk_is_followed_after_a_save_without_an_open_and_a_uri_with_a_nul(editor):
    await editor.start({MAIN: skill()})
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document(MAIN)))
    odd = types.TextDocumentItem(editor.uri("skills/refunds") + "/a%00.md", "markdown", 0, "")
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(odd))
    editor.folder.write({MAIN: skill("returns")})
    editor.tell_of(MAIN)
    await editor.shows({MAIN: ["name-mismatch"]})


async def test_typing_keeps_what_the_whole_repository_decided(editor):
    names = ("refunds", "other", "third")
    await editor.start({f"skills/{name}/SKILL.md": skill(name, more="owner: me\n") for name in names})
    await editor.shows({OTHER: ["unknown-key"]})
    editor.open(MAIN)
    editor.change(MAIN, skill(more="owner: me\n", body="[a](gone.md)"))
    await until(lambda: MAIN in editor.diagnostics())
    assert [each.code for each in editor.diagnostics()[MAIN]] == ["missing-reference"]
    editor.change(MAIN, skill("third", "Another text."))
    await until(lambda: "duplicate-name" in [each.code for found in editor.diagnostics().values() for each in found])
