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
    assert any(line.endswith(": quote the value") for line in lines) and any("cursor*" in line for line in lines)


def test_markdown_has_a_row_a_host_and_keeps_text_as_text(folder):
    shown = folder.write({MAIN: skill(more="argument-hint: [a|b]\n")}).run("compat", "--format", "markdown").stdout
    rows = [line for line in shown.splitlines() if line.startswith("| `") and "character" not in line]
    assert len(rows) == HOSTS and "| `copilot-cli` | **0 of 1** | `the folder skills/` | 1 wrong-type |" in rows
    assert "- `skills/refunds`: `" in shown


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
