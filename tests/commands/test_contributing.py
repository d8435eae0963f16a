"""The steps in CONTRIBUTING.md work, in a copy of the project."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support import ROOT

GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")


def _blocks(language):
    return [dedent(text) for text in re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", GUIDE)]


@pytest.mark.slow
def test_a_rule_and_a_host_can_be_added_as_described(tmp_path):
    for name in ("skilllint", "rules", "lsp", "tools", "tests", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("node_modules", "__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    [rule], [profile] = _blocks("python"), _blocks("yaml")
    (tmp_path / "skilllint/checks/frontmatter/style.py").write_text(rule, encoding="utf-8")
    (tmp_path / "rules/skilllint_rules/hosts/example.yaml").write_text(profile, encoding="utf-8")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(tmp_path / "rules")])}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    assert 'Add "frontmatter.style" to MODULES_BY_SUBJECT' in run("-m", "skilllint", "explain").stderr
    registry = tmp_path / "skilllint/checks/__init__.py"
    text = registry.read_text(encoding="utf-8")
    registry.write_text(
        text.replace('"frontmatter.names"', '"frontmatter.names", "frontmatter.style"'), encoding="utf-8"
    )

    commands = [line for block in _blocks("sh") for line in block.splitlines()]
    assert commands
    for line in commands:
        program, *arguments = shlex.split(line.removeprefix("uv run --group dev "))
        done = run(*arguments) if program == "python" else run("-m", program, "-n0", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "shouted-description" in (tmp_path / "rules/README.md").read_text(encoding="utf-8")
