"""Ask real hosts which skills a repository delivers, and which skills they see on a machine.

Hosts run offline, and may start a plugin's hooks and servers, so ask only about files you trust.

"delivered" is null when the host has no manifest to read. Every local plugin of a marketplace
is installed. A lone plugin is listed in a catalog of ours for hosts that install only from one.
A linked skill is named by the folder that really holds it.
In delivery.json, "from_git" installs from a git URL, and "hosts" limits who is asked.
In installed.json, "git" lists the repositories, "env" sets variables, "hosts" limits who is asked,
etc/ stands for /etc, and {root} for the parent of home/.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools import cases
from tools.oracle import loaders
from tools.oracle.sandbox import Box, Row

MARKETPLACES = {
    "claude-code": [".claude-plugin"],
    "codex": [".agents/plugins", ".claude-plugin", ".cursor-plugin"],
    "copilot-cli": [".", ".plugin", ".github/plugin", ".claude-plugin"],
}
PLUGINS = {
    "claude-code": [".claude-plugin"],
    "codex": [".", ".codex-plugin", ".claude-plugin", ".cursor-plugin"],
    "copilot-cli": [".plugin", ".", ".github/plugin", ".claude-plugin"],
}
COPIES = [
    ".claude/plugins/cache",
    ".codex/plugins/cache",
    ".copilot/installed-plugins",
    ".gemini/extensions",
    ".agents",
]
GIT_ADDRESS = "https://git.example.invalid/team/repo.git"
NOISE = re.compile(r"PATH aliases|^\u2718 Failed|^Caused by|^Ripgrep|^\s+at |^\W*$")


@dataclass
class User:
    """Someone at one host's command line. Keeps what the host complained about."""

    box: Box
    host: str
    messages: list[str] = field(default_factory=list)
    from_git: bool = False

    def address(self, repo: Path) -> str | Path:
        """The folder itself, or the URL of a repository in which it is committed."""
        if not self.from_git:
            return repo
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-C", repo]
        origin = self.box.home.parent / "origin.git"
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "test"], ["clone", "-q", "--bare", ".", origin]):
            subprocess.run([*git, *step], check=True, capture_output=True)
        # Most hosts take no file URL, so git itself turns an address into the local one.
        (self.box.home / ".gitconfig").write_text(f'[url "{origin.as_uri()}"]\n\tinsteadOf = {GIT_ADDRESS}\n')
        return GIT_ADDRESS

    def type(self, *argv: str | Path, answer: str = "") -> str | None:
        """The command's output, or None if it failed."""
        name = {"copilot-cli": "copilot", "skills-cli": "skills"}.get(self.host, self.host)
        program = self.box.binary(loaders.CLAUDE) if name == "claude-code" else self.box.modules / ".bin" / name
        with tempfile.TemporaryFile("w+", errors="replace") as out:
            command = self.box.command(program, *argv)
            done = subprocess.run(
                command, cwd=self.box.cwd, input=answer, stdout=out, stderr=subprocess.PIPE, text=True, check=False
            )
            out.seek(0)
            output = out.read()
        if done.returncode == 0:
            return output
        lines = [line.strip() for line in done.stderr.splitlines() if not NOISE.search(line)]
        said = [str(row.get("message") or row.get("error")) for row in as_rows(output)] or lines or [output.strip()]
        said = [line.removeprefix("Error: ") for line in said]
        self.messages.append(" ".join(dict.fromkeys(said)).rpartition("actions it may perform. ")[2])
        return None


def as_rows(text: str | bytes | None) -> list[Row]:
    try:
        data = json.loads(text or "")
    except ValueError:
        return []
    return [row for row in (data if isinstance(data, list) else [data]) if isinstance(row, dict)]


def first(repo: Path, folders: list[str], name: str) -> Path | None:
    return next((path for folder in folders if (path := repo / folder / name).is_file()), None)


def claude_sees(user: User) -> list[Path]:
    (dialog, usage), log = loaders.claude_replies(user.box, "get_skills_dialog", "get_context_usage")
    user.messages += re.findall(r"Plugin loading errors: (.*)", log)
    offered = [row for row in usage.get("skills", {}).get("skillFrontmatter", []) if "path" in row]
    found = [Path(row["path"]) for row in offered]
    # A skill that only the user may start has no row there: look for it where the host did.
    roots = re.findall(r"(?m)(?:user=|project=\[|, |skills?Path: )(/[^,\]\n]+)", log)
    for row in dialog["skills"]:
        if row["state"] != "off" and row["display_name"] not in {each["name"] for each in offered}:
            name = row["name"].rpartition(":")[2]
            places = [place for root in map(Path, roots) for place in (root / name, root) if place.name == name]
            found += [place / "SKILL.md" for place in places if (place / "SKILL.md").is_file()][:1]
    return found


def codex_sees(user: User) -> list[Path]:
    found = loaders.codex_skills(user.box)
    user.messages += [error["message"] for error in found["errors"]]
    return [Path(row["path"]) for row in found["skills"] if row["enabled"] and row["scope"] != "system"]


def copilot_sees(user: User) -> list[Path]:
    rows, log = user.box.run(user.box.modules / ".bin/copilot", "skill", "list", "--json", ok=(0, 1))
    user.messages += re.findall(r"(?m)^  \u2022 (.*)", log)
    return [Path(row["path"], "SKILL.md") for row in rows if row["enabled"] and row["source"] != "builtin"]


def gemini_sees(user: User) -> list[Path]:
    rows = re.findall(r"(?ms) \[(Enabled|Disabled)\]$.*?^  Location: +(.*?)$", user.type("skills", "list") or "")
    return [Path(path) for state, path in rows if state == "Enabled"]


def opencode_sees(user: User) -> list[Path]:
    return [path for row in loaders.opencode(user.box) if "error" not in row and (path := Path(row["path"])).is_file()]


def openclaw_sees(user: User) -> list[Path]:
    config = user.box.home / ".openclaw/openclaw.json"
    rows = loaders.openclaw_skills(
        user.box, "loadVisibleSkills", json.loads(config.read_bytes()) if config.exists() else {}
    )
    return paths_of(rows)


def paths_of(rows: list[Row]) -> list[Path]:
    return [Path(row["path"]) for row in rows if "error" not in row]


SEES: dict[str, Callable[[User], list[Path]]] = {
    "claude-code": claude_sees,
    "codex": codex_sees,
    "copilot-cli": copilot_sees,
    "gemini": gemini_sees,
    "opencode": opencode_sees,
    "pi": lambda user: paths_of(loaders.pi(user.box)),
    "openclaw": openclaw_sees,
    "cline": lambda user: paths_of(loaders.cline(user.box)),
    "hermes": lambda user: paths_of(loaders.hermes_skills(user.box)),
}
ROUTES = ["claude-code", "codex", "copilot-cli", "gemini", "skills-cli"]


def install_marketplace(user: User, manifest: Path, root: Path) -> None:
    flags = [] if user.host == "copilot-cli" else ["--json"]
    if (added := user.type("plugin", "marketplace", "add", user.address(root), *flags)) is None:
        return
    if flags:
        ids = [row["pluginId"] for row in as_rows(user.type("plugin", "list", "--available", "--json"))[0]["available"]]
    else:
        rows = as_rows(user.type("plugin", "marketplace", "browse", added.split('"')[1], "--json"))
        ids = [f"{row['name']}@{row['marketplace']}" for row in rows]
    entries = [entry for row in as_rows(manifest.read_bytes()) for entry in as_rows(json.dumps(row.get("plugins")))]
    sources = {entry.get("name"): json.dumps(entry.get("source")) for entry in entries}
    for plugin in dict.fromkeys(ids):
        if re.search(r'"(repo|url|package|command)": "(?!\./)', sources.get(plugin.rpartition("@")[0], "")):
            user.messages.append(f"({plugin} lives elsewhere and was not tried)")
        else:
            user.type("plugin", "add" if user.host == "codex" else "install", plugin, *flags)


def install(user: User, repo: Path) -> str | None:
    """Install all that `repo` offers and name the route taken."""
    if user.host == "skills-cli":
        user.type("add", user.address(repo), "--global", "--agent", "codex", "--skill", "*", "--yes", "--json")
        return "installer"
    if user.host == "gemini":
        if not (repo / "gemini-extension.json").is_file():
            return None
        user.type("extensions", "install", user.address(repo), "--consent", "--skip-settings", answer="y\n")
        return "extension"
    if manifest := first(repo, MARKETPLACES[user.host], "marketplace.json"):
        install_marketplace(user, manifest, repo)
        return "marketplace"
    if not (manifest := first(repo, PLUGINS[user.host], "plugin.json")):
        return None
    if user.host == "copilot-cli":
        user.type("plugin", "install", user.address(repo))
        return "direct"
    name = next((str(row["name"]) for row in as_rows(manifest.read_bytes()) if row.get("name")), "plugin")
    catalog = {"name": "shelf", "owner": {"name": "x"}, "plugins": [{"name": name, "source": f"./{repo.name}"}]}
    cases.write_file(manifest := repo.parent / ".claude-plugin/marketplace.json", json.dumps(catalog))
    install_marketplace(user, manifest, repo.parent)
    return "listed"


def files(root: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(root):
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def origin(path: Path, repo: Path) -> str | None:
    """The folder of `repo` that an installed SKILL.md came from: same bytes, most similar path."""
    twins = [
        file.relative_to(repo)
        for file in sorted(files(repo))
        if file.suffix == ".md" and not file.is_symlink() and file.read_bytes() == path.read_bytes()
    ]
    best = max(twins, key=lambda twin: (len(set(twin.parts) & set(path.parts)), -len(twin.parts)), default=None)
    if best is None or best.parent.name == "commands":  # a slash command, or a skill that the host made of one
        return None
    return (best.parent if best.name == "SKILL.md" else best).as_posix()


def user_at(tools: Path, host: str, home: Path, cwd: Path) -> User:
    for folder in (cwd, home / ".codex", home / ".cache", tools / "copilot-cache"):
        folder.mkdir(parents=True, exist_ok=True)
    if not (unpacked := home / ".cache/copilot").exists():  # or Copilot unpacks itself in every home
        unpacked.symlink_to(tools / "copilot-cache")
    return User(Box(tools, home, cwd, cwd), host)


def deliver(tools: Path, host: str, repo: Path, *, from_git: bool = False) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        base = Path(scratch).resolve()
        user = user_at(tools, host, base / "home", base / "home/work")
        copy = Path(shutil.copytree(repo, base / "shelf/repo", symlinks=True))
        user.from_git = from_git
        if (route := install(user, copy)) is None:
            return {"route": None, "delivered": None, "message": "", "copied": []}
        if route in ("installer", "extension", "direct"):  # as a temporary clone would be
            shutil.rmtree(copy)
        found = SEES[host](user) if host in SEES else list(user.box.home.glob(".agents/skills/*/SKILL.md"))
        copies = {path.read_bytes() for folder in COPIES for path in files(user.box.home / folder)}
        message = re.sub(r"temp_local_\w+", "temp", " ".join(" | ".join(dict.fromkeys(user.messages)).split()))
        return {
            "route": route,
            "delivered": sorted({name for path in found if path.is_file() and (name := origin(path, repo))}),
            "message": message.replace(str(copy), "REPO").replace(str(user.box.home), "~").replace(str(base), ""),
            "copied": sorted(path.relative_to(repo).as_posix() for path in files(repo) if path.read_bytes() in copies),
        }


def sees(tools: Path, host: str, root: Path, case: Row) -> list[str]:
    """The skills that a host lists on the machine below `root`."""
    user = user_at(tools, host, root / "home", root / case["cwd"])
    user.box.environment = cases.environment_of(case, root)
    if (root / "etc").exists():
        user.box.etc = root / "etc"
    found = set()
    for path in SEES[host](user):
        skill = path.parent if path.name.lower() == "skill.md" else path
        found.add((root / skill.relative_to("/") if skill.is_relative_to("/etc") else skill).resolve())
    return sorted(path.relative_to(root).as_posix() for path in found)


def record(tools: Path, case: Row, *, from_git: bool = False) -> Row:
    def write(root: Path) -> Path:
        for name, spec in case["files"].items():
            cases.write_file(root / name, spec.replace("{root}", str(root)) if isinstance(spec, str) else spec)
        for name in case.get("git", []):
            subprocess.run(["git", "init", "-q", root / name], check=True)
        return root

    with tempfile.TemporaryDirectory() as scratch:
        base = Path(scratch).resolve()
        if "cwd" in case:
            hosts = case.get("hosts", SEES)
            return case | {"sees": {host: sees(tools, host, write(base / host), case) for host in hosts}}
        repo = write(base / "repo")
        from_git = case.get("from_git", from_git)
        rows = {host: deliver(tools, host, repo, from_git=from_git) for host in case.get("hosts", ROUTES)}
        result: dict[str, Any] = {
            "delivered": {host: row["delivered"] for host, row in rows.items()},
            "routes": {host: row["route"] for host, row in rows.items() if row["route"]},
            "messages": {host: row["message"][:400] for host, row in rows.items() if row["message"]},
        }
    if "watch" in case:  # hosts that load in place copy nothing, and are left out
        copiers = {host: row["copied"] for host, row in rows.items() if row["copied"]}
        result["arrives"] = {host: [name for name in case["watch"] if name in copiers[host]] for host in copiers}
    return case | result
