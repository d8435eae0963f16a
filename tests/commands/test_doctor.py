"""`doctor`, on machines that the tests set up."""

import json

import pytest

from tests.support import TOKEN, Folder, posix_only, skill

pytestmark = posix_only


@pytest.fixture
def machine(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder / "home"))
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(variable, raising=False)
    folder.write({"work/.git/HEAD": "", "home/.claude/skills/refunds/SKILL.md": skill()})
    return folder


def _doctor(machine, *arguments, **options):
    return Folder(machine / "work").run("doctor", *arguments, **options)


def _host(machine, host="claude-code", *arguments, **options):
    return json.loads(_doctor(machine, "--format=json", "--target", host, *arguments, **options).stdout)["hosts"][host]


def _returns(place, **more):
    return {place: skill("returns", **more)}


@pytest.mark.parametrize(
    ("host", "files", "rule", "code"),
    [
        ("claude-code", _returns("home/.agents/skills/returns/SKILL.md"), "unsearched-folder", 0),
        ("claude-code", _returns("work/skills/returns/SKILL.md"), "unsearched-folder", 0),
        ("claude-code", _returns("home/.claude/skills/returns/returns/SKILL.md"), "skill-too-deep", 1),
        ("claude-code", _returns("home/.claude/skills/returns/SKILL.md.txt"), "misnamed-skill-file", 1),
        ("claude-code", _returns("home/.claude/skills/returns/skill.md"), "skill-file-case", 1),
        ("claude-code", _returns("home/.claude/skills/returns.md"), "flat-skill-file", 1),
        ("codex", {"home/.codex/skills/returns/SKILL.md": "\ufeff" + skill("returns")}, "byte-order-mark", 1),
        ("gemini", _returns("work/.gemini/skills/returns/SKILL.md"), "untrusted-folder", 0),
        (
            "claude-code",
            _returns("work/.claude/skills/returns/SKILL.md", more="disable-model-invocation: true\n"),
            "hidden-from-model",
            0,
        ),
        (
            "copilot-cli",
            _returns("home/.copilot/skills/returns/SKILL.md")
            | {"home/.copilot/settings.json": '\ufeff// mine\r\n{"disabledSkills": ["returns"]}'},
            "disabled-skill",
            0,
        ),
        ("codex", _returns("home/.codex/plugins/cache/shop/kit/1.0.0/skills/returns/SKILL.md"), "disabled-plugin", 0),
    ],
)
def test_each_cause_is_named_with_its_cure(machine, host, files, rule, code):
    before = machine.write(files).contents()
    [miss] = [each for each in _host(machine, host, code=code)["misses"] if each["name"] == "returns"]
    assert miss["rule"] == rule and miss["help"] and miss["path"].startswith(str(machine.path))
    assert machine.contents() == before


def test_a_dangling_link_is_a_failure(machine):
    (machine / "home/.claude/skills/gone").symlink_to("../../gone")
    assert "dangling-link: ~/.claude/skills/gone" in _doctor(machine, code=1).stdout


@pytest.mark.parametrize(("body", "said"), [("Draft the reply.\n", "are the same"), ("Other.\n", "differ")])
def test_the_winner_of_a_name_is_named(machine, body, said):
    machine.write({"work/.claude/skills/refunds/SKILL.md": skill(body=body)})
    [miss] = _host(machine)["misses"]
    assert miss["message"] == f"~/.claude/skills/refunds has the same name and wins; the copies {said}"


def test_one_skill_gets_a_short_answer_or_a_guess(machine):
    lines = _doctor(machine, "/refunds", "--target", "claude-code,codex", code=0).stdout.splitlines()
    assert lines[:3] == ["claude-code sees it", "  ~/.claude/skills/refunds (user)", "codex does not see it"]
    _doctor(machine, "refunds", "--target", "codex", code=1)
    assert 'Did you mean "refunds"?' in _doctor(machine, "refnuds", code=1).stderr


def test_only_hosts_with_signs_are_asked_and_a_variable_moves_a_home(machine):
    machine.write(_returns("moved/skills/returns/SKILL.md"))
    hosts = json.loads(_doctor(machine, "--format=json", CLAUDE_CONFIG_DIR=str(machine / "moved")).stdout)["hosts"]
    assert {host: [each["name"] for each in row["sees"]] for host, row in hosts.items()} == {"claude-code": ["returns"]}
    assert "no agent" in _doctor(machine, HOME=str(machine / "nobody"), code=2).stderr


@pytest.mark.parametrize("path", ["home/.claude/settings.json", "home/.codex/config.toml"])
def test_broken_settings_are_one_finding_that_quotes_nothing(machine, path):
    machine.write({path: f'{{"password": hunter2 {TOKEN}'})
    shown = _doctor(machine, "--format=json", code=0).stdout
    assert [each["rule"] for each in json.loads(shown)["findings"]] == ["broken-settings"]
    assert "hunter2" not in shown + _doctor(machine).stdout


def test_an_installed_plugin_takes_its_skills_from_its_marketplace_entry(machine):
    root = "home/.claude/plugins"
    entry = {"name": "kit", "source": "./", "strict": False, "skills": ["./skills/returns"]}
    copy = {"scope": "user", "installPath": str(machine / f"{root}/cache/shop/kit/1")}
    machine.write(
        {f"{root}/cache/shop/kit/1/skills/{name}/SKILL.md": skill(name) for name in ("returns", "other")}
        | {f"{root}/marketplaces/shop/.claude-plugin/marketplace.json": json.dumps({"plugins": [entry]})}
        | {f"{root}/installed_plugins.json": json.dumps({"plugins": {"kit@shop": [copy]}})}
        | {"home/.claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}'}
    )
    assert [(s["name"], s["scope"]) for s in _host(machine)["sees"]] == [("refunds", "user"), ("returns", "plugin")]


def test_the_listing_follows_the_context_size(machine):
    machine.write({f"home/.claude/skills/s{n}/SKILL.md": skill(f"s{n}", f"{n} " + "word " * 60) for n in range(20)})
    assert _host(machine)["listing"]["described"] == 21
    small = _host(machine, "claude-code", "--context-size", "200000")
    assert 0 < small["listing"]["described"] < 10 and small["listing"]["budget"] == 8000
    assert len(small["misses"]) == 21 - small["listing"]["described"]
    assert "costliest" in _doctor(machine, "--context-size", "200000").stdout
