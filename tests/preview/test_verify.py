import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.preview.servers import SERVED, eventually, node_environment
from tests.support import CLIENTS, MAIN, SKILLLINT, node_package, posix_only, skill


def _verify(folder, fault, *options, code):
    server = [sys.executable, Path(__file__).with_name("faulty_server.py"), fault]
    return [finding["rule"] for finding in folder.json("verify", *options, "--", *server, code=code)["findings"]]


@pytest.mark.parametrize(
    ("fault", "code", "rules"),
    [
        ("none", 0, []),
        ("updated", 0, []),
        ("digest", 1, ["digest-mismatch"]),
        ("stale-list", 1, ["digest-mismatch"]),
        ("size", 1, ["size-mismatch"]),
        ("no-size", 1, ["missing-size"]),
        ("frontmatter", 1, ["frontmatter-mismatch"]),
        ("outside", 1, ["invalid-entry"]),
        ("shape", 1, ["invalid-entry", "invalid-entry"]),
        ("undeclared", 1, ["undeclared-extension"]),
        ("cursor", 1, ["failed-request"]),
        ("code", 1, ["wrong-error-code"]),
        ("lint", 1, ["missing-reference"]),
        ("directory", 0, ["directory-mismatch"]),
        ("metadata", 0, ["resource-metadata"]),
        ("dynamic", 0, ["unverified"]),
        ("empty", 2, ["unverified"]),
    ],
)
def test_a_planted_fault_is_caught(folder, fault, code, rules):
    assert _verify(folder, fault, code=code) == rules


@pytest.mark.parametrize(
    ("fault", "cap"), [("endless", "--max-pages=5"), ("large", "--max-mib=1"), ("silent", "--timeout=5")]
)
def test_reaching_a_cap_is_an_error(folder, fault, cap):
    assert _verify(folder, fault, cap, code=1) == ["unverified"]


def test_an_unlisted_skill_can_be_named(folder):
    assert _verify(folder, "empty", "--skill", "skill://refunds/SKILL.md", code=0) == []


@pytest.mark.parametrize("era", [[], ["--legacy"]])
def test_our_own_server_passes_over_both_transports(folder, preview, era):
    for server in ([preview.url], ["--", SKILLLINT, "preview", "--stdio"]):
        report = folder.json("verify", *era, *server, code=0)
        assert [each["path"] for each in report["skills"]] == [
            "skill://refunds",
            "skill://refunds/second",
            "skill://team/windows",
        ]
        assert {each["rule"] for each in report["findings"]} == {
            "ambiguous-value",
            "non-string-metadata",
            "byte-order-mark",
        }


def test_against_names_each_difference(folder, preview):
    local = {path.replace("skills/", "local/"): data for path, data in SERVED.items() if "windows" not in path}
    folder.write({**local, "local/refunds/references/latin.txt": "other", "local/new/SKILL.md": skill("new")})
    findings = folder.json("verify", preview.url, "--against", "local", code=1)["findings"]
    assert [(f["path"], f["message"].split("this ")[1]) for f in findings if f["rule"] == "deployment-differs"] == [
        ("skill://new/SKILL.md", "is not deployed"),
        ("skill://refunds/references/latin.txt", "differs"),
        ("skill://team/windows/SKILL.md", "exists only on the server"),
    ]


def test_a_server_that_cannot_be_reached_is_exit_2(folder):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert "cannot speak MCP" in folder.run("verify", f"http://127.0.0.1:{ours.getsockname()[1]}/", code=2).stderr
    assert "cannot speak MCP" in folder.run("verify", "--", sys.executable, "-c", "pass", code=2).stderr
    assert "cannot speak MCP" in folder.run("verify", "--", "no-such-program", code=2).stderr
    assert "starts with http" in folder.run("verify", "localhost:3000", code=2).stderr


@posix_only
@pytest.mark.third_party
def test_a_real_mcp_use_server_lacks_sizes(folder, tmp_path):
    node_package("mcp-use")
    index = 'import { MCPServer } from "mcp-use";\nexport default new MCPServer({ name: "test", version: "1.0.0" });\n'
    folder.write(
        {MAIN: skill(), "skills/refunds/a.md": "text", "index.ts": index, "package.json": '{"type": "module"}'}
    )
    (folder / "node_modules").symlink_to(CLIENTS)
    mcp_use, environment = CLIENTS / ".bin" / "mcp-use", node_environment(tmp_path)
    subprocess.run([mcp_use, "build", "--entry", "index.ts"], env=environment, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([mcp_use, "start", "--host", "127.0.0.1", "--port", str(port)], env=environment) as server:
        try:
            eventually(is_listening)
            report = folder.json("verify", f"http://127.0.0.1:{port}/mcp", "--against", "skills", code=1)
        finally:
            server.terminate()
    assert len(report["skills"]) == 1
    assert {each["rule"] for each in report["findings"]} == {
        "missing-size",
        "missing-result-field",
        "resource-metadata",
    }
    assert "the entry has no size for 2 files" in [each["message"] for each in report["findings"]]
