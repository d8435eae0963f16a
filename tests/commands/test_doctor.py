"""`doctor`, on machines that the tests set up."""

import json
import random

import pytest

import skilllint
from skilllint.doctor.computer import Computer
from skilllint.doctor.diagnosis import diagnose
from skilllint.doctor.plugins import is_enabled_in
from skilllint.doctor.settings_files import SettingsFiles
from skilllint.fs.filesystem import MemoryFileSystem
from tests.support import TOKEN, Folder, as_bytes, linux_only, posix_only, skill
from tools import cases

VARIABLES = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "HERMES_HOME"]


def _home(path):
    """The variables that name the home folder, on POSIX and on Windows."""
    return {"HOME": str(path), "USERPROFILE": str(path)}


@pytest.fixture
def machine(folder, monkeypatch):
    for variable, value in _home(folder / "home").items():
        monkeypatch.setenv(variable, value)
    for variable in VARIABLES:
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
        ("claude-code", {"home/.claude/skills/returns/SKILL.md.md": skill("returns")}, "misnamed-skill-file", 1),
        ("hermes", _returns("home/.agents/skills/returns/SKILL.md"), "unsearched-folder", 0),
        ("pi", _returns("work/.pi/skills/returns/SKILL.md"), "untrusted-folder", 0),
        ("cline", _returns("home/.cline/skills/returns/SKILL.md", more="disabled: true\n"), "disabled-skill", 0),
        (
            "openclaw",
            _returns("home/.openclaw/skills/returns/SKILL.md")
            | {"home/.openclaw/openclaw.json": "{skills: {entries: {'returns': {enabled: false,},},},} // mine"},
            "disabled-skill",
            0,
        ),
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
def test_each_cause_is_named_with_its_fix(machine, host, files, rule, code):
    before = machine.write(files).contents()
    [miss] = [each for each in _host(machine, host, code=code)["misses"] if each["name"] == "returns"]
    assert miss["rule"] == rule and miss["help"] and miss["path"].startswith(machine.path.as_posix())
    assert machine.contents() == before


@posix_only
def test_a_dangling_link_is_a_failure(machine):
    (machine / "home/.claude/skills/gone").symlink_to("../../gone")
    assert "dangling-link: ~/.claude/skills/gone" in _doctor(machine, code=1).stdout


@pytest.mark.parametrize(("body", "said"), [("Draft the reply.\n", "are the same"), ("Other.\n", "differ")])
def test_the_winner_of_a_name_is_named(machine, body, said):
    machine.write({"work/.claude/skills/refunds/SKILL.md": skill(body=body)})
    [miss] = _host(machine)["misses"]
    assert miss["message"] == f"Claude Code uses ~/.claude/skills/refunds, which has the same name; the copies {said}"


def test_one_skill_gets_a_short_answer_or_a_guess(machine):
    lines = _doctor(machine, "/refunds", "--target", "claude-code,codex", code=0).stdout.splitlines()
    assert lines[:3] == ["claude-code sees it", "  ~/.claude/skills/refunds (user)", "codex does not see it"]
    _doctor(machine, "refunds", "--target", "codex", code=1)
    assert 'Did you mean "refunds"?' in _doctor(machine, "refnuds", code=1).stderr


def test_only_installed_hosts_are_examined_and_a_variable_moves_a_home(machine):
    machine.write(_returns("moved/skills/returns/SKILL.md"))
    hosts = json.loads(_doctor(machine, "--format=json", CLAUDE_CONFIG_DIR=str(machine / "moved")).stdout)["hosts"]
    assert {host: [each["name"] for each in row["sees"]] for host, row in hosts.items()} == {"claude-code": ["returns"]}
    assert "no agent" in _doctor(machine, **_home(machine / "nobody"), code=2).stderr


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


def test_a_skill_file_directly_in_the_skills_folder_is_a_failure_where_it_is_ignored(machine):
    machine.write(_returns("home/.claude/skills/SKILL.md"))
    host = _host(machine, code=1)
    assert [each["name"] for each in host["sees"]] == ["refunds"]
    assert [each["rule"] for each in host["misses"]] == ["skill-too-shallow"]


def test_built_in_skills_are_not_reported_to_any_host(machine):
    machine.write(
        {
            "home/.codex/skills/.system/creator/SKILL.md": skill("creator"),
            "home/.hermes/skills/.bundled_manifest": "bundled:0123\n",
            "home/.hermes/skills/tools/bundled/SKILL.md": skill("bundled"),
        }
    )
    hosts = json.loads(_doctor(machine, "--format=json", "--target=all", code=0).stdout)["hosts"]
    assert {miss["name"] for host in hosts.values() for miss in host["misses"]} == {"refunds"}


def test_a_variable_moves_the_system_settings(machine):
    machine.write(
        _returns("home/.gemini/skills/returns/SKILL.md") | {"s.json": '{"skills": {"disabled": ["Returns"]}}'}
    )
    assert _host(machine, "gemini", GEMINI_CLI_SYSTEM_SETTINGS_PATH=str(machine / "s.json"))["sees"] == []


def test_a_variable_that_turns_a_folder_off_is_named(machine):
    [miss] = _host(machine, "opencode", OPENCODE_DISABLE_CLAUDE_CODE="1")["misses"]
    assert miss["message"].endswith("because of the variable OPENCODE_DISABLE_CLAUDE_CODE")
    assert _host(machine, "opencode", OPENCODE_DISABLE_CLAUDE_CODE="0")["misses"] == []


def test_no_link_into_an_installed_plugin_is_advised(machine):
    machine.write(_returns("home/.codex/plugins/cache/shop/kit/1.0.0/skills/returns/SKILL.md"))
    [miss] = _host(machine)["misses"]
    assert miss["help"] == "install kit in Claude Code too, or copy the skill into ~/.claude/skills"
    assert {miss["help"] for miss in _host(machine, "hermes")["misses"] if miss["name"] == "returns"} == {
        "copy the skill into ~/.hermes/skills"
    }


def _recorded_machines():
    for case in cases.load("installed") + cases.load("random-installed"):
        # Links need privileges on Windows, and only Linux tells skill.md from SKILL.md.
        has_links = any("symlink" in spec for spec in case["files"].values() if isinstance(spec, dict))
        needs_linux = has_links or any(path.endswith("/skill.md") for path in case["files"])
        yield pytest.param(case, id=case["id"], marks=[linux_only] if needs_linux else [])


@pytest.mark.parametrize("case", list(_recorded_machines()))
def test_doctor_agrees_with_the_recorded_hosts(case, folder):
    assert cases.wrong_on_machine(case, folder.path) == []


# The recorded steps after which the host has an older copy than a source that is on the machine.
STALE = {
    "claude-code-git-4-refresh": "changed-plugin",
    "claude-code-git-5-update": "changed-plugin",
    "claude-code-git-6-release": "changed-plugin",
    "claude-code-git-7-refresh": "outdated-plugin",
    "codex-folder-3-edit": "changed-plugin",
    "codex-folder-4-refresh": "changed-plugin",
    "codex-folder-6-release": "outdated-plugin",
    "codex-folder-7-refresh": "outdated-plugin",
    "copilot-cli-git-4-refresh": "changed-plugin",
    "copilot-cli-git-7-refresh": "outdated-plugin",
    "gemini-folder-3-edit": "changed-plugin",
    "gemini-folder-5-update": "changed-plugin",
    "gemini-folder-6-release": "outdated-plugin",
}


@pytest.mark.parametrize("case", cases.load("lifecycles"), ids=lambda case: case["id"])
def test_doctor_agrees_with_the_host_after_each_of_its_own_commands(case, folder):
    assert cases.wrong_on_machine(case, folder.path) == []
    [diagnosis] = cases.diagnose_machine(case, folder.path)
    expected = [STALE[case["id"]]] if case["id"] in STALE else []
    assert [finding.rule for finding in diagnosis.findings] == expected


def test_an_outdated_plugin_names_both_versions_and_the_command(folder):
    [case] = [case for case in cases.load("lifecycles") if case["id"] == "claude-code-git-7-refresh"]
    cases.write_machine(case, folder.path)
    [finding] = cases.diagnose_machine(case, folder.path)[0].findings
    assert finding.message == "kit@shop 1.0.0 is installed, but 1.1.0 is available"
    assert finding.help == "run: claude plugin update kit@shop"


@pytest.mark.parametrize(("platform", "count"), [("linux", 0), ("darwin", 1), ("win32", 1)])
def test_gemini_stores_trusted_paths_in_lower_case_on_macos_and_windows(platform, count):
    files = _returns("/Users/Me/Work/.gemini/skills/returns/SKILL.md")
    files["/Users/Me/.gemini/trustedFolders.json"] = '{"/users/me/work": "TRUST_FOLDER"}'
    computer = Computer(MemoryFileSystem(as_bytes(files)), "/Users/Me", "/Users/Me/Work", {}, platform)
    [diagnosis] = diagnose(computer, skilllint.Settings(targets=["gemini"]))
    assert len(diagnosis.sees) == count


@pytest.mark.parametrize(
    ("start", "overrides", "is_enabled"),
    [
        ("C:/Users/me/work", ["!/C:/Users/me/*"], False),
        ("C:/Users/me/work", ["!/C:/Users/me/*", "/C:/Users/me/work/"], True),
        ("C:/Users/meg", ["!/C:/Users/me/*"], True),
        ("/home/[me]/work", ["!/home/[me]/*"], False),
        ("/", ["!/*"], False),
    ],
)
def test_extension_overrides_match_as_gemini_writes_them(start, overrides, is_enabled):
    assert is_enabled_in(start, overrides) is is_enabled


def _read_settings(text, name="/settings.json"):
    files = SettingsFiles(MemoryFileSystem({name: text.encode()}), allows_json5=True)
    return files.get(name), files.problems


def test_comment_and_quote_characters_in_a_string_are_kept():
    chance = random.Random(1)
    pieces = ["//", "/*", "*/", "'", '"', "\\", ",}", ",]", "a:", "\n", "é"]
    for _ in range(300):
        key, value = ("".join(chance.choices(pieces, k=4)) for _ in range(2))
        assert _read_settings(f"/* it's */ {json.dumps({key: [value]})} // \"") == ({key: [value]}, {})


@pytest.mark.parametrize("name", ["/a.json", "/a.toml", "/a.yaml"])
@pytest.mark.parametrize("piece", ["[", '["\\', "[/* "])
def test_an_unclosed_settings_file_is_one_problem(name, piece):
    value, problems = _read_settings(piece * 3000, name)
    assert value is None and list(problems) == [name]


def test_settings_of_any_type_give_no_crash():
    chance = random.Random(2)
    values = [None, True, 1, "", "\0", "~/x", [], [None], ["x", {"path": 1}], {"a@b": [{"installPath": 1}]}, {"a": 1}]
    keys = ["skills", "plugins", "enabledPlugins", "installedPlugins", "extraKnownMarketplaces", "skillDirectories"]
    keys += ["skillOverrides", "disabledSkills", "paths", "disabled", "entries", "external_dirs", "source", "path"]
    names = [".claude/settings.json", ".claude/plugins/installed_plugins.json", ".copilot/settings.json"]
    names += [".copilot/config.json", ".gemini/settings.json", ".gemini/trustedFolders.json", ".hermes/config.yaml"]
    names += [".pi/agent/settings.json", ".openclaw/openclaw.json", ".config/opencode/opencode.json"]

    def value(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice(values)
        return {key: value(depth - 1) for key in chance.sample(keys, 4)}

    settings = skilllint.Settings(targets=["all"])
    for _ in range(30):
        files = {f"/home/{name}": json.dumps(value(2)) for name in names}
        files |= _returns("/home/.codex/skills/returns/SKILL.md")
        diagnoses = diagnose(Computer(MemoryFileSystem(as_bytes(files)), "/home", "/home", {}), settings)
        assert [each.findings for each in diagnoses] == [[]] * len(diagnoses)
