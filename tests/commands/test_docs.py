"""The commands in the tutorial, the README and the command reference print what those pages show."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support import ROOT, SKILLLINT, Folder, posix_only, program

TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
_STEP = re.compile(r"(?ms)Save this as `(?P<path>[^`]+)`:\n\n```\w+\n(?P<text>.*?)^```|^```console\n(?P<shell>.*?)^```")


def _commands(transcript):
    """Each command's arguments, with the output shown below it."""
    for part in re.split(r"(?m)^\$ ", transcript)[1:]:
        command, _, shown = part.partition("\n")
        yield shlex.split(command), shown


def _assert_printed(shown, printed):
    """A line of three dots stands for any number of lines."""
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines())
    assert re.fullmatch(rf"\n*{pattern}", printed), f"The page shows:\n{shown}\nThe command printed:\n{printed}"


def _follow(page, project, replacements):
    commands_run = 0
    for step in _STEP.finditer(page):
        if step["path"]:
            text = re.sub("URL|COMMIT", lambda found: replacements[found[0]], step["text"])
            project.write({step["path"]: text})
            continue
        for (name, *arguments), shown in _commands(step["shell"]):
            if name == "skilllint":
                done = project.run(*arguments)
            elif name == "git":
                done = project.git(*arguments, check=False)
            else:
                command = [sys.executable, "-m", name.replace("-", "_"), *arguments]
                done = subprocess.run(command, cwd=project.path, capture_output=True, text=True, check=True)
            _assert_printed(shown, done.stderr + done.stdout)
            commands_run += 1
    assert commands_run


@pytest.fixture
def support(folder):
    (folder / "support").mkdir()
    return Folder(folder / "support")


def test_the_tutorial_creates_breaks_and_fixes_a_plugin(support):
    _follow(TUTORIAL.partition("## 4.")[0], support, {})


@pytest.mark.slow
@posix_only
def test_the_whole_tutorial_works_with_real_pre_commit(support, tmp_path, monkeypatch):
    actionlint = program("actionlint")
    # The real hook definition, run with the installed skilllint so that no package index is needed.
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    source = Folder(tmp_path / "hooks")
    source.write({".pre-commit-hooks.yaml": yaml.dump([hook | {"language": "system"} for hook in hooks])})
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "hooks"]):
        source.git(*command)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    monkeypatch.setenv("PATH", os.path.dirname(SKILLLINT), prepend=os.pathsep)

    _follow(TUTORIAL, support, {"URL": str(source.path), "COMMIT": source.git("rev-parse", "HEAD").stdout.strip()})

    assert support.git("log", "--format=%s").stdout == "Add the refund skill\n"
    done = subprocess.run([actionlint], cwd=support.path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    step = yaml.safe_load(support.read(".github/workflows/skills.yml"))["jobs"]["check"]["steps"][-1]
    assert step["with"].keys() <= yaml.safe_load((ROOT / "action.yml").read_bytes())["inputs"].keys()


def test_the_command_reference_shows_real_output(folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    _follow((ROOT / "docs/commands.md").read_text(encoding="utf-8"), folder, {})


def test_the_readme_shows_the_real_example_and_its_finding(folder):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    skill, finding = re.findall(r"(?ms)^```(?:yaml|text)\n(.*?)^```", readme)[:2]
    shutil.copytree(ROOT / "examples", folder / "examples")
    assert folder.read("examples/skills/incident-report/SKILL.md").replace("\r\n", "\n").startswith(skill)
    assert finding in folder.run("check", "examples", code=0).stdout


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"](docs/{page.name}) |" not in readme] == []
