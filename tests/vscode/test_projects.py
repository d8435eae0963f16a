"""Projects with other layouts and sizes, and mistakes in the settings, in a real VS Code."""

import re
import socket

import pytest
from playwright.sync_api import expect

import skilllint
from tests.preview.servers import eventually
from tests.support import MAIN, Folder, linux_only, skill
from tests.vscode.workbench import workbench

pytestmark = [linux_only, pytest.mark.third_party, pytest.mark.xdist_group("vscode"), pytest.mark.timeout(400)]
AS_MARKDOWN = {"files.associations": {"SKILL.md": "markdown"}, "markdown.updateLinksOnFileMove.enabled": "never"}


def test_new_and_imported_skills_go_where_the_project_keeps_its_own(folder, home):
    main = ".claude/skills/refunds/SKILL.md"
    Folder(home).write({"my-skill-main/SKILL.md": skill("my-skill"), "refunds/SKILL.md": skill()})
    with workbench(folder.write({main: skill()}), home, main) as editor:
        editor.wait_for_server()
        editor.run("skilllint: New Skill")
        editor.expect_question("New skill in .claude/skills")
        editor.answer("returns")
        editor.expect_text("name: returns")

        editor.import_folder(home / "my-skill-main")
        editor.expect_text("name: my-skill")
        editor.import_folder(home / "refunds")
        editor.expect_question("Import under another name")
        editor.answer("Not Valid")
        expect(editor.page.locator(".quick-input-message")).to_contain_text('"Not Valid"')
        editor.screenshot("import")
        editor.answer("credits")
        editor.expect_text("name: credits")

        folder.write({".agents/skills/other/SKILL.md": skill("other")})
        editor.run("skilllint: New Skill")
        editor.expect_question("Where should the skill go?")
        editor.pick(".agents/skills")
        editor.expect_question("New skill in .agents/skills")
        editor.answer("last")
        editor.expect_text("name: last")
    created = {path.name for path in (folder / ".claude/skills").iterdir()}
    assert created == {"refunds", "returns", "my-skill", "credits"}
    assert (folder / ".agents/skills/last/SKILL.md").exists()
    assert Folder(home).read("refunds/SKILL.md") == skill()


def test_a_multi_root_workspace_with_a_skill_as_one_root(folder, home):
    files = {f"{root}/{MAIN}": skill(more="owner: me\n") for root in "ab"}
    files |= {"a/skilllint.toml": 'known-keys = ["owner"]', "a/README.md": "\nAsk for the refunds skill.\n"}
    folder.write(files | {"b/skills/solo/SKILL.md": skill("solo", "Works alone. Use when nobody else is there.")})
    (folder / "a/.claude/skills").mkdir(parents=True)
    (folder / "a/.claude/skills/refunds").symlink_to("../../skills/refunds")
    with workbench(folder, home, "b/skills/solo/SKILL.md", AS_MARKDOWN, roots=["a", "b", "b/skills/solo"]) as editor:
        page = editor.page
        editor.wait_for_server()
        editor.run("View: Toggle Problems")
        expect(editor.problem("unknown-key")).to_have_count(1)  # each root has its own config
        page.get_by_role("button", name="Skills Section").click()
        page.get_by_role("button", name=re.compile("^Explorer Section")).click()  # only visible rows exist
        expect(page.get_by_role("treeitem", name=re.compile("^refunds, "))).to_have_count(2)
        expect(page.get_by_role("treeitem", name=re.compile("^solo, "))).to_have_count(1)

        editor.rename_skill("alone")
        expect(editor.notification("root of this workspace")).to_be_visible()
        editor.expect_text("name: alone")
        assert (folder / "b/skills/solo/SKILL.md").exists()

        page.get_by_role("treeitem", name=re.compile("^refunds, ")).first.click()
        editor.expect_text("name: refunds")
        editor.rename_skill("returns")
        expect(editor.notification("README.md:2")).to_be_visible()
        expect(editor.notification(re.compile("symlinks.*.claude/skills/refunds"))).to_be_visible()
        editor.screenshot("multi-root")
        eventually((folder / "a/skills/returns").exists)
        assert folder.read(f"b/{MAIN}") == files[f"b/{MAIN}"]

        editor.run("Notifications: Clear All Notifications")
        editor.run("skilllint: New Skill")
        page.locator(".quick-input-list .label-name", has_text=re.compile("^b$")).click()
        editor.expect_question("New skill in b/skills")


def test_wrong_settings_are_explained_and_the_config_still_applies(folder, home):
    folder.write({MAIN: skill(more="owner: me\n"), "skills/refunds/a.py": "pass\n"})
    folder.write({"skilllint.toml": 'known-keys = ["owner"]'})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = {
            "skilllint.targets": ["codx", "0mcp"],
            "skilllint.serverPath": "~/gone/skilllint-lsp",
            "skilllint.previewPort": taken.getsockname()[1],
        }
        with workbench(folder, home, MAIN, settings) as editor:
            editor.wait_for_server()
            editor.run("View: Toggle Problems")
            expect(editor.problem("unsupported-file-type")).to_be_visible()
            expect(editor.problem("unknown-key")).to_have_count(0)
            editor.run("skilllint: Start the Preview")
            expect(editor.notification("skilllint.previewPort")).to_be_visible()
            editor.run("Notifications: Show Notifications")
            center = editor.page.locator(".notifications-center")
            expect(center).to_contain_text(re.compile('skilllint.targets.*"codx".*"codex"'))
            expect(center).to_contain_text("~/gone/skilllint-lsp was not found")
            editor.screenshot("settings")


def test_the_status_bar_and_the_skills_view_name_every_host(folder, home):
    hosts = list(skilllint.Settings().profiles)
    with workbench(folder.write({MAIN: skill("Re_funds", "Do: it")}), home, MAIN, AS_MARKDOWN) as editor:
        page = editor.page
        page.locator(".statusbar-item", has_text=f"/{len(hosts)} hosts").click()
        expect(page.locator(".quick-input-list")).to_contain_text("yaml-syntax")
        editor.screenshot("hosts")
        labels = page.locator(".quick-input-list .monaco-icon-label-container")
        assert labels.evaluate_all("rows => rows.filter(row => row.scrollWidth > row.clientWidth).length") == 0
        page.keyboard.press("Escape")

        page.get_by_role("button", name="Skills Section").click()
        page.get_by_role("treeitem", name=re.compile(r"^refunds, \d+ errors?")).hover()
        for host in hosts:
            expect(page.locator(".workbench-hover")).to_contain_text(host)
        editor.screenshot("tooltip")


def test_a_mistyped_manifest_path_has_a_quick_fix_and_completion(folder, home):
    manifest = ".claude-plugin/plugin.json"
    text = '{"name": "desk", "skills": [\n"./skills/refnuds",\n"./skils/other"\n]}'
    folder.write({MAIN: skill(), "skills/other/SKILL.md": skill("other"), manifest: text})
    with workbench(folder, home, manifest) as editor:
        page = editor.page
        editor.run("View: Toggle Problems")
        expect(editor.problem("bad-manifest-path").first).to_be_visible()
        editor.go_to(2, 18)
        page.keyboard.press("Control+Space")
        expect(page.locator(".suggest-widget .monaco-list-row").first).to_contain_text("./skills/refunds")
        page.keyboard.press("Enter")
        editor.expect_text('"./skills/refunds",')
        expect(editor.problem("bad-manifest-path")).to_have_count(1)
        editor.go_to(3, 5)
        page.keyboard.press("Control+.")
        expect(page.locator(".action-widget .monaco-list")).to_contain_text('Change to "./skills/other"')
        page.keyboard.press("Enter")
        editor.expect_text('"./skills/other"')
        expect(editor.problem("bad-manifest-path")).to_have_count(0)


def test_moving_a_file_to_another_skill_and_over_another_file(folder, home):
    other = "skills/other/SKILL.md"
    folder.write({MAIN: skill(body="[a](moved.md) [b](new/notes.md)\n"), other: skill("other")})
    folder.write({"skills/refunds/moved.md": "[up](SKILL.md)", "skills/refunds/new/notes.md": "The new notes."})
    folder.write({"skills/refunds/old/notes.md": "Replaced by [these](../new/notes.md)."})
    with workbench(folder, home, MAIN, AS_MARKDOWN | {"explorer.confirmDragAndDrop": False}) as editor:
        page = editor.page
        editor.wait_for_server()
        editor.in_explorer("new").click()
        editor.in_explorer("notes.md").drag_to(editor.in_explorer("old"))
        page.get_by_role("button", name="Replace", exact=True).click()
        page.get_by_role("button", name="OK", exact=True).click()
        eventually(lambda: not (folder / "skills/refunds/new/notes.md").exists())
        expect(editor.in_explorer("notes.md")).to_have_count(0)  # the rows must not shift during the next drag

        editor.in_explorer("moved.md").drag_to(editor.in_explorer("other"))
        page.get_by_role("button", name="OK", exact=True).click()
        eventually((folder / "skills/other/moved.md").exists)
        editor.run("View: Toggle Problems")
        expect(editor.problem("reference-outside-skill").first).to_be_visible()
        editor.save_all_until(lambda: folder.read() == skill(body="[a](../other/moved.md) [b](old/notes.md)\n"))
        editor.save_all_until(lambda: folder.read("skills/other/moved.md") == "[up](../refunds/SKILL.md)")
    assert folder.read("skills/refunds/old/notes.md") == "The new notes."


def test_a_workspace_with_over_a_thousand_findings(folder, home):
    def broken(number):
        links = "".join(f"[a](gone-{number}-{link}.md)\n\n" for link in "abcd")
        return skill(f"s{number}", f"Handles case {number}. Use when asked.", body=links)

    folder.write({f"skills/s{number}/SKILL.md": broken(number) for number in range(100, 400)})
    with workbench(folder, home, "skills/s100/SKILL.md", AS_MARKDOWN) as editor:
        page = editor.page
        editor.wait_for_server()
        editor.run("View: Toggle Problems")
        page.get_by_placeholder(re.compile("^Filter")).fill("s399")
        expect(editor.problem("missing-reference")).to_have_count(4)
        expect(page.locator(".viewpane-filter-badge")).to_have_text("Showing 4 of 1200")
        editor.screenshot("many")
        folder.write({"skills/s399/gone-399-d.md": "Here."})
        expect(page.locator(".viewpane-filter-badge")).to_have_text("Showing 3 of 1199")
