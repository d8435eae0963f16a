"""The packaged extension in code-server, driven through Chromium, on loopback."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import quote, urlencode

from playwright.sync_api import expect

from tests.browser import new_page
from tests.preview.servers import eventually
from tests.support import ROOT, TOOLS, need, program

VSIX = ROOT / "vscode-extension" / "skilllint.vsix"
INSTALLED_SERVER = ROOT / ".tools" / "from-wheel" / "bin" / "skilllint-lsp"
_QUIET_SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.colorTheme": "Dark Modern",
    "remote.autoForwardPorts": False,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.wordWrap": "on",
}
_QUIET_FLAGS = [
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
    "--disable-getting-started-override",
]


class Workbench:
    def __init__(self, page):
        self.page = page

    def pick(self, text):
        self.page.locator(".quick-input-list .monaco-list-row", has_text=text).first.click()

    def run(self, command):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{command}")
        self.pick(command)

    def save_all_until(self, is_saved):
        """VS Code opens an edited file after a delay, and saves only the files that are open."""
        self.run("File: Save All Files")
        while not is_saved():
            self.page.wait_for_timeout(1000)
            self.run("File: Save All Files")

    def answer(self, text):
        self.page.locator(".quick-input-box input").fill(text)
        self.page.keyboard.press("Enter")

    def go_to(self, line, column):
        self.page.locator(".editor-instance .view-lines").first.click()
        self.page.keyboard.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f":{line}:{column}")
        self.pick(f"line {line}")
        expect(self.page.locator(".quick-input-widget")).to_be_hidden()
        expect(self.page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()

    def in_explorer(self, name):
        return self.page.locator(".explorer-folders-view").get_by_role("treeitem", name=name, exact=True)

    def import_folder(self, path):
        self.run("skilllint: Import a Folder as a Skill")
        expect(self.page.locator(".quick-input-title")).to_have_text("Import a folder as a skill")
        expect(self.page.locator(".quick-input-list .monaco-list-row").first).to_be_visible()
        self.page.locator(".quick-input-box input").fill(f"{path}/")
        button = self.page.get_by_role("button", name="Import", exact=True)
        # The dialog ignores the button while it is still listing the folder.
        while button.is_visible():
            button.click()
            self.page.wait_for_timeout(1000)

    def expect_question(self, title):
        expect(self.page.locator(".quick-input-title")).to_have_text(title)

    def wait_for_server(self):
        expect(self.page.locator(".statusbar-item", has_text=re.compile(r"\d+/\d+ hosts"))).to_be_visible()

    def rename_skill(self, name):
        self.go_to(2, 9)
        self.page.keyboard.press("F2")
        self.page.locator(".rename-box input").fill(name)
        self.page.keyboard.press("Enter")

    def problem(self, rule):
        """VS Code's own validation starts late, so only ours is ever counted."""
        return self.page.locator(".markers-panel .monaco-list-row", has_text=re.compile(rf"skilllint\W*{rule}"))

    def expect_text(self, text):
        expect(self.page.locator(".editor-instance .view-lines").first).to_contain_text(text)

    def notification(self, text):
        return self.page.locator(".notification-list-item", has_text=text)

    def screenshot(self, name):
        """For a person to look at, and for the README."""
        (folder := ROOT / ".tools" / "screenshots").mkdir(exist_ok=True)
        self.page.screenshot(path=folder / f"{name}.png")


@contextmanager
def workbench(folder, home, file, settings=(), *, trusted=True, once_installed=lambda: None, roots=()):
    """`roots` are the folders of a multi-root workspace, relative to `folder`."""
    need(VSIX.exists() and INSTALLED_SERVER.exists(), "the packaged extension and the installed wheel")
    (home / "data" / "User").mkdir(parents=True)
    (home / "data" / "User" / "settings.json").write_text(json.dumps(_QUIET_SETTINGS | dict(settings)))
    code_server = [program("code-server"), "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    # With any Node but its own, code-server opens but starts no extension.
    environment = {"PATH": f"{TOOLS}:/usr/bin:/bin", "HOME": str(home), "EXTENSIONS_GALLERY": "{}", "LANG": "C.UTF-8"}
    subprocess.run([*code_server, "--install-extension", VSIX], env=environment, check=True, capture_output=True)
    once_installed()
    flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", *_QUIET_FLAGS, *["--disable-workspace-trust"] * trusted]
    opened = {"folder": folder.path}
    if roots:
        folder.write({"all.code-workspace": json.dumps({"folders": [{"path": root} for root in roots]})})
        opened = {"workspace": folder / "all.code-workspace"}
    log = home / "code-server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*code_server, *flags], env=environment, stdout=output, stderr=output, start_new_session=True
        ) as server,
    ):
        try:
            address = eventually(lambda: re.search(r"listening on http://([\d.:]+)", log.read_text()))[1]
            payload = json.dumps([["openFile", f"vscode-remote://{address}{folder / file}"]])
            with new_page(
                int(os.environ.get("PATIENCE", "180")), viewport={"width": 1400, "height": 820}, color_scheme="dark"
            ) as page:
                page.goto(f"http://{address}/?{urlencode(opened | {'payload': payload}, quote_via=quote)}")
                bench = Workbench(page)
                try:
                    expect(page.locator(".editor-instance .view-lines").first).to_be_visible()
                    yield bench
                finally:
                    bench.screenshot(f"end of {home.parent.name}")
        finally:
            os.killpg(server.pid, signal.SIGKILL)
