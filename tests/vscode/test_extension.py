"""The packaged extension against the installed wheel, in a real VS Code."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.preview.servers import eventually
from tests.support import HOSTS, MAIN, ROOT, linux_only, skill
from tests.vscode.workbench import INSTALLED_SERVER, workbench

pytestmark = [linux_only, pytest.mark.third_party, pytest.mark.xdist_group("vscode"), pytest.mark.timeout(900)]
INCIDENT, NOTES = "skills/incident-report/SKILL.md", "skills/release-notes/SKILL.md"


@pytest.fixture
def home(tmp_path):
    """With the server where `uv tool install` puts it, which is not on this PATH."""
    (tmp_path / "home/.local/bin").mkdir(parents=True)
    (tmp_path / "home/.local/bin/skilllint-lsp").symlink_to(INSTALLED_SERVER)
    return tmp_path / "home"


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
        editor.photograph("vscode")
        editor.go_to(7, 18)
        keyboard.type(" unsaved")
        expect(playground.get_by_role("heading", name="Incident report unsaved")).to_be_visible()
        editor.run("MCP: List Servers")
        expect(page.locator(".quick-input-list")).to_contain_text("skilllint preview")
        keyboard.press("Escape")
        editor.run("skilllint: Stop the Preview")
        expect(page.locator("iframe.webview")).to_have_count(0)

        editor.go_to(4, 18)
        keyboard.press("Control+.")
        expect(page.locator(".action-widget .monaco-list")).to_contain_text("Quote the value")
        editor.photograph("quick-fix")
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
        editor.run("File: Save All Files")
        eventually(lambda: "(../outage-report/SKILL.md)" in folder.read(NOTES))
        eventually(lambda: "name: outage-report\n" in folder.read("skills/outage-report/SKILL.md"))
        assert not (folder / "skills/incident-report").exists()


def test_commands_targets_and_fix_on_save(folder, home):
    folder.write({MAIN: skill(description="Do: it"), "skills/refunds/run.py": "pass\n"})
    (home / "bad").mkdir()
    (home / "bad" / "SKILL.md").write_text("No frontmatter.")
    (home / ".local").rename(home / "tools")
    settings = {"skilllint.fixOnSave": True, "skilllint.serverPath": "~/tools/bin/skilllint-lsp"}
    with workbench(folder, home, MAIN, settings) as editor:
        page = editor.page
        page.locator(".statusbar-item", has_text=f"/{HOSTS} hosts").click()
        expect(page.locator(".quick-input-list")).to_contain_text("starts a new mapping")
        editor.photograph("reasons")
        editor.pick("Choose targets")
        expect(page.locator(".quick-input-title")).to_have_text("Hosts whose refusals are errors")
        page.locator(".quick-input-box input").fill("0mcp")
        expect(page.locator(".quick-input-list .monaco-list-row")).to_have_count(1)
        editor.pick("0mcp")
        page.get_by_role("button", name="OK", exact=True).click()
        editor.run("View: Toggle Problems")
        expect(editor.problem("unsupported-file-type")).to_be_visible()

        editor.go_to(6, 1)
        page.keyboard.type("Now. ")
        page.keyboard.press("Control+s")
        eventually(lambda: folder.read() == skill(description='"Do: it"', body="Now. Draft the reply.\n"))

        editor.run("skilllint: Restart the Server")
        editor.run("skilllint: New Skill")
        expect(page.locator(".quick-input-title")).to_have_text("New skill")
        editor.answer("returns")
        editor.expect_text("name: returns")

        editor.run("skilllint: Import a Folder as a Skill")
        expect(page.locator(".quick-input-title")).to_have_text("Import a folder as a skill")
        expect(page.locator(".quick-input-list .monaco-list-row").first).to_be_visible()
        page.locator(".quick-input-box input").fill(f"{home / 'bad'}/")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator(".monaco-dialog-box")).to_contain_text("has no frontmatter")
        page.keyboard.press("Escape")
        assert not (folder / "skills/bad").exists()

        editor.run("skilllint: Explain a Rule")
        expect(page.locator(".quick-input-title")).to_have_text("Explain a rule")
        editor.answer("name-mismatch")
        rule_page = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(rule_page.get_by_text("The name differs from the folder")).to_be_visible()


def test_fix_all_the_client_config_and_the_log(folder, home):
    with workbench(folder.write({MAIN: skill(description="Do: it")}), home, MAIN) as editor:
        page = editor.page
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        expect(page.locator(".statusbar-item", has_text=f"/{HOSTS} hosts")).to_be_visible()
        editor.run("skilllint: Fix All in This File")
        editor.expect_text('description: "Do: it"')

        editor.run("skilllint: Start the Preview")
        address = re.search(r"http://\S+", editor.notification("The preview is at").inner_text())[0]
        editor.run("skilllint: Copy the Client Config")
        eventually(lambda: f'"url": "{address}"' in page.evaluate("navigator.clipboard.readText()"))

        editor.run("skilllint: Show the Log")
        expect(page.locator(".output-view")).to_contain_text("skilllint-lsp")


def test_an_untrusted_workspace_cannot_choose_the_server_and_a_missing_one_is_explained(folder, tmp_path):
    folder.write({MAIN: skill(), ".venv/bin/skilllint-lsp": '#!/bin/sh\ntouch "$HOME/has-run"\n'})
    (folder / ".venv/bin/skilllint-lsp").chmod(0o755)
    with workbench(
        folder, tmp_path / "home", MAIN, {"security.workspace.trust.startupPrompt": "never"}, trusted=False
    ) as editor:
        expect(editor.notification("skilllint-lsp was not found")).to_have_count(1)
        expect(editor.notification("uv tool install .")).to_be_visible()
        editor.photograph("missing")
    assert not (tmp_path / "home/has-run").exists()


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
