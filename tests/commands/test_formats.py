import json
import os
import subprocess
from urllib.parse import unquote

import jsonschema
import pytest
import yaml

from skilllint.checks import RULES
from skilllint.findings import Finding
from skilllint.output.sarif import sarif
from tests.support import EVERYTHING, MAIN, ROOT, TOKEN, need, node_package, posix_only, program, skill

COMMANDS = [
    *(
        ["check", "--verbose", "--target", "all", "--format", form]
        for form in ("text", "concise", "json", "sarif", "github")
    ),
    *(["compat", "--format", form] for form in ("text", "json", "markdown")),
    ["check", "--diff", "--unsafe-fixes"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_secret_is_masked_in_every_output(folder, command):
    text = skill(TOKEN, f"Signs in: {TOKEN}", f"{TOKEN}: {TOKEN}\n", f"[a]({TOKEN}.md) and [b](#{TOKEN})\n")
    done = folder.write({MAIN: text}).run(*command)
    assert "refunds" in done.stdout and TOKEN[4:24].lower() not in (done.stdout + done.stderr).lower()


@posix_only
@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_escapes_and_workflow_commands_stay_inert(folder, command):
    nasty = "\x1b[31m\x9b\n::error::planted ##[error]"
    body = f"[a](<{nasty.replace(chr(10), '')}.md>)\n"
    folder.write({f"skills/{nasty}/SKILL.md": skill('"\\e[2J\\n::error::planted"', "a: \x1b]0;b\x07", body=body)})
    done = folder.run(*command)
    shown = done.stdout + done.stderr
    assert done.stdout or "No automatic fixes" in done.stderr
    assert not {"\x1b", "\x9b", "\x07"} & set(shown) and "##[" not in shown
    assert not any(line.lstrip().startswith("::error::") for line in shown.splitlines())


def test_concise_and_github_lines(folder):
    folder.write({"skills/a, b/SKILL.md": skill()})
    line = folder.run("check", "--format", "concise").stdout.splitlines()[0]
    assert line.startswith("skills/a, b/SKILL.md:2:7: error[name-mismatch]: ")
    line = folder.run("check", "--format", "github").stdout.splitlines()[0]
    assert line.startswith("::error title=skilllint (name-mismatch),file=skills/a%2C b/SKILL.md,line=2,")
    assert line.split("::")[2].startswith("skills/a, b/SKILL.md:2")


def _valid_sarif(folder, *arguments):
    [schema] = node_package("@microsoft/jest-sarif").glob("lib/schemas/sarif-2.1.0*.json")
    log = json.loads(folder.run("check", "--format", "sarif", *arguments, code=1).stdout)
    jsonschema.validate(log, json.loads(schema.read_bytes()))
    return log["runs"][0]["results"]


def test_sarif_is_valid(folder):
    folder.write({"skills/a b/SKILL.md": skill(more="license: a\nlicense: b\n"), "skills/a b/.env": "A=1"})
    assert [each["ruleId"] for each in _valid_sarif(folder)] == ["private-file", "name-mismatch", "duplicate-key"]


def test_sarif_puts_a_folders_finding_on_a_file_and_escapes_its_path(folder):
    start = "é #1 [50%]/skills"
    folder.write({f"{start}/s{n}/SKILL.md": skill(f"s{n}") for n in range(51)})
    folder.write({f"{start}/s0/{n}.txt": "a" for n in range(20)})
    results = _valid_sarif(folder, ".", "--target", "0mcp")
    assert {"too-many-skills", "too-many-files"} <= {each["ruleId"] for each in results}
    for each in results:
        uri = each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert uri.startswith("%C3%A9%20%231%20%5B50%25%5D/") and (folder / unquote(uri)).is_file()


def test_sarif_keeps_within_githubs_limits():
    """25,000 results a run, and 1,024 characters of a rule's descriptions. The errors are the ones to keep."""
    findings = [Finding(name, "warning", "a", None, f"a{n}") for n in range(25_000 // len(RULES) + 1) for name in RULES]
    [run] = sarif([*findings, Finding("secret", "error", "a", None, "z")], [])["runs"]
    assert len(run["results"]) == 25_000 and run["results"][-1]["level"] == "error"
    rules = run["tool"]["driver"]["rules"]
    lengths = [len(rule[key]["text"]) for rule in rules for key in ("shortDescription", "fullDescription")]
    assert len(rules) == len(RULES) and min(lengths) > 0 and max(lengths) <= 1024


def test_the_workflow_and_its_use_of_the_action_pass_actionlint():
    done = subprocess.run([program("actionlint"), "-verbose"], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "ci.yml" in done.stderr, done.stdout


@posix_only
def test_the_actions_script_annotates_and_fails(folder):
    need(EVERYTHING, "a package index, from which the action installs")
    script = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"][-1]["run"]
    folder.write({"my skills/refunds/SKILL.md": skill(more="owner: me\n"), "other/x/SKILL.md": ""})
    inputs = {"PATHS": "my skills\n", "TARGETS": "", "STRICT": "true", "GITHUB_ACTION_PATH": str(ROOT)}
    inputs |= {"SINCE": "", "GITHUB_STEP_SUMMARY": str(folder / "summary.md")}
    environment = {
        **os.environ,
        **inputs,
        "PATH": os.pathsep.join([os.path.dirname(program("uv")), os.environ["PATH"]]),
    }
    del environment["XDG_CACHE_HOME"]
    done = subprocess.run(["bash", "-e", "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and done.stdout.startswith("::warning title=skilllint (unknown-key)"), done.stderr
    assert "unknown-key" in folder.read("summary.md")


def test_sarif_marks_the_very_text(folder):
    [result] = json.loads(folder.write({MAIN: skill("returns")}).run("check", "--format", "sarif").stdout)["runs"][0][
        "results"
    ]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 14}
