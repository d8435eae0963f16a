"""A plugin's hooks, servers, commands and agents."""

import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilllint.parse.json_text import JsonText
from skilllint.parse.shell import parse_shell
from tests.support import MAIN, ROOT, TOKEN, Folder, lint_files, posix_only, skill

MANIFEST, HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
PLUGIN = {MANIFEST: '{"name": "desk", "version": "1.0.0"}', MAIN: skill()}
PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def _events(command):
    return {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}


def _hooks(command):
    return json.dumps({"hooks": _events(command)})


def _rules(files, **options):
    return [each.rule for each in lint_files(PLUGIN | files, **options).findings if each.severity != "info"]


def _entry(**keys):
    entry = {"name": "desk", "source": "./", **keys}
    return {".claude-plugin/marketplace.json": json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": [entry]})}


GONE = _events(f'sh "{PLUGIN_ROOT}/gone.sh"')


@pytest.mark.parametrize(
    "files",
    [
        {HOOKS: json.dumps({"hooks": GONE})},
        {MANIFEST: json.dumps({"name": "desk", "hooks": GONE})},
        {MANIFEST: json.dumps({"name": "desk", "hooks": ["./more.json"]}), "more.json": json.dumps({"hooks": GONE})},
        {MANIFEST: json.dumps({"name": "desk", "hooks": f"./{HOOKS}"}), HOOKS: json.dumps({"hooks": GONE})},
        _entry(hooks=GONE),
        _entry(lspServers={"s": {"command": f"{PLUGIN_ROOT}/gone.sh", "extensionToLanguage": {".a": "a"}}}),
        {MAIN: skill(more=f"hooks: {json.dumps(GONE)}\n")},
        {"monitors/monitors.json": json.dumps([{"name": "m", "command": f'sh "{PLUGIN_ROOT}/gone.sh"'}])},
        {HOOKS: _hooks(f'sh "{PLUGIN_ROOT}/../outside.sh"')},
    ],
)
def test_a_missing_script_is_reported_once_wherever_it_is_declared(files):
    assert _rules(files) == ["missing-program"]


@pytest.mark.parametrize(
    ("command", "corrected"),
    [
        (f"sh {PLUGIN_ROOT}/a.sh é", f'sh "{PLUGIN_ROOT}/a.sh" é'),
        ("echo é; cat $CLAUDE_PLUGIN_ROOT/*.sh", 'echo é; cat "$CLAUDE_PLUGIN_ROOT/"*.sh'),
        (f"cat {PLUGIN_ROOT}/'a.sh' {PLUGIN_ROOT}", f'cat "{PLUGIN_ROOT}/"\'a.sh\' "{PLUGIN_ROOT}"'),
        ("sh ./a.sh", f'sh "{PLUGIN_ROOT}/a.sh"'),
        (f'cd "{PLUGIN_ROOT}" && sh ./a.sh', None),
        (f'sh -c "cat {PLUGIN_ROOT}/a.sh"', None),
        ("[ -f ./a.sh ] && sh ./a.sh", None),
    ],
)
def test_safe_fixes_for_a_hook(folder, command, corrected):
    folder.write(PLUGIN | {HOOKS: _hooks(command), "a.sh": "date\n"}).run("check", "--fix", code=0)
    assert json.loads(folder.read(HOOKS)) == json.loads(_hooks(corrected or command))
    assert folder.rules() == []


# Each result was observed in Claude Code 2.1.358.
@pytest.mark.parametrize(
    ("allowed", "command", "aborts"),
    [
        ("Read", "git status --short", False),
        ("Read", "python3 --version", False),
        ("Read", "echo $HOME", False),
        ("Read", "if test -f a; then echo a; else echo b; fi", False),
        ("Read", "git fetch || echo", True),
        ("Read", "gh pr list || echo x", True),
        ("Read", "echo $USER", True),
        ("Read", "which nothere", True),
        ("Bash", 'echo "$FOO"', False),
        ("Bash(*)", "case a in a) echo b;; esac", False),
        ("Bash(echo:*)", "case a in a) echo b;; esac", True),
        ("Bash(echo:*)", "echo $(pwd)", True),
        ("Bash(echo:*)", 'echo "x: $(pwd)"', False),
        ("Bash(echo:*)", 'echo "a=$PWD"', False),
        ("Bash(echo:*)", 'echo "a=$FOO"', True),
        ("Bash(sh *)", 'sh "${CLAUDE_SKILL_DIR}/a.sh" | head -1', False),
        ("Bash(sh:*)", 'sh "${CLAUDE_SKILL_DIR}/a.sh" $ARGUMENTS', False),
        ("Bash(sh:*)", 'sh "${CLAUDE_SKILL_DIR}/a.sh" ${ARGUMENTS}', True),
        ("Bash(${CLAUDE_SKILL_DIR}/a.sh:*)", '"${CLAUDE_SKILL_DIR}/a.sh" x', False),
        ("Bash(sh ${CLAUDE_SKILL_DIR}/a.sh)", 'sh "${CLAUDE_SKILL_DIR}/a.sh"', True),
    ],
)
def test_load_time_commands(allowed, command, aborts):
    text = skill(more=f"allowed-tools: {allowed}\n", body=f"Now: !`{command}`\n")
    assert ("load-command-aborts" in _rules({MAIN: text, "skills/refunds/a.sh": "date\n"})) == aborts


def test_every_name_that_the_host_knows_is_accepted():
    files = {
        "skills/folder/SKILL.md": skill("alias"),
        "commands/git/push.md": "Push.\n",
        "agents/team/file.md": skill("auditor"),
        "workflows/file.js": "export const meta = { name: 'audit-all' }",
    }
    names = ["folder", "alias", "git:push", "team:auditor", "audit-all", "review-*", "<name>"]
    body = " ".join(f"`/desk:{name}`" for name in names) + " and `/other:gone`, or the label `desk:urgent`"
    assert "unknown-plugin-name" not in _rules(files | {MAIN: skill(body=body)})
    assert "unknown-plugin-name" in _rules(files | {MAIN: skill(body="`/desk:team:file`")})


def test_a_cached_skill_is_checked_again_when_a_command_that_it_names_goes(folder):
    folder.write(PLUGIN | {MAIN: skill(body="Run `/desk:close`.\n"), "commands/close.md": "", "commands/b.md": ""})
    assert folder.rules() == []
    (folder / "commands/close.md").unlink()
    assert folder.rules() == ["unknown-plugin-name"]


def test_the_plugins_own_tool_gets_its_prefix(folder):
    servers = '{"mcpServers": {"ledger": {"command": "ledger"}}}'
    folder.write(PLUGIN | {".mcp.json": servers, MAIN: skill(body="mcp__ledger__find, mcp__drive__find\n")})
    folder.run("check", "--fix", code=0)
    assert folder.read().endswith("mcp__plugin_desk_ledger__find, mcp__drive__find\n")
    [finding] = lint_files(
        PLUGIN | {".mcp.json": servers, MAIN: skill(more="allowed-tools: mcp__ledger__a\n")}
    ).findings
    assert not finding.fix.safe


def test_commands_and_agents_get_the_security_rules_and_comments_suppress_them():
    assert _rules({"agents/a.md": skill("a", body=TOKEN)}) == ["secret"]
    assert _rules({"commands/a.md": f"<!-- skilllint: ignore-file[secret] -->\n{TOKEN}"}) == []


def test_a_policy_without_paths_is_about_skills_only():
    files, policy = {"commands/a.md": "Go.\n", MAIN: skill(body="# A\n# B\n")}, {"headings": ["A", "B"]}
    assert _rules(files, policy=[policy]) == []
    assert _rules(files, policy=[policy | {"paths": ["commands/"]}]) == ["missing-heading"] * 2


def test_a_hidden_skill_is_dropped_by_that_host_only():
    [summary] = lint_files(PLUGIN | {"commands/refunds.md": "Go.\n"}).skills
    assert (summary.verdict("claude-code"), summary.verdict("codex")) == ("dropped", "loads")


def test_an_event_of_another_host_is_accepted_if_the_plugin_is_for_that_host():
    files = {HOOKS: _hooks("date").replace("Stop", "BeforeTool")}
    assert _rules(files) == ["unknown-hook-event"]
    assert _rules(files | {"gemini-extension.json": PLUGIN[MANIFEST]}) == []


def test_the_history_shows_a_version_that_was_not_raised(folder):
    def commit(files):
        folder.write(files).git("add", "-A")
        folder.git("commit", "-qm", "change")

    def severities():
        findings = folder.json("check", "--verbose")["findings"]
        return [each["severity"] for each in findings if each["rule"] == "unchanged-version"]

    folder.git("init", "-q")
    commit(PLUGIN)
    commit({"README.md": "Desk.\n"})
    assert severities() == []
    commit({MAIN: skill(body="Reply.\n")})
    assert severities() == ["info"]
    folder.git("tag", "v2.0.0")
    assert severities() == ["warning"]
    folder.write({MANIFEST: PLUGIN[MANIFEST].replace("1.0.0", "1.1.0")})
    assert severities() == []
    commit({})
    assert severities() == []


@pytest.mark.parametrize("later_commits", [1, 2, 3])
def test_a_version_at_the_edge_of_the_searched_history_is_found(folder, monkeypatch, later_commits):
    monkeypatch.setattr("skilllint.project.releases._MOST_COMMITS", 3)
    folder.write(PLUGIN).git("init", "-q")
    folder.git("add", "-A")
    for _ in range(1 + later_commits):
        folder.git("commit", "--allow-empty", "-qm", "change")
    assert "unchanged-version" not in folder.rules("--verbose")


def test_rename_updates_prefixed_names(folder):
    folder.write(PLUGIN | {"commands/close.md": "`/desk:refunds`, `/desk:refunds-old`, `/other:refunds`\n"})
    folder.run("rename", "refunds", "returns", code=0)
    assert folder.read("commands/close.md") == "`/desk:returns`, `/desk:refunds-old`, `/other:refunds`\n"


@posix_only
def test_a_script_that_is_run_directly_must_be_executable(folder):
    folder.write(PLUGIN | {HOOKS: _hooks(f'"{PLUGIN_ROOT}/a.sh"'), "a.sh": "#!/bin/sh\n"})
    assert folder.rules() == ["unrunnable-program"]
    (folder / "a.sh").chmod(0o755)
    assert folder.rules() == []


def test_the_bundled_example_has_only_its_intended_findings():
    assert Folder(ROOT).rules("examples", code=0) == ["truncated-value", "wrong-type"]


@settings(max_examples=100)
@given(st.lists(st.text(st.sampled_from('aé /$*;|#"😀'), min_size=1, max_size=8), max_size=4))
def test_quoted_words_are_parsed_back(words):
    text = shlex.join(["echo", *words])
    [command] = parse_shell(text).commands
    assert [word.text for word in command.words[1:]] == words
    assert [text[word.span.start : word.span.end] for word in command.words[1:]] == list(map(shlex.quote, words))


_KEYS = st.sampled_from(["hooks", "Stop", "type", "command", "args", "mcpServers", "name", "source", "cwd"])
_SHELL = st.lists(st.sampled_from([PLUGIN_ROOT, "/", "sh ", '"', "$(", ")", "A=", "<<E\n", "\0", "..", "|", " "]))
_JSON = st.recursive(
    st.none() | st.integers() | _SHELL.map("".join),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=60)
@given(_JSON, _SHELL.map("".join))
def test_no_shape_crashes_a_rule(value, command):
    keys = dict.fromkeys(("hooks", "mcpServers", "monitors", "commands", "agents"), value)
    files = {MANIFEST: json.dumps({"name": "desk", **keys}), ".mcp.json": json.dumps(value), HOOKS: _hooks(command)}
    assert "internal-error" not in _rules(files | {"commands/a.md": f"!`{command}`"}, targets=["all"])


@settings(max_examples=60)
@given(_JSON, st.sampled_from([None, 1]), st.sampled_from(["", "\ufeff\r\n"]))
def test_a_part_of_a_json_tree_equals_that_part_of_the_whole_tree(value, indent, before):
    parsed = JsonText(before + json.dumps(value, indent=indent))
    for path, _, node in parsed.root.walk():
        part = parsed.node_at(path)
        assert (part.span, part.as_json()) == (node.span, node.as_json())


def test_listed_commands_replace_the_default_folder():
    manifest = '{"name": "desk", "commands": ["./more/close.md"]}'
    assert _rules({MANIFEST: manifest, "commands/refunds.md": "Go.\n", "more/close.md": "Go.\n"}) == []
