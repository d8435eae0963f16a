"""The server as a process: its channel, its failures, and a run in real Neovim."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.preview.servers import Preview
from tests.support import MAIN, ROOT, SKILLLINT_LSP, program, skill
from tools.lsp_client import StrictClient


def test_only_protocol_reaches_stdout_and_a_failure_costs_one_request(folder):
    client = StrictClient(SKILLLINT_LSP, folder.write({MAIN: skill()}).path)
    assert "error" in client.request("workspace/executeCommand", command="skilllint.startPreview", arguments=[7])
    for uri in ("untitled:Untitled-1", (folder / MAIN).as_uri()):
        client.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 1, "text": "\ud800\0"}
        )
        beyond = {"line": 99, "character": 99}
        assert client.request("textDocument/hover", textDocument={"uri": uri}, position=beyond)["result"] is None
    started = client.request("workspace/executeCommand", command="skilllint.startPreview", arguments=[{"port": 0}])
    assert Preview(started["result"]["url"]).http("/")[0].status == 200
    assert client.close() == (0, b"")


@pytest.mark.third_party
def test_neovim_with_the_setup_from_the_docs(folder, tmp_path):
    setup = re.search(r"(?s)```lua\n(.*?)```", (ROOT / "docs" / "editors.md").read_text(encoding="utf-8"))[1]
    script = tmp_path / "run.lua"
    script.write_text(setup + Path(__file__).with_name("neovim.lua").read_text(encoding="utf-8"), encoding="utf-8")
    folder.write({MAIN: skill(description="返金 🙂: yes", body="🙂 [a](gone.md)\n").replace("\n", "\r\n")}).git("init")
    environment = {"HOME": str(tmp_path), "PATH": os.path.dirname(SKILLLINT_LSP), "LANG": "C.UTF-8"}
    command = [program("nvim"), "--headless", "--clean", "-l", script, MAIN]
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    assert done.stdout, done.stderr
    assert json.loads(done.stdout) == {"before": [": ", "gone.md"], "after": ["gone.md"]}
    assert folder.read().splitlines(keepends=True)[2] == 'description: "返金 🙂: yes"\r\n'


def test_the_life_cycle_and_bad_params(folder):
    def error_of(method, **params):
        return client.request(method, **params)["error"]["code"]

    client = StrictClient(SKILLLINT_LSP)
    assert error_of("workspace/symbol", query="") == -32002
    client.initialize(folder.write({MAIN: skill()}).path)
    assert error_of("textDocument/hover", position="nowhere") == -32602
    assert error_of("initialize", capabilities={}) == -32600
    client.request("shutdown")
    assert error_of("workspace/symbol", query="") == -32600
    assert client.close() == (0, b"")

    client = StrictClient(SKILLLINT_LSP, folder.path)
    client.notify("exit")
    client.process.communicate()
    assert client.process.returncode == 1


def test_a_client_gets_only_what_it_says_it_supports(folder):
    client = StrictClient(SKILLLINT_LSP, folder.write({MAIN: skill("returns", body="# A\n## B\n")}).path)
    document, position = {"uri": (folder / MAIN).as_uri()}, {"line": 1, "character": 1}
    hover = client.request("textDocument/hover", textDocument=document, position=position)["result"]["contents"]
    assert hover["kind"] == "plaintext" and hover["value"].startswith("name (required)")
    symbols = client.request("textDocument/documentSymbol", textDocument=document)["result"]
    assert [(each["name"], each.get("containerName")) for each in symbols][2:] == [("A", None), ("B", "A")]
    place = {"textDocument": document, "range": {"start": position, "end": position}}
    assert client.request("textDocument/codeAction", **place, context={"diagnostics": []})["result"] == []
    renamed = client.request("textDocument/rename", textDocument=document, position=position, newName="other")
    assert "cannot move" in renamed["error"]["message"]
    client.close()
