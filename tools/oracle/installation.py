"""Installs the pinned or the newest version of each host."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

PINS = {
    "skills-ref": "skills-ref==0.1.1",
    "fastmcp": "fastmcp==4.2.10",
    "mcp-use": "@mcp-use/cli@4.1.14",  # the loader that mcp-use 2.5.2 depends on
    "claude-code": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "copilot-cli": "@github/copilot@1.0.102",
    "gemini": "@google/gemini-cli@0.72.0",
    "opencode": "opencode-ai@1.19.5",
    "skills-cli": "skills@1.7.4",
    "pi": "@earendil-works/pi-coding-agent@1.11.0",
    "openclaw": "openclaw@2026.9.2",
    "cline": "cline@3.0.76",
    "hermes": "hermes-agent==0.19.0",
}
# These have large dependency trees, so each is installed in a directory of its own.
SEPARATE = ("pi", "openclaw", "cline", "hermes")
NODE = "22.22.3"


def package_name(pin: str) -> str:
    return re.split(r"==|(?<=.)@", pin)[0]


def installed_version(tools: Path, host: str) -> str:
    name = package_name(PINS[host])
    if "==" in PINS[host]:
        python = tools / (host if host in SEPARATE else "venv") / "bin/python"
        code = f"import importlib.metadata as metadata; print(metadata.version({name!r}))"
        return subprocess.check_output([python, "-c", code], text=True).strip()
    prefix = tools / host if host in SEPARATE else tools
    return str(json.loads((prefix / "node_modules" / name / "package.json").read_bytes())["version"])


def pip_install(venv: Path, pins: list[str], *, newest: bool) -> None:
    packages = [package_name(pin) for pin in pins] if newest else pins
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    pip = [venv / "bin/python", "-m", "pip", "install", "-q", "--upgrade", "--only-binary=:all:"]
    subprocess.run([*pip, *packages], check=True)


def npm_install(prefix: Path, pins: list[str], *, newest: bool) -> None:
    packages = [f"{package_name(pin)}@latest" for pin in pins] if newest else pins
    options = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(["npm", "install", "--prefix", prefix, *options, *packages], check=True)


def install(tools: Path, *, newest: bool = False) -> None:
    """Needs micromamba and npm. No package's install script is run."""
    if missing := [name for name in ("micromamba", "npm", "unshare") if not shutil.which(name)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    tools.mkdir(parents=True, exist_ok=True)
    node = "nodejs" if newest else f"nodejs={NODE}"
    subprocess.run(["micromamba", "create", "-qy", "-p", tools / "node", "-c", "conda-forge", node], check=True)
    shared = [pin for host, pin in PINS.items() if host not in SEPARATE]
    pip_install(tools / "venv", [pin for pin in shared if "==" in pin], newest=newest)
    npm_install(tools, [pin for pin in shared if "==" not in pin], newest=newest)
    for host in SEPARATE:
        installer = pip_install if "==" in PINS[host] else npm_install
        installer(tools / host, [PINS[host]], newest=newest)
    # The skills CLI exports nothing: keep a copy whose entry point is swapped for an export.
    cli = tools / "node_modules/skills/dist/cli.mjs"
    source, count = re.subn(r"(?m)^main\(\).*$", "export { discoverSkills };", cli.read_text("utf-8"))
    assert count == 1, "the entry point of the skills CLI has changed"
    cli.with_name("exposed.mjs").write_text(source, "utf-8")
