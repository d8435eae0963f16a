"""Records what the real hosts do with valid, missing, wrong-type and malformed values of each manifest field.

    python -m tools.manifest_fields [--hosts DIR] [--new]

A probe is a repository with one plugin, one skill and one changed field. Its result in a host is "loads", "plugin" (the
skill does not load) or "marketplace" (the marketplace cannot be added). Copilot CLI installs from git, where it is
stricter. Codex and Copilot CLI are driven through their JSON-RPC servers, so that one process tries many probes.
"""

import argparse
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import cases, routes
from tools.manifest_probes import MISSING, PORTABLE_SCHEMA, probes

RECORDING = "manifest-fields"
GIT_SERVER = "https://git.example.invalid/"
PROBES_PER_HOME = 40


def files_of(probe, number=0):
    """The probe's repository. `number` makes its names unique."""
    name = f"kit{number}"
    entry = {"name": name, "source": "./kit"}
    marketplace = {"name": f"shop{number}", "owner": {"name": "Ann"}, "plugins": [entry]}
    manifest = {"name": name, "version": "1.0.0"}
    files = {
        ".claude-plugin/marketplace.json": marketplace,
        "kit/.claude-plugin/plugin.json": manifest,
    }
    changed = {"marketplace": [marketplace], "entry": [entry], "both": [entry, manifest]}.get(probe["in"], [manifest])
    if probe["in"] == "portable":
        manifest["$schema"] = PORTABLE_SCHEMA
        files["kit/plugin.json"] = files.pop("kit/.claude-plugin/plugin.json")
    elif probe["in"] == "other-entry":
        changed = [{"name": "other", "source": "./other"}]
        marketplace["plugins"] += changed
    elif probe["in"] == "extension":
        files = {"gemini-extension.json": manifest}
    for table in changed:
        for key in probe.get("keys") or [probe["key"]]:
            table[key] = probe.get("value")
            if "value" not in probe:
                del table[key]
    files = {path: json.dumps(table) for path, table in files.items()}
    root = "" if probe["in"] == "extension" else "kit/"
    skill = f"---\nname: probe{number}\ndescription: Says hello.\n---\nSay hello.\n"
    return files | {
        f"{root}skills/probe{number}/SKILL.md": skill,
        f"{root}parts/a.md": "---\nname: a\ndescription: A part.\n---\nText.\n",
        f"{root}parts/a.json": "{}",
        f"{root}parts/a.d.ts": "export {};\n",
    }


class Server:
    """A host's JSON-RPC server. Messages are separated by newlines, or have a Content-Length header."""

    def __init__(self, user, *argv, has_headers):
        self._has_headers = has_headers
        self._process = subprocess.Popen(
            user.box.command(*argv),
            cwd=user.box.cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def call(self, method, **params):
        """Returns the error message, or "" on success."""
        body = json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).encode()
        self._process.stdin.write(
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if self._has_headers else body + b"\n"
        )
        self._process.stdin.flush()
        while (reply := self._read()).get("id") != method:
            pass
        return reply.get("error", {}).get("message", "")

    def _read(self):
        output = self._process.stdout
        if not self._has_headers:
            return json.loads(output.readline())
        length = int(output.readline().partition(b":")[2])
        output.readline()
        return json.loads(output.read(length))

    def close(self):
        self._process.terminate()
        self._process.communicate()


def names_in(repo):
    marketplace = json.loads((repo / ".claude-plugin/marketplace.json").read_bytes())
    entries = marketplace.get("plugins")
    plugin = entries[0].get("name") if entries and isinstance(entries, list) and isinstance(entries[0], dict) else ""
    return str(plugin), str(marketplace.get("name"))


def error_of(user, *argv, answer=""):
    return "" if user.type(*argv, answer=answer) is not None else user.messages[-1] or "failed"


# Each of these yields, for each repository, the error from adding its marketplace and the error from installing.
def claude_installs(user, repos):
    for repo in repos:
        rejected = error_of(user, "plugin", "marketplace", "add", repo, "--json")
        yield rejected, rejected or error_of(user, "plugin", "install", "--json", "--", "@".join(names_in(repo)))


def codex_installs(user, repos):
    server = Server(user, user.box.modules / ".bin/codex", "app-server", has_headers=False)
    server.call("initialize", clientInfo={"name": "skilllint", "version": "0"})
    for repo in repos:
        rejected = server.call("marketplace/add", source=str(repo))
        path = str(repo / ".claude-plugin/marketplace.json")
        yield rejected, rejected or server.call("plugin/install", marketplacePath=path, pluginName=names_in(repo)[0])
    server.close()


def copilot_installs(user, repos):
    (user.box.home / ".gitconfig").write_text(f'[url "{repos[0].parent.as_uri()}/"]\n\tinsteadOf = {GIT_SERVER}\n')
    server = Server(user, user.box.modules / ".bin/copilot", "--server", "--stdio", has_headers=True)
    for repo in repos:
        cases.make_repository({"commit": True}, repo)
        rejected = server.call("plugins.marketplaces.add", source=GIT_SERVER + repo.name)
        yield rejected, rejected or server.call("plugins.install", source="@".join(names_in(repo)))
    server.close()


def gemini_installs(user, repos):
    for repo in repos:
        yield "", error_of(user, "extensions", "install", repo, "--consent", "--skip-settings", answer="y\n")


INSTALLS = {
    "claude-code": claude_installs,
    "codex": codex_installs,
    "copilot-cli": copilot_installs,
    "gemini": gemini_installs,
}


def hosts_for(probe):
    return {"extension": ["gemini"], "portable": ["codex", "copilot-cli"]}.get(probe["in"], list(routes.MARKETPLACES))


def record(tools, host, batch):
    """Adds the host's result, and its message if it gave one, to each probe."""
    with tempfile.TemporaryDirectory() as scratch:
        base = Path(scratch).resolve()
        repos = [base / f"repo{number}.git" for number in range(len(batch))]
        for number, probe in enumerate(batch):
            for path, text in files_of(probe, number).items():
                cases.write_file(repos[number] / path, text)
        user = routes.user_at(tools, host, base / "home", base / "home/work")
        errors = list(INSTALLS[host](user, repos))
        loaded = {path.parent.name for path in routes.SEES[host](user)}
    for number, (probe, (rejected, failed)) in enumerate(zip(batch, errors, strict=True)):
        result = "loads" if f"probe{number}" in loaded else "marketplace" if rejected else "plugin"
        probe.setdefault("results", {})[host] = result
        if failed:
            message = re.sub(r"Request \S+ failed with message: |\S*/tmp\S+ ?", "", " ".join(failed.split()))
            probe.setdefault("messages", {})[host] = message[-140:]


def label(probe):
    return f"{probe['in']}: {probe['key']} = {json.dumps(probe['value']) if 'value' in probe else MISSING}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hosts", type=lambda text: Path(text).resolve(), default=".tools/hosts", help="their folder")
    parser.add_argument("--new", action="store_true", help="only the probes that have no recording")
    parser.add_argument("--host", choices=INSTALLS, action="append", help="only this host")
    arguments = parser.parse_args()
    known = {label(probe): probe for probe in cases.load(RECORDING)}
    everything = [known.get(label(probe), probe) for probe in probes()]
    with ThreadPoolExecutor(2) as pool:
        for host in arguments.host or INSTALLS:
            wanted = [probe for probe in everything if host in hosts_for(probe)]
            if arguments.new:
                wanted = [probe for probe in wanted if host not in probe.get("results", ())]
            batches = [wanted[start : start + PROBES_PER_HOME] for start in range(0, len(wanted), PROBES_PER_HOME)]
            for job in [pool.submit(record, arguments.hosts, host, batch) for batch in batches]:
                job.result()
            cases.save(RECORDING, everything)


if __name__ == "__main__":
    main()
