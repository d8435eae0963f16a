"""Runs a host without a network, with an empty environment and a throw-away home. Linux only.

The file system is not sandboxed and OpenCode's parser can evaluate JavaScript
frontmatter, so ask only about skills you trust.
"""

from __future__ import annotations

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

TIMEOUT = "300"
ENV = {
    "LANG": "C.UTF-8",
    "NO_COLOR": "1",
    "DO_NOT_TRACK": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "COPILOT_AUTO_UPDATE": "false",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_PURE": "1",
    "PI_OFFLINE": "1",
    "npm_config_offline": "true",
}

# One loader's word on one skill: "path" plus either "error" or "name" and "description".
Row = dict[str, Any]


@dataclass
class Box:
    """An offline place to run one loader. `root` is linked as ~/.agents/skills."""

    tools: Path
    home: Path
    root: Path
    start: Path | None = None
    environment: dict[str, str] = field(default_factory=dict)
    etc: Path | None = None  # files that the host, and nothing else, sees in /etc

    @property
    def cwd(self) -> Path:
        return self.start or self.home / "work"

    @property
    def modules(self) -> Path:
        return self.tools / "node_modules"

    def binary(self, pattern: str) -> Path:
        """A platform package's program. The shortest path is the glibc, non-baseline build."""
        return min(self.modules.glob(pattern), key=lambda path: len(str(path)))

    def command(self, *argv: str | Path) -> list[str]:
        path = f"{self.tools / 'node' / 'bin'}{os.pathsep}{os.defpath}"
        env = [f"{key}={value}" for key, value in {**ENV, **self.environment, "HOME": self.home, "PATH": path}.items()]
        offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        if self.etc:
            mount = 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"'
            offline += ["--mount", "sh", "-c", mount, str(self.etc)]
        return ["timeout", TIMEOUT, *offline, "env", "-i", *env, *map(str, argv)]

    def run(self, *argv: str | Path, ok: tuple[int, ...] = (0,)) -> tuple[Any, str]:
        """Return parsed stdout and stderr. Files, as a CLI may exit before a pipe drains."""
        out, err = self.home / "stdout", self.home / "stderr"
        with out.open("wb") as stdout, err.open("wb") as stderr:
            code = subprocess.call(
                self.command(*argv), cwd=self.cwd, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
        log = err.read_text("utf-8", "replace")
        if code not in ok or not out.stat().st_size:
            raise RuntimeError(f"{argv[0]} exited with {code}: {log[-2000:]}")
        return json.loads(out.read_bytes()), log

    def python(self, code: str, *args: str | Path, venv: str = "venv") -> list[Row]:
        program = f"import json, sys, pathlib\nrows = []\n{code}\nprint(json.dumps(rows))"
        return list(self.run(self.tools / venv / "bin/python", "-c", program, *args)[0])

    def node(self, code: str, module: Path, *args: str | Path) -> tuple[Any, str]:
        program = (
            "const [url, ...args] = process.argv.slice(1), host = await import(url), rows = [];\n"
            f"{code}\nprocess.stdout.write(JSON.stringify(rows), () => process.exit(0));"
        )
        return self.run("node", "--input-type=module", "-e", program, module.as_uri(), *args)
