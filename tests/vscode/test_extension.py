"""The packaged extension against the installed wheel, in a real VS Code."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.preview.servers import eventually
from tests.support import HOSTS, MAIN, ROOT, Folder, linux_only, skill
from tests.vscode.workbench import INSTALLED_SERVER, workbench

pytestmark = [linux_only, pytest.mark.third_party, pytest.mark.xdist_group("vscode"), pytest.mark.timeout(400)]
INCIDENT, NOTES = "skills/incident-report/SKILL.md", "skills/release-summary/SKILL.md"


def test_writing_a_skill(folder, home):
    shutil.copytree(ROOT / "examples" / "skills", folder / "skills")
    folder.write({NOTES: folder.read(NOTES) + "\nSee [outages](../incident-report/SKILL.md).\n"})
    with workbench(folder, home, INCIDENT, {"files.associations": {"SKILL.md": "markdown"}}) as editor:
        page, keyboard = editor.page, editor.page.keyboard
        expect(page.locator(".statusbar-item", has_text=f"{HOSTS - 4}/{HOSTS} hosts")).to_be_visible()
        editor.run("View: Toggle Problems")
        expect(editor.problem("truncated-value")).to_be_visible()
        expect(editor.problem("reference-outside-skill")).to_be_visible()  # in a file that is closed
        page.get_by_role("button", name="Skills Section").click()
        expect(page.get_by_role("treeitem").filter(has_text=f"{HOSTS}/{HOSTS} hosts")).to_have_count(1)
        expect(page.locator(".codelens-decoration")).to_contain_text(f"Loads on {HOSTS - 4} of {HOSTS} hosts")

        editor.run("skilllint: Open the Playground")
        playground = page.frame_locator("iframe.webview").frame_locator("#active-frame").frame_locator("iframe")
        expect(playground.get_by_text("digest matches")).to_be_visible()
        editor.screenshot("vscode")
        editor.go_to(7, 18)
        keyboard.type(" unsaved")
        expect(playground.get_by_text("# Incident report unsaved")).to_be_visible()
        editor.run("MCP: List Servers")
        expect(page.locator(".quick-input-list")).to_contain_text("skilllint preview")
        keyboard.press("Escape")
        editor.run("skilllint: Stop the Preview")
        expect(page.locator("iframe.webview")).to_have_count(0)

        editor.go_to(4, 18)
        keyboard.press("Control+.")
        expect(page.locator(".action-widget .monaco-list")).to_contain_text("Quote the value")
        editor.screenshot("quick-fix")
        keyboard.press("Enter")
        editor.expect_text('argument-hint: "[incident-id]"')
        expect(editor.problem("wrong-type")).to_have_count(0)

        editor.go_to(4, 31)
        keyboard.type("\ncompat", delay=50)
        keyboard.press("Control+Space")
        page.locator(".suggest-widget .monaco-list-row", has_text="compatibility").first.click()
        keyboard.type("Any host")
        editor.expect_text("compatibility: Any host")

        editor.go_to(2, 9)
        keyboard.press("F2")
        page.locator(".rename-box input").fill("outage-report")
        keyboard.press("Enter")
        expect(page.get_by_role("treeitem").filter(has_text=re.compile("outage-report.*hosts"))).to_be_visible()
        eventually(lambda: "(../outage-report/SKILL.md)" in folder.read(NOTES))
        eventually(lambda: "name: outage-report\n" in folder.read("skills/outage-report/SKILL.md"))
        assert not (folder / "skills/incident-report").exists()

        editor.go_to(2, 9)
        keyboard.press("Control+z")
        eventually((folder / INCIDENT).exists)
        editor.expect_text("name: incident-report")
        # An undo restores its files one after another, and leaves them unsaved.
        while "(../incident-report/" not in folder.read(NOTES) or "name: incident-report" not in folder.read(INCIDENT):
            editor.run("File: Save All")
            page.wait_for_timeout(500)
        assert not (folder / "skills/outage-report").exists()


def test_commands_targets_and_fix_on_save(folder, home):
    folder.write({MAIN: skill(description="Do: it"), "skills/refunds/run.py": "pass\n"})
    Folder(home).write({"bad/SKILL.md": "No frontmatter.", "good/SKILL.md": skill("good")})
    (home / ".local").rename(home / "tools")
    settings = {"skilllint.fixOnSave": True, "skilllint.serverPath": "~/tools/bin/skilllint-lsp"}
    with workbench(folder, home, MAIN, settings) as editor:
        page = editor.page
        page.locator(".statusbar-item", has_text=f"/{HOSTS} hosts").click()
        expect(page.locator(".quick-input-list")).to_contain_text("yaml-syntax")
        editor.screenshot("reasons")
        editor.pick("Choose targets")
        expect(page.locator(".quick-input-title")).to_have_text("Report errors for these hosts")
        page.locator(".quick-input-box input").fill("0mcp")
        expect(page.locator(".quick-input-list .monaco-list-row")).to_have_count(1)
        editor.pick("0mcp")
        page.get_by_role("button", name="OK", exact=True).click()
        editor.run("View: Toggle Problems")
        expect(editor.problem("unsupported-file-type")).to_be_visible()
        expect(page.locator(".statusbar-item [aria-label*='Targets:']")).to_have_attribute(
            "aria-label", re.compile("0mcp")
        )
        page.get_by_role("button", name="Skills Section").click()
        expect(page.get_by_role("treeitem", name=re.compile("^refunds, 2 errors"))).to_be_visible()

        editor.go_to(6, 1)
        page.keyboard.type("Now. ")
        page.keyboard.press("Control+s")
        eventually(lambda: folder.read() == skill(description='"Do: it"', body="Now. Draft the reply.\n"))

        editor.run("skilllint: Restart the Server")
        editor.run("skilllint: New Skill")
        expect(page.locator(".quick-input-title")).to_have_text("New skill in skills")
        editor.answer("returns")
        editor.expect_text("name: returns")

        editor.import_folder(home / "good")
        editor.expect_text("name: good")
        editor.import_folder(home / "bad")
        expect(page.locator(".monaco-dialog-box")).to_contain_text("bad/SKILL.md")
        page.keyboard.press("Escape")
        assert not (folder / "skills/bad").exists()

        editor.run("skilllint: Explain a Rule")
        expect(page.locator(".quick-input-title")).to_have_text("Explain a rule")
        editor.answer("name-mismatch")
        rule_page = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(rule_page.get_by_text("name: returns").first).to_be_visible()


def test_fix_all_the_client_config_and_the_log(folder, home):
    with workbench(folder.write({MAIN: "\ufeff" + skill(description="Do: it")}), home, MAIN) as editor:
        page = editor.page
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        expect(page.locator(".statusbar-item", has_text=f"/{HOSTS} hosts")).to_be_visible()
        editor.run("skilllint: Fix All in This File")
        editor.expect_text('description: "Do: it"')
        assert folder.read().startswith("---")

        editor.run("skilllint: Start the Preview")
        address = re.search(r"http://\S+", editor.notification("The preview is at").inner_text())[0]
        editor.run("skilllint: Copy the Client Config")
        eventually(lambda: f'"url": "{address}"' in page.evaluate("navigator.clipboard.readText()"))

        editor.run("skilllint: Show the Log")
        expect(page.locator(".output-view")).to_contain_text("skilllint-lsp")


def test_with_nothing_installed_its_own_server_runs_and_an_untrusted_workspace_cannot_choose_another(folder, tmp_path):
    manifest, planted = ".claude-plugin/plugin.json", folder / ".venv/bin/skilllint-lsp"
    folder.write({MAIN: skill(), manifest: '{"name": "desk", "skills": ["./skills/gone"]}'})
    folder.write({planted: '#!/bin/sh\ntouch "$HOME/has-run"\n'})
    folder.write({".vscode/settings.json": json.dumps({"skilllint.serverPath": str(planted)})})
    planted.chmod(0o755)
    home = Folder(tmp_path / "home").write({".claude/skills/mine/SKILL.md": skill("mine")}).path
    with workbench(
        folder, home, manifest, {"security.workspace.trust.startupPrompt": "never"}, trusted=False
    ) as editor:
        page = editor.page
        editor.run("View: Toggle Problems")
        expect(editor.problem("bad-manifest-path")).to_be_visible()
        editor.go_to(1, 43)
        for _ in "gone":
            page.keyboard.press("Backspace")
        page.keyboard.press("Control+Space")
        page.locator(".suggest-widget .monaco-list-row", has_text="./skills/refunds").click()
        expect(editor.problem("bad-manifest-path")).to_have_count(0)

        page.get_by_role("button", name="Skills Section").click()
        expect(page.get_by_role("treeitem").filter(has_text="plugin · 1 skill")).to_be_visible()
        page.get_by_role("treeitem").filter(has_text="What each host gets").click()
        expect(page.get_by_role("treeitem").filter(has_text=re.compile("claude-code.*1 of 1"))).to_be_visible()
        editor.screenshot("plugin")

        editor.run("skilllint: Doctor")
        editor.expect_text("claude-code sees 1 skill")
        editor.run("skilllint: Start the Preview")
        expect(editor.notification("The preview is at")).to_be_visible()
    assert not (home / "has-run").exists()


def test_a_missing_python_is_explained(folder, tmp_path):
    def break_its_server():
        next((tmp_path / "home/extensions").glob("*/server/__main__.py")).write_text("raise SystemExit('too old')")

    with workbench(folder.write({MAIN: skill()}), tmp_path / "home", MAIN, once_installed=break_its_server) as editor:
        expect(editor.notification("needs Python 3.11 or later")).to_have_count(1)
        editor.run("skilllint: Choose Targets")
        expect(editor.notification("server is not running")).to_be_visible()


def test_moves_in_the_explorer_leave_nothing_broken(folder, home):
    def main(script):
        return skill(
            more=f"allowed-tools: Bash(python scripts/{script}:*)\n",
            body="[p](references/policy.md) [t](references/tome.md)\n",
        )

    beside = {"references/policy.md": "[t](tone.md)", "references/tone.md": "[p](policy.md)", "docs/a.md": ""}
    beside |= {"scripts/calc.py": "", "scripts/all.sh": "python scripts/calc.py"}
    folder.write({MAIN: main("calc.py"), **{f"skills/refunds/{path}": text for path, text in beside.items()}})
    settings = {"files.associations": {"SKILL.md": "markdown"}, "explorer.confirmDragAndDrop": False}
    with workbench(folder, home, MAIN, settings | {"markdown.updateLinksOnFileMove.enabled": "never"}) as editor:
        page = editor.page
        expect(page.locator(".statusbar-item", has_text=f"/{HOSTS} hosts")).to_be_visible()
        editor.go_to(7, 35)
        page.keyboard.press("Control+.")
        expect(page.locator(".action-widget .monaco-list")).to_contain_text('Write "references/tone.md"')
        page.keyboard.press("Enter")
        editor.expect_text("(references/tone.md)")

        editor.in_explorer("references").click()
        editor.in_explorer("policy.md").click()
        # Opening the file resets the explorer's selection.
        expect(page.locator(".tab.active")).to_contain_text("policy.md")
        editor.expect_text("[t](tone.md)")
        editor.in_explorer("tone.md").click(modifiers=["Control"])
        expect(page.locator(".explorer-folders-view .monaco-list-row.selected")).to_have_count(2)
        editor.in_explorer("tone.md").drag_to(editor.in_explorer("docs"))
        page.get_by_role("button", name="OK", exact=True).click()
        eventually((folder / "skills/refunds/docs/tone.md").exists)

        editor.in_explorer("scripts").click()
        editor.in_explorer("calc.py").click()
        editor.run("File: Reveal Active File in Explorer View")
        page.keyboard.press("F2")
        page.locator(".explorer-item .monaco-inputbox input").fill("sum.py")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="OK", exact=True).click()
        expect(editor.notification("still in skills/refunds/scripts/all.sh")).to_be_visible()
        expect(page.locator(".tab.active")).to_contain_text("sum.py")
        expect(editor.in_explorer("sum.py")).to_be_visible()
        editor.go_to(1, 1)
        editor.save_all_until(
            lambda: folder.read() == main("sum.py").replace("references", "docs").replace("tome", "tone")
        )
    assert [folder.read(f"skills/refunds/docs/{name}.md") for name in ("policy", "tone")] == [
        "[t](tone.md)",
        "[p](policy.md)",
    ]


def test_a_crash_loop_stops_with_a_link_to_the_log(folder, tmp_path):
    crashing = f'#!/bin/sh\nexec timeout --foreground -s KILL 5 "{INSTALLED_SERVER}" "$@"\n'
    folder.write({MAIN: skill(), ".venv/bin/skilllint-lsp": crashing})
    (folder / ".venv/bin/skilllint-lsp").chmod(0o755)
    with workbench(folder, tmp_path / "home", MAIN) as editor:
        editor.notification("keeps crashing").get_by_role("button", name="Show the Log").click()
        expect(editor.page.locator(".output-view")).to_contain_text("will not be restarted")


def test_vs_codes_own_validation_is_silenced_by_the_documented_setting(folder, home):
    with workbench(folder.write({MAIN: skill("returns", more="allowed-tools: Read\n")}), home, MAIN) as editor:
        editor.run("View: Toggle Problems")
        theirs = editor.page.locator(".markers-panel .monaco-list-row", has_text="allowed-tools")
        expect(theirs).to_be_visible()
        folder.write({".vscode/settings.json": '{"files.associations": {"SKILL.md": "markdown"}}'})
        expect(theirs).to_have_count(0)
        expect(editor.problem("name-mismatch")).to_be_visible()
