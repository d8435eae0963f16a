"""Reports are complete, keep secrets masked, and never turn a skill's text into a command."""

import json
import os
import re
from types import SimpleNamespace

import pytest
import typer.core
from hypothesis import given
from hypothesis import strategies as st

from skilllint.base.secrets import mask
from skilllint.base.wording import printable
from skilllint.cli import options
from skilllint.output.style import wrapped
from skilllint.parse.json_text import JsonText
from tests.support import MAIN, TOKEN, Folder, posix_only, skill

CASES = '[{"query": "Money back.", "should_trigger": true}]'


def sarif_paths(folder):
    results = json.loads(folder.run("check", "--format", "sarif").stdout)["runs"][0]["results"]
    return [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results]


def annotation_paths(folder):
    return re.findall(r"file=([^,]+)", folder.run("check", "--format", "github").stdout)


def test_formats_for_programs_list_every_copy(folder):
    copies = [f".agents/{MAIN}", f".claude/{MAIN}"]
    folder.write(dict.fromkeys(copies, skill("other")))
    assert [finding["path"] for finding in folder.json("check")["findings"]] == copies
    assert sarif_paths(folder) == annotation_paths(folder) == copies


def test_github_gets_paths_from_the_repository_root(folder):
    folder.write({f"team/{MAIN}": skill("other")}).git("init")
    subdirectory = Folder(folder / "team")
    assert sarif_paths(subdirectory) == annotation_paths(subdirectory) == [f"team/{MAIN}"]
    assert subdirectory.json("check")["findings"][0]["path"] == MAIN


def test_windows_expands_wildcards_in_paths_but_no_variables(folder, monkeypatch):
    windows = SimpleNamespace(**{**vars(os), "name": "nt"})
    monkeypatch.setattr(typer.core, "os", windows)
    monkeypatch.setattr(options, "os", windows)
    folder.write({MAIN: skill()})
    folder.run("new", "keys", "--description", "Explains $DEPLOY_KEY errors.", code=0, DEPLOY_KEY="hunter2")
    assert "$DEPLOY_KEY" in folder.read("skills/keys/SKILL.md")
    assert [each["name"] for each in folder.json("check", "skills/r*")["skills"]] == ["refunds"]


def test_a_lone_surrogate_in_a_manifest_is_reported(folder):
    marketplace = {"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./a\ud800"}]}
    folder.write({MAIN: skill(), ".claude-plugin/marketplace.json": json.dumps(marketplace)})
    assert "./a\ufffd" in folder.run("check", code=1).stdout


def test_a_lone_surrogate_in_a_hosts_settings_is_tolerated(folder):
    installed = {"version": 2, "plugins": {"p@m": [{"scope": "user", "installPath": f"{folder.path}/a\ud800"}]}}
    folder.write({f".claude/{MAIN}": skill(), ".claude/plugins/installed_plugins.json": json.dumps(installed)})
    folder.write({".claude/settings.json": json.dumps({"enabledPlugins": {"p@m": True}})})
    assert "claude-code sees 1 skill" in folder.run("doctor", HOME=folder.path, USERPROFILE=folder.path).stdout


@given(st.text(["\ud800", "\udc00", "\\", "u", "d", "8", "0", "\U0001f600"]))
def test_json_strings_change_only_in_their_lone_surrogates(text):
    expected = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    assert JsonText(json.dumps([text])).value == [re.sub("[\ud800-\udfff]", "\ufffd", expected)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(CASES.encode("utf-16"), "UTF-16"), (f"// Cases\n{CASES}", "comments"), (f"/* a\nb */{CASES}", "comments")],
)
def test_unreadable_trigger_cases_are_reported(folder, content, message):
    folder.write({MAIN: skill(), "skills/refunds/evals/cases.json": content})
    [finding] = folder.json("check")["findings"]
    assert finding["rule"] == "invalid-trigger-case" and message in finding["message"]
    assert message in folder.run("trigger", "--dry-run", code=2).stderr


@posix_only
@pytest.mark.parametrize("form", ["text", "json"])
def test_inspect_masks_link_targets_and_arguments(folder, form):
    server = {"command": "npx", "args": [f"-t{TOKEN}", f"Bearer%20{TOKEN}", f"a\t{TOKEN}"]}
    folder.write({MAIN: skill(), ".mcp.json": json.dumps({"mcpServers": {"s": server}})})
    (folder / "link").symlink_to(f"/nowhere/{TOKEN}")
    output = folder.run("inspect", ".", "--format", form).stdout
    assert "/nowhere/ghp_***" in output and "-tghp_***" in output and TOKEN[4:12] not in output


def test_a_prefix_inside_a_word_is_not_a_token():
    name = "task-proj-" + "quarterly-budget-review-" * 3
    assert mask(name) == name


@given(st.integers(0, 200))
def test_wrapping_never_starts_a_line_with_a_workflow_command(length):
    text = wrapped(printable(f"a {'b' * length} ::error::hi"), "  ", "    ")
    assert "error::hi" in text and not re.search(r"(?m)^\s*::", text)
