"""Servers for the tests, all on loopback."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from tests.support import MAIN, SKILLLINT, TOOLS, program, skill

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63fccfc0500f000485018084a98c210000000049454e44ae426082"
)
SERVED = {
    MAIN: skill(more="metadata:\n  version: 1.50\n  reviewed: 2031-04-09\n", body="![seal](assets/seal.png)\n"),
    "skills/refunds/assets/seal.png": PNG,
    "skills/refunds/references/café notes.md": "\ufeff# Notes\r\n",
    "skills/refunds/references/latin.txt": "café".encode("latin-1"),
    "skills/refunds/second/SKILL.md": skill("second"),
    "skills/team/windows/SKILL.md": "\ufeff" + skill("windows").replace("\n", "\r\n"),
}
CATALOG = {
    **SERVED,
    "skills/refunds/.env": "A=1\n",
    "skills/refunds/scratch.log": "ignored\n",
    "skills/broken/SKILL.md": skill("broken", "Does: this"),
    ".gitignore": "*.log\n",
}
URIS = ["skill://refunds/SKILL.md", "skill://refunds/second/SKILL.md", "skill://team/windows/SKILL.md"]


def eventually(condition):
    """Waits for as long as the test may run."""
    while not (result := condition()):
        time.sleep(0.02)
    return result


class Preview:
    def __init__(self, url, log=None):
        self.url = url
        self.page = url.removesuffix("mcp")
        self.port = int(re.search(r":(\d+)/", url)[1])
        self.log = log

    def http(self, path, headers=(), body=None):
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("POST" if body else "GET", path, body, dict(headers))
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def call(self, method, **params):
        """The raw reply, in the modern era."""
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2026-07-28",
            "Mcp-Method": method,
            **({"Mcp-Name": params["uri"]} if method == "resources/read" else {}),
        }
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": meta}}
        return json.loads(self.http("/mcp", headers, json.dumps(request))[1])

    def uris(self):
        return [entry["uri"] for entry in self.call("skills/list")["result"]["skills"]]


@contextmanager
def running_preview(folder, *arguments):
    log = folder.path.parent / "preview.log"
    command = [SKILLLINT, "preview", "--port", "0", *arguments]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=folder.path, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            url = re.search(r"http://\S+", process.stdout.readline())
            assert url, log.read_text()
            yield Preview(url[0], log)
        finally:
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            process.wait(20)
    assert "Traceback" not in log.read_text()


def node_environment(home):
    """Node 22 first, a throw-away home, and no telemetry."""
    program("node")
    return {
        "PATH": os.pathsep.join([str(TOOLS), os.environ["PATH"]]),
        "HOME": str(home),
        "DO_NOT_TRACK": "1",
        "MCP_USE_ANONYMIZED_TELEMETRY": "false",
        "NO_UPDATE_NOTIFIER": "1",
        "NO_COLOR": "1",
    }
