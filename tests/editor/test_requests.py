"""Every request and command, through the installed server."""

import asyncio
import hashlib

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.preview.servers import Preview, eventually
from tests.support import HOSTS, MAIN, skill

NOTES, OTHER = "skills/refunds/my notes.md", "skills/other/SKILL.md"
BODY = "# 返金\n\n🙂 [a](my%20notes.md#limits) and `scripts/run.py`\n"
FILES = {
    path: text.replace("\n", "\r\n")
    for path, text in {
        MAIN: skill(body=BODY),
        NOTES: "# Notes\n\n## Limits\n",
        "skills/refunds/scripts/run.py": "pass\n",
        OTHER: skill("other", body="🙂 [b](../refunds/my%20notes.md)\n"),
    }.items()
}


async def test_completion_hover_and_navigation(editor):
    await editor.start(FILES)
    editor.open(MAIN)
    client, document = editor.client, editor.document(MAIN)
    [item] = await client.text_document_completion_async(types.CompletionParams(**editor.after(MAIN, "`scr")))
    assert (item.label, editor.marked(MAIN, item.text_edit.range)) == ("scripts/run.py", "scr")
    hover = await client.text_document_hover_async(types.HoverParams(**editor.after(MAIN, "(my")))
    assert "## Limits" in hover.contents.value and editor.marked(MAIN, hover.range) == "my%20notes.md"
    place = await client.text_document_definition_async(types.DefinitionParams(**editor.after(MAIN, "#lim")))
    assert (editor.path(place.uri), place.range.start.line) == (NOTES, 2)
    links = await client.text_document_document_link_async(types.DocumentLinkParams(document))
    assert [each.target for each in links] == [editor.uri(NOTES) + "#L3", editor.uri("skills/refunds/scripts/run.py")]
    request = types.ReferenceParams(types.ReferenceContext(False), **editor.after(NOTES, "# No"))
    assert [editor.path(each.uri) for each in await client.text_document_references_async(request)] == [OTHER, MAIN]
    outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [each.name for each in outline] == ["name", "description", "返金"]
    assert [each.name for each in await client.workspace_symbol_async(types.WorkspaceSymbolParams("rfd"))] == [
        "refunds"
    ]
    [lens] = await client.text_document_code_lens_async(types.CodeLensParams(document))
    assert lens.command.title.startswith(f"Loads on {HOSTS - 1} of {HOSTS} hosts · about 8 tokens")
    await editor.command("showHosts", *lens.command.arguments)
    assert "refused by 0mcp" in client.messages[-1].message


async def test_code_actions(editor):
    await editor.start(
        {MAIN: "\ufeff" + skill("returns", "🙂 Do: it", body="[a](docs/new.md)\n").replace("\n", "\r\n")}
    )
    editor.open(MAIN)
    assert "Remove the byte order mark" in await editor.actions(MAIN, "-")
    await editor.command("removeByteOrderMark", editor.uri(MAIN))
    assert editor.folder.read().startswith("---")
    [fix_all] = (await editor.actions(MAIN, "-", ["source.fixAll"])).values()
    assert fix_all.edit.document_changes[0].edits[0].new_text == 'description: "🙂 Do: it"\r\n'
    editor.apply((await editor.actions(MAIN, "Do:"))["Quote the value"].edit)
    editor.apply((await editor.actions(MAIN, "docs/"))['Create "docs/new.md"'].edit)
    editor.tell_of("skills/refunds/docs")
    await editor.shows({MAIN: ["name-mismatch"]})
    offered = await editor.actions(MAIN, "name: re")
    assert list(offered) == [
        "Set the name from the folder",
        'Rename the folder to "returns"',
        "Suppress name-mismatch here",
    ]
    editor.apply(offered["Suppress name-mismatch here"].edit)
    await editor.shows({})
    editor.change(MAIN, skill(description="Do: it"))
    assert await editor.command("fixAll", editor.uri(MAIN)) is True
    assert editor.text(MAIN) == skill(description='"Do: it"')


async def test_fix_all_fixes_a_byte_order_mark_too(editor):
    await editor.start({MAIN: "\ufeff" + skill(description="Do: it")})
    editor.open(MAIN)
    assert await editor.command("fixAll", editor.uri(MAIN)) is True
    assert editor.folder.read() == skill(description='"Do: it"')


async def test_offering_to_rename_the_folder_changes_nothing_until_it_is_chosen(editor):
    await editor.start({**FILES, MAIN: skill("returns")})
    action = (await editor.actions(MAIN, "name: re"))['Rename the folder to "returns"']
    move = types.FileRename(editor.uri("skills/refunds"), editor.uri("skills/returns"))
    edit = await editor.client.workspace_will_rename_files_async(types.RenameFilesParams([move]))
    assert OTHER in [editor.path(step.text_document.uri) for step in edit.document_changes]
    await editor.choose(action)
    assert "../returns/" in editor.text(OTHER) and editor.text("skills/returns/SKILL.md") == skill("returns")


async def test_a_section_is_moved_out_and_a_convention_is_made_known(editor):
    names = ("refunds", "second", "third")
    files = {
        f"skills/{name}/SKILL.md": skill(name, more="owner: me\n", body="## Rules\n\nBe kind.\n") for name in names
    }
    await editor.start(files)
    assert await editor.actions(MAIN, "## Ru") == {}
    await editor.choose((await editor.actions(MAIN, "## Ru", ["refactor"]))['Move "Rules" to references/'])
    assert editor.text("skills/refunds/references/rules.md") == "## Rules\n\nBe kind.\n"
    assert "(references/rules.md)" in editor.text(MAIN)
    editor.apply((await editor.actions(MAIN, "own"))["Add it to known-keys"].edit)
    assert editor.text("skilllint.toml") == 'known-keys = ["owner"]\n'


async def test_manifests_get_diagnostics_fixes_completion_and_links(editor):
    manifest, text = ".claude-plugin/plugin.json", '{"name": "desk", "skills": ["./skills/refunds"]}'
    await editor.start({MAIN: skill(), manifest: text})
    editor.open(manifest)
    [link] = await editor.client.text_document_document_link_async(types.DocumentLinkParams(editor.document(manifest)))
    assert (editor.marked(manifest, link.range), link.target) == ("./skills/refunds", editor.uri(MAIN))
    editor.change(manifest, text.replace("refunds", "r"))
    await editor.shows({manifest: ["bad-manifest-path"]})
    [item] = await editor.client.text_document_completion_async(types.CompletionParams(**editor.after(manifest, "s/r")))
    assert editor.edited(manifest, [item.text_edit]) == text
    editor.change(manifest, text.replace("]", "],"))
    await editor.shows({manifest: ["invalid-json"]})
    editor.apply((await editor.actions(manifest, "],"))["Remove the comma"].edit)
    await editor.shows({})
    await editor.command("newSkill", editor.uri("."), "returns")
    assert '"./skills/returns"' in editor.folder.read(manifest)
    [root] = await editor.command("listSkills")
    assert root["catalogs"][0]["skills"][0]["plugin"] == "." and root["reach"][0]["through"] == manifest


async def test_renaming_the_name_moves_the_folder_and_the_references(editor):
    await editor.start(FILES)
    at = editor.after(MAIN, "name: re")
    assert (
        editor.marked(MAIN, await editor.client.text_document_prepare_rename_async(types.PrepareRenameParams(**at)))
        == "refunds"
    )
    with pytest.raises(JsonRpcException, match="exists already"):
        await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="other"))
    editor.apply(await editor.client.text_document_rename_async(types.RenameParams(**at, new_name="returns")))
    assert editor.text("skills/returns/SKILL.md") == FILES[MAIN].replace("name: refunds", "name: returns")
    assert editor.text(OTHER) == FILES[OTHER].replace("refunds/", "returns/")


async def test_moving_a_file_updates_what_refers_to_it(editor):
    await editor.start(FILES)
    move = types.FileRename(editor.uri(NOTES), editor.uri("skills/refunds/docs/café notes.md"))
    editor.apply(await editor.client.workspace_will_rename_files_async(types.RenameFilesParams([move])))
    assert "(docs/caf%C3%A9%20notes.md#limits)" in editor.text(MAIN)
    assert "(../refunds/docs/caf%C3%A9%20notes.md)" in editor.text(OTHER)


async def test_an_imported_skill_joins_the_manifest_that_lists_its_siblings(editor):
    manifest = "work/.codex-plugin/plugin.json"
    files = {"outside/good/SKILL.md": skill("good"), f"work/{MAIN}": skill()}
    await editor.start(files | {manifest: '{"name": "p", "skills": ["./skills/refunds"]}'}, folders=["work"])
    await editor.command("importSkill", editor.uri("work"), editor.uri("outside/good"))
    assert '["./skills/refunds", "./skills/good"]' in editor.folder.read(manifest)


async def test_new_import_list_and_explain(editor):
    await editor.start(
        {"outside/good/SKILL.md": skill("good"), "outside/bad/SKILL.md": "", "work/a": ""}, folders=["work"]
    )
    work = editor.uri("work")
    assert await editor.command("newSkill", work, "refunds") == editor.uri(f"work/{MAIN}")
    assert (await editor.command("importSkill", work, editor.uri("outside/good")))["errors"] == []
    refused = await editor.command("importSkill", work, editor.uri("outside/bad"))
    assert (refused["uri"], refused["errors"][0]["rule"]) == (None, "missing-frontmatter")
    [root] = await editor.command("listSkills")
    assert [(each["name"], each["loadsOn"]) for each in root["catalogs"][0]["skills"]] == [
        ("good", HOSTS),
        ("refunds", HOSTS),
    ]
    assert "name: returns" in (await editor.command("explain", "name-mismatch"))[0]["markdown"]


async def test_the_preview_serves_unsaved_text_with_valid_digests(editor):
    await editor.start({MAIN: skill()})
    editor.open(MAIN)
    preview = Preview((await editor.command("startPreview", {"port": 0}))["url"])
    unsaved, uri = skill(body="Not saved 🙂"), "skill://refunds/SKILL.md"
    editor.change(MAIN, unsaved)
    await asyncio.to_thread(
        eventually, lambda: preview.call("resources/read", uri=uri)["result"]["contents"][0]["text"] == unsaved
    )
    [record] = preview.call("skills/get", uri=uri)["result"]["skill"]["resources"]
    assert record["digest"] == f"sha256:{hashlib.sha256(unsaved.encode()).hexdigest()}"
    await editor.command("stopPreview")
    with pytest.raises(ConnectionError):
        preview.uris()
