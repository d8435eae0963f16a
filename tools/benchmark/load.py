"""The preview under load: many readers, clients that stall or vanish, and a burst of changes."""

import asyncio
import itertools
import json
import re
import socket
import subprocess
import time
from hashlib import sha256
from statistics import median, quantiles

import httpx2
import psutil

from tools.benchmark.commands import PROGRAMS
from tools.benchmark.growth import lay_out, skills

SKILLS = 1000
CLIENTS = 50
SECONDS = 20
ROUNDS = 8
_VERSION = "2026-07-28"
_META = {"io.modelcontextprotocol/protocolVersion": _VERSION, "io.modelcontextprotocol/clientCapabilities": {}}


def _request(method, **params):
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": _VERSION,
        "Mcp-Method": method,
        **({"Mcp-Name": params["uri"]} if method == "resources/read" else {}),
    }
    return headers, json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": _META}})


def _text(number, version):
    return f"---\nname: s{number}\ndescription: Skill {number}, version {version}.\n---\n\n" + f"{version}\n" * 400


def _digest(text):
    return f"sha256:{sha256(text.encode()).hexdigest()}"


class _Load:
    def __init__(self, root, url, client):
        self._root, self._url, self._client = root, url, client
        self._versions = itertools.count(1)
        self.waits, self.mixed = [], 0

    def rewrite(self, number):
        """As editors save: whole, by a rename."""
        (draft := self._root.parent / "draft").write_text(_text(number, version := next(self._versions)))
        draft.replace(self._root / f"s{number}" / "SKILL.md")
        return version

    async def _call(self, method, **params):
        headers, body = _request(method, **params)
        start = time.perf_counter()
        reply = await self._client.post(self._url, headers=headers, content=body)
        self.waits.append(time.perf_counter() - start)
        return reply.json()["result"]

    async def version_of(self, number):
        """Counts each reply whose parts come from two versions."""
        entry = (await self._call("skills/get", uri=(uri := f"skill://s{number}/SKILL.md")))["skill"]
        version = int(re.search(r"version (\d+)", entry["frontmatter"]["description"])[1])
        self.mixed += entry["resources"][0]["digest"] != _digest(_text(number, version))
        text = (await self._call("resources/read", uri=uri))["contents"][0]["text"]
        self.mixed += text != _text(number, int(text.split()[-1]))
        return version

    def misbehave(self):
        """Sockets that stop in mid-request, listen and never read, or ask and are gone."""
        port, stalled = int(re.search(r":(\d+)/", self._url)[1]), []
        listen = _request("subscriptions/listen", notifications={"resourcesListChanged": True})
        for (headers, body), missing, vanishes in ((listen, 0, False), (listen, 9, False), (listen, 0, True)):
            lines = {**headers, "Host": f"127.0.0.1:{port}", "Content-Length": len(body) + missing}
            head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
            for _ in range(CLIENTS):
                (connection := socket.create_connection(("127.0.0.1", port))).sendall(
                    f"POST /mcp HTTP/1.1\r\n{head}\r\n{body}".encode()
                )
                connection.close() if vanishes else stalled.append(connection)
        return stalled

    async def round(self):
        async def read(number):
            while time.monotonic() < end:
                await self.version_of(number % 10)

        async def write():
            for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
                self.rewrite(number % 10)
                await asyncio.sleep(0.05)

        stalled, end = self.misbehave(), time.monotonic() + SECONDS
        await asyncio.gather(write(), *map(read, range(CLIENTS)))
        for connection in stalled:
            connection.close()

    async def burst(self):
        start, last = time.perf_counter(), [self.rewrite(number) for number in range(SKILLS)][-1]
        while await self.version_of(SKILLS - 1) != last:
            await asyncio.sleep(0.05)
        return time.perf_counter() - start


def measure(folder, _runs):
    files = {path: _text(number, 0) for number, path in enumerate(skills(SKILLS))}
    return asyncio.run(_measure(lay_out(folder.with_name("load"), files) / "skills"))


async def _measure(root):
    command = [PROGRAMS / "skilllint", "preview", "--port", "0", root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            async with httpx2.AsyncClient(timeout=60, trust_env=False) as client:
                load, memory, bursts = _Load(root, re.search(r"http\S+", server.stdout.readline())[0], client), [], []
                for _ in range(ROUNDS):
                    await load.round()
                    bursts.append(await load.burst())
                    memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        finally:
            server.terminate()
    waits = f"{1000 * median(load.waits):.0f} ms, {1000 * quantiles(load.waits, n=100)[-1]:.0f} ms"
    return [
        ("replies that mix two versions", f"{load.mixed} of {len(load.waits):,}"),
        (f"wait with {CLIENTS} readers, median and 99th percentile", waits),
        (f"from {SKILLS:,} changes to the last being served, median", f"{median(bursts):.2f} s"),
        (f"memory after each round of {SECONDS} s and a burst", ", ".join(f"{each:.0f} MiB" for each in memory)),
    ]
