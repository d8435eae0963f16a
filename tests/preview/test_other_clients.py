"""Independent clients pass on an empty catalog, so every count is asserted."""

import json
import re
import subprocess

import pytest

from tests.preview.servers import URIS, node_environment
from tests.support import CLIENTS, SKILLLINT, node_package, posix_only

pytestmark = [posix_only, pytest.mark.third_party]


def _run(program, arguments, home):
    done = subprocess.run(
        [CLIENTS / ".bin" / program, *arguments],
        env=node_environment(home),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize("era", ["modern", "legacy"])
def test_the_inspector_verifies_every_skill(preview, tmp_path, era, transport):
    node_package("@modelcontextprotocol/inspector")
    server = [preview.url, "--stored-auth-only"] if transport == "http" else [SKILLLINT, "preview", "--stdio", "--"]
    options = ["--protocol-era", era, "--method", "skills/list", "--verify", "--require-digests"]
    results = [json.loads(line) for line in _run("mcp-inspector", ["--cli", *server, *options], tmp_path).splitlines()]
    assert [(each["uri"], each["outcome"]) for each in results] == [(uri, "verified") for uri in URIS]


@pytest.mark.parametrize(
    ("era", "counts"), [([], [32, 6, 7]), (["--spec-version", "2025-11-25", "--force"], [30, 6, 7])]
)
def test_the_conformance_scenarios_pass(preview, tmp_path, era, counts):
    node_package("@modelcontextprotocol/conformance")
    for scenario, count in zip(("enumeration", "manifest", "directory"), counts, strict=True):
        arguments = ["server", "--url", preview.url, "--scenario", f"sep-2640-skills-{scenario}", *era]
        assert re.search(rf"Passed: {count}/{count}, 0 failed", said := _run("conformance", arguments, tmp_path)), said
