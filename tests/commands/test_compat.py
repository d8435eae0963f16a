import pytest

from skilllint.hosts.load import bundled_profiles
from tests.support import HOSTS, MAIN, skill


def test_verdicts_and_costs_in_json(folder):
    [entry] = folder.write({MAIN: "\ufeff" + skill()}).json("compat", code=0)["skills"]
    assert set(entry["hosts"]) == set(bundled_profiles())
    assert entry["hosts"]["codex"] == {"verdict": "refused", "rules": ["byte-order-mark"]}
    assert entry["hosts"]["gemini"] == {"verdict": "loads", "rules": []}
    assert entry["cost"]["listing_tokens"] == 8


@pytest.mark.parametrize("count", [1, 3, 60])
def test_the_table_fits_80_columns(folder, count):
    folder.write({f"{'long/' * 15}skills/s{n}/SKILL.md": skill(f"s{n}", "a: b") for n in range(count)})
    lines = folder.run("compat", code=0).stdout.splitlines()
    assert max(map(len, lines)) <= 80 and len(lines) < 90
    assert "  fix: quote the value" in lines and any("claude-code*" in line for line in lines)


def test_markdown_has_a_row_a_skill(folder):
    shown = folder.write({MAIN: skill(more="argument-hint: [a|b]\n")}).run("compat", "--format", "markdown").stdout
    [row] = [line for line in shown.splitlines() if line.startswith("| `skills/refunds`")]
    assert row.count("|") == HOSTS + 4 and "**refused**" in row


@pytest.mark.parametrize(
    ("host", "files", "rule"),
    [
        ("copilot-cli", {MAIN: skill(more="argument-hint: [file]\n")}, "wrong-type"),
        ("claude-upload", {MAIN: skill(description="Drafts <b>replies</b>.")}, "tag-in-description"),
        ("codex", {MAIN: "\ufeff" + skill()}, "byte-order-mark"),
    ],
)
def test_a_target_turns_its_refusals_into_errors(folder, host, files, rule):
    folder.write(files).run("check", code=0)
    assert folder.rules("--target", host, code=1) == [rule]


def test_explain(folder):
    listing = folder.run("explain", code=0).stdout
    assert "name-mismatch" in listing and "copilot-cli" in listing
    assert "name: returns" in folder.run("explain", "name-mismatch").stdout
    assert "Sources" in folder.run("explain", "codex").stdout
    assert 'Did you mean "gemini"?' in folder.run("explain", "gemni", code=2).stderr
