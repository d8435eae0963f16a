"""The server inside the .vsix, with nothing else installed."""

import subprocess
import zipfile

import pytest
import pytest_lsp

from tests.editor.client import Editor
from tests.support import linux_only, need, program
from tests.vscode.workbench import VSIX
from tools import cases
from tools.package_extension import PYTHONS

pytestmark = [linux_only, pytest.mark.slow]
_SEVERITIES = {"error": 1, "warning": 2, "info": 3}


async def test_on_the_oldest_python_it_agrees_with_the_command_line(folder, tmp_path):
    need(VSIX.exists(), "the packaged extension")
    with zipfile.ZipFile(VSIX) as package:
        package.extractall(tmp_path / "vsix")
    python = subprocess.check_output([program("uv"), "python", "find", PYTHONS[0]], text=True).strip()
    for case in (*cases.load("reports"), *cases.load("plugins")):
        cases.write_case(case, folder / case["id"])
    expected = [
        (finding["path"], finding["rule"], _SEVERITIES[finding["severity"]], finding["message"])
        for finding in folder.json("check", "--verbose")["findings"]
    ]

    command = [python, "-I", "-S", str(tmp_path / "vsix/extension/server")]
    client = await pytest_lsp.ClientServerConfig(server_command=command).start()
    editor = Editor(client, folder)
    try:
        await editor.start()
        await editor.command("listSkills")
    finally:
        await client.shutdown_session()
        await client.stop()
    shown = [
        (path, diagnostic.code, diagnostic.severity, diagnostic.message.partition("\n")[0])
        for path, diagnostics in editor.diagnostics().items()
        for diagnostic in diagnostics
    ]
    assert len(expected) > 50
    assert sorted(shown) == sorted(expected)
