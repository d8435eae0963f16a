"""Runs a host's own install, update, disable and uninstall commands, and records what it sees after each.

Each step becomes a case like those in installed.json, with the files that the host wrote.
"""

import json
import re
import tempfile
from pathlib import Path

from tools import cases, routes
from tools.random_repositories import skill_text

PLUGIN = "kit@shop"
# For each host, the command line of each step. {address} is the repository's path or URL.
COMMANDS = {
    "claude-code": {
        "add": "plugin marketplace add {address}",
        "install": f"plugin install {PLUGIN}",
        "refresh": "plugin marketplace update shop",
        "update": f"plugin update {PLUGIN}",
        "disable": f"plugin disable {PLUGIN}",
        "enable": f"plugin enable {PLUGIN}",
        "uninstall": f"plugin uninstall {PLUGIN}",
    },
    "codex": {
        "add": "plugin marketplace add {address}",
        "install": f"plugin add {PLUGIN}",
        "refresh": "plugin marketplace upgrade",
        "update": f"plugin add {PLUGIN}",
        "uninstall": f"plugin remove {PLUGIN}",
    },
    "copilot-cli": {
        "add": "plugin marketplace add {address}",
        "install": f"plugin install {PLUGIN}",
        "refresh": "plugin marketplace update shop",
        "update": f"plugin update {PLUGIN}",
        "disable": f"plugin disable {PLUGIN}",
        "enable": f"plugin enable {PLUGIN}",
        "uninstall": f"plugin uninstall {PLUGIN}",
    },
    "gemini": {
        "install": "extensions install {address} --consent --skip-settings",
        "update": "extensions update kit",
        "disable": "extensions disable kit",
        "enable": "extensions enable kit",
        "uninstall": "extensions uninstall kit",
    },
}
# "link" and "direct" install a local plugin without a marketplace, by these commands.
OTHER_SOURCES = {
    "link": {"install": "extensions link {address} --consent"},
    "direct": {
        "add": None,
        "refresh": None,
        "install": "plugin install {address}/kit",
        **{step: f"plugin {step} kit" for step in ("update", "disable", "enable", "uninstall")},
    },
}
SCENARIOS = [(host, source) for host in COMMANDS for source in ("git", "folder")]
SCENARIOS += [("gemini", "link"), ("copilot-cli", "direct")]
# "edit" adds a skill and keeps the version. "release" adds a skill and raises the version.
STEPS = ["start", "add", "install", "edit", "refresh", "update", "release", "refresh", "update"]
STEPS += ["disable", "enable", "uninstall"]
# What a case keeps of a home, besides the copies of the repository's own files.
STATE_FILE = re.compile(
    r"home/\.\w+/((settings|config|trustedFolders)\.(json|toml)|plugins/\w+\.json|extensions/.*\.json)"
)


class Lifecycle:
    def __init__(self, tools, host, source, root):
        self.host = host
        self.source = source
        self.commands = COMMANDS[host] | OTHER_SOURCES.get(source, {})
        self.root = root
        self.repository = root / "repo"
        self.user = routes.user_at(tools, host, root / "home", root / "home/work")
        self.plugin = self.repository if host == "gemini" else self.repository / "kit"
        self.written = set()
        if source == "git":
            # Most hosts take no file URL, so git itself turns the address into the local one.
            rewrite = f'[url "{self.repository.as_uri()}"]\n\tinsteadOf = {routes.GIT_ADDRESS}\n'
            cases.write_file(root / "home/.gitconfig", rewrite)
        self.publish("alpha", "1.0.0")

    def write(self, path, text):
        cases.write_file(path, text)
        self.written.add(text)

    def publish(self, skill, version):
        manifest = json.dumps({"name": "kit", "version": version})
        self.write(self.plugin / f"skills/{skill}/SKILL.md", skill_text(skill, skill))
        if self.host == "gemini":
            self.write(self.plugin / "gemini-extension.json", manifest)
        else:
            marketplace = {"name": "shop", "owner": {"name": "x"}, "plugins": [{"name": "kit", "source": "./kit"}]}
            self.write(self.plugin / ".claude-plugin/plugin.json", manifest)
            self.write(self.repository / ".claude-plugin/marketplace.json", json.dumps(marketplace))
        if self.source == "git":
            cases.make_repository({"commit": True}, self.repository)

    def take(self, step):
        """Returns whether the host has such a step."""
        if step == "edit":
            self.publish("beta", "1.0.0")
        elif step == "release":
            self.publish("gamma", "1.1.0")
        elif command := self.commands.get(step):
            address = routes.GIT_ADDRESS if self.source == "git" else self.repository
            words = [word.format(address=address) for word in command.split()]
            self.user.type(*words, answer="y\n")
        else:
            return step == "start"
        return True

    def sees(self):
        seen = {path.parent.resolve() for path in routes.SEES[self.host](self.user)}
        return sorted(path.relative_to(self.root).as_posix() for path in seen)

    def files(self):
        kept = {}
        for path in sorted(routes.files(self.root)):
            name = path.relative_to(self.root).as_posix()
            if path.suffix not in (".json", ".toml", ".md") or ".git" in path.parts:
                continue
            text = path.read_text("utf-8", "replace")
            if text in self.written or STATE_FILE.fullmatch(name):
                kept[name] = text.replace(str(self.root), "{root}")
        return kept


def record(tools, host, source):
    """Returns a case for each step, and the answers of `doctor` on the live home that differ from the host's."""
    recorded, wrong = [], []
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        lifecycle = Lifecycle(tools, host, source, root)
        for number, step in enumerate(STEPS):
            if not lifecycle.take(step):
                continue
            case = {"id": f"{host}-{source}-{number}-{step}", "cwd": "home/work", "git": [], "healthy": True}
            case["sees"] = {host: lifecycle.sees()}
            case["messages"] = [message.replace(str(root), "{root}") for message in lifecycle.user.messages]
            case["files"] = lifecycle.files()
            lifecycle.user.messages.clear()
            recorded.append(case)
            wrong += cases.wrong_doctor_answers(case, root)
    return recorded, wrong
