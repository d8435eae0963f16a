"""The language server, with the whole folder as its workspace."""

import itertools
import time
from statistics import median

import psutil

from tools.benchmark.commands import PROGRAMS, typical_skill
from tools.benchmark.growth import lay_out, skills
from tools.lsp_client import StrictClient

EDITS = 1000
TABS = 60
EVENTS = 500
LARGE = 12_000


def _timed(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def _open(client, path):
    text = path.read_text(encoding="utf-8")
    client.notify(
        "textDocument/didOpen", textDocument={"uri": path.as_uri(), "languageId": "skill", "version": 0, "text": text}
    )


def measure_large(folder, runs):
    """A keystroke must cost the same here."""
    return measure(lay_out(folder.with_name("large"), skills(LARGE)), runs)


def measure(folder, _runs):
    path = typical_skill(folder)
    uri, text = path.as_uri(), path.read_text(encoding="utf-8")
    client = StrictClient(PROGRAMS / "skilllint-lsp", folder)
    start = time.perf_counter()
    _open(client, path)

    def is_answer(message, version):
        params = message.get("params") or {}
        return message.get("method") == "textDocument/publishDiagnostics" and params.get("version") == version

    def edit(version):
        broken = text.replace("description:", f"key{version}: a: b\ndescription:", 1)
        client.notify(
            "textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=[{"text": broken}]
        )
        client.wait_for(lambda message: is_answer(message, version))

    def complete():
        reply = client.request(
            "textDocument/completion", textDocument={"uri": uri}, position={"line": 1, "character": 0}
        )
        assert reply["result"]

    def memory():
        return psutil.Process(client.process.pid).memory_info().rss / 2**20

    client.wait_for(lambda message: is_answer(message, 0))
    yield "first diagnostics of the open file", f"{time.perf_counter() - start:.2f} s"
    client.wait_for(lambda message: message.get("method") == "window/logMessage")
    yield "end of the workspace scan", f"{time.perf_counter() - start:.2f} s"
    waits = [_timed(lambda: edit(1))]
    before = memory()
    waits += (_timed(lambda version=version: edit(version)) for version in range(2, EDITS + 1))
    yield "from an edit to its diagnostics, median", f"{median(waits):.0f} ms"
    yield "completion, median", f"{median(_timed(complete) for _ in range(100)):.1f} ms"
    yield f"memory before and after {EDITS:,} edits", f"{before:.0f} MiB, {memory():.0f} MiB"
    others = sorted(each for each in folder.rglob("SKILL.md") if each.is_file() and each != path)[:EVENTS]
    versions = itertools.count(EDITS + 1)
    yield from _chores(client, others, lambda: edit(next(versions)))
    client.close()


def _chores(client, others, edit):
    """Each is timed up to the answer to the next edit."""

    def close_tabs():
        for path in others[:TABS]:
            client.notify("textDocument/didClose", textDocument={"uri": path.as_uri()})
        edit()

    def send_events():
        for path in others:
            client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2}])
        edit()

    for path in others[:TABS]:
        _open(client, path)
    edit()
    yield f"closing {TABS} tabs", f"{_timed(close_tabs):.0f} ms"
    yield f"{EVENTS} file events, one by one", f"{_timed(send_events):.0f} ms"
