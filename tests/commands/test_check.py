"""The installed `skilllint check`, as a user runs it."""

import json
import os
import subprocess
import sys

import pytest

import skilllint
from skilllint.output.json_format import check_json
from tests.support import MAIN, ROOT, SKILLLINT, Folder, posix_only, skill

BROKEN = skill(description="Drafts refund replies: full or partial.")


def test_a_finding_shows_its_source_its_hosts_and_its_cure(folder):
    assert folder.write({MAIN: BROKEN}).run("check", "skills", code=1).stdout.splitlines()[:5] == [
        'error[yaml-syntax]: the ": " in this unquoted description starts a new mapping',
        "  --> skills/refunds/SKILL.md:3:35",
        "   |",
        " 3 | description: Drafts refund replies: full or partial.",
        "   |                                   ^^",
    ]
    shown = folder.run("check").stdout
    assert "= refused by spec, mcp" in shown and "= help: quote the value (--fix does this)" in shown
    assert "Checked 1 skill: 1 error." in shown
    assert "Would not load" not in shown


def test_the_json_contract(folder):
    report = folder.write({MAIN: skill("returns")}).json("check", code=1)
    assert (report["version"], report["skills"]) == (1, [{"path": "skills/refunds", "name": "returns"}])
    [finding] = report["findings"]
    expected = {
        "rule": "name-mismatch",
        "severity": "error",
        "skill": "skills/refunds",
        "path": MAIN,
        "start": {"line": 2, "column": 7},
        "end": {"line": 2, "column": 14},
        "fix": {"title": "set the name from the folder", "safe": False},
    }
    assert expected.items() <= finding.items() and {"spec", "mcp-use"} <= set(finding["hosts"])


def test_warnings_fail_only_under_strict_and_hints_show_only_when_verbose(folder):
    folder.write({MAIN: skill(more="owner: me\n", body="Fill in `assets/form.pdf`.")})
    assert folder.rules(code=0) == folder.rules("--strict", code=1) == ["unknown-key"]
    assert folder.rules("--verbose") == ["unknown-key", "missing-reference"]


def test_select_and_ignore(folder):
    folder.write({MAIN: skill("returns", more="owner: me\n")})
    assert folder.rules("--select", "unknown-key") == folder.rules("--ignore", "name-mismatch") == ["unknown-key"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "nowhere does not exist"),
        ([], "no SKILL.md in this folder"),
        (["--target", "codx"], 'Did you mean "codex"?'),
        (["--ignore", "name-missmatch"], 'Did you mean "name-mismatch"?'),
        (["--staged"], "needs a git repository"),
        (["--unsafe-fixes"], "needs --fix"),
    ],
)
def test_bad_usage_is_exit_2_with_the_cause(folder, arguments, said):
    done = folder.run("check", *arguments, code=2)
    assert said in done.stderr and not done.stdout


def test_no_skills_can_be_allowed(folder):
    assert "Checked 0 skills" in folder.run("check", "--allow-empty", code=0).stdout


def test_discovery(folder):
    places = [".claude/skills/a", "plugins/p/skills/b", "node_modules/c", "env/lib/d", "built/e", "old/f"]
    folder.write({f"{place}/SKILL.md": skill(place[-1]) for place in places})
    folder.write({"env/pyvenv.cfg": "", ".gitignore": "built/\n", "skilllint.toml": 'exclude = ["old"]'})
    assert [each["path"] for each in folder.json("check")["skills"]] == places[:2]
    assert [each["path"] for each in folder.json("check", "built")["skills"]] == ["built/e"]


def test_any_file_of_a_skill_means_that_skill(folder):
    folder.write({MAIN: skill(), "skills/refunds/a/b.md": "", "skills/other/SKILL.md": skill("other")})
    assert [each["name"] for each in folder.json("check", "skills/refunds/a/b.md", MAIN)["skills"]] == ["refunds"]


@posix_only
def test_a_linked_folder_is_counted_once(folder):
    folder.write({MAIN: skill(), ".claude/skills/.keep": ""})
    (folder / ".claude/skills/refunds").symlink_to("../../skills/refunds")
    assert [each["path"] for each in folder.json("check")["skills"]] == ["skills/refunds"]
    assert [each["path"] for each in folder.json("check", ".claude")["skills"]] == [".claude/skills/refunds"]


def test_a_long_report_folds_repeats_and_counts_by_rule(folder):
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", more="licence: MIT\n") for n in range(30)})
    shown = folder.run("check").stdout
    assert shown.count("warning[unknown-key]") == 2 and "30  warning  unknown-key" in shown
    assert folder.run("check", "--select", "unknown-key").stdout.count("warning[unknown-key]") == 30


def test_several_processes_give_the_same_report_as_one(folder):
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n // 2 * 2}") for n in range(400)})
    report = skilllint.lint(skilllint.read_tree())
    assert folder.json("check", "--no-cache", "-v") == json.loads(json.dumps(check_json(report, report.findings)))


def test_check_loads_neither_the_mcp_sdk_nor_pygls(folder):
    imported = folder.write({MAIN: skill()}).run("check", PYTHONPROFILEIMPORTTIME="1").stderr
    names = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "typer" in names and not names & {"mcp", "pygls", "pydantic", "jsonschema", "ruamel.yaml"}


def test_the_version_and_shell_completion(folder):
    assert folder.run("--version", code=0).stdout.startswith("skilllint 0.")
    asked = {"_SKILLLINT_COMPLETE": "complete_bash", "COMP_WORDS": "skilllint check --target cod", "COMP_CWORD": "3"}
    assert folder.run(**asked).stdout.split() == ["codex"]


@posix_only
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_follows_the_terminal_and_no_color(folder, no_color, is_coloured):
    folder.write({MAIN: BROKEN})
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([SKILLLINT, "check"], stdout=theirs, env=environment, check=False)
    assert (b"\x1b[" in os.read(ours, 4096)) == is_coloured
    assert "\x1b" not in folder.run("check").stdout


def test_the_bundled_example_has_the_two_mistakes_that_it_announces():
    assert Folder(ROOT).rules("examples/skills", code=0) == ["truncated-value", "wrong-type"]


def test_python_dash_m():
    assert subprocess.check_output([sys.executable, "-m", "skilllint", "--version"]).startswith(b"skilllint")
