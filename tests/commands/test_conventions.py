"""A practice that three skills of a repository share is deliberate, however much of the repository is checked."""

import pytest

from tests.support import skill

PRACTICES = {
    "long-body": {"body": "Check the order.\n" * 1700},
    "root-relative-path": {"body": "Run `sh NAME/skills/NAME/scripts/run.sh`.\n"},
    "reference-outside-skill": {"body": "Follow [the policy](../../../shared/policy.md).\n"},
    "uncallable-skill": {"more": "disable-model-invocation: true\nuser-invocable: false\n"},
    "ambiguous-value": {"more": "metadata:\n  updated: 2031-04-09\n"},
    "unknown-key": {"more": "reviewed-by-NAME: me\n"},
}


def write_skills(folder, rule, names):
    folder.write({"shared/policy.md": "Policy.\n"}).git("init", "-q")
    for name in names:
        text = skill(name, **PRACTICES[rule]).replace("NAME", name)
        folder.write({f"{name}/skills/{name}/SKILL.md": text, f"{name}/skills/{name}/scripts/run.sh": ""})


@pytest.mark.parametrize("rule", PRACTICES)
def test_the_third_skill_makes_a_convention(folder, rule):
    write_skills(folder, rule, ["one", "two"])
    assert folder.rules() == [rule] * 2
    assert folder.rules("one/skills/one") == [rule]
    write_skills(folder, rule, ["three"])
    assert folder.rules() == folder.rules("one/skills/one") == []
    assert folder.rules("--verbose").count(rule) == 3


@pytest.mark.parametrize("rule", PRACTICES)
def test_a_configured_severity_is_kept(folder, rule):
    write_skills(folder, rule, ["one", "two", "three"])
    assert folder.write({"skilllint.toml": f'[severity]\n{rule} = "warning"\n'}).rules() == [rule] * 3


@pytest.mark.parametrize("rule", ["root-relative-path", "reference-outside-skill"])
def test_paths_that_break_in_a_plugin_or_a_named_target_stay_warnings(folder, rule):
    names = ["one", "two", "three"]
    write_skills(folder, rule, names)
    assert folder.rules("--target", "codex") == [rule] * 3
    folder.write({f"{name}/.claude-plugin/plugin.json": f'{{"name": "{name}"}}' for name in names})
    assert folder.rules() == [rule] * 3


def test_test_data_does_not_count(folder):
    write_skills(folder, "long-body", ["one", "two"])
    folder.write({"tests/long/SKILL.md": skill("long", **PRACTICES["long-body"])})
    assert folder.rules("one/skills/one") == ["long-body"]


@pytest.mark.parametrize("limit", ["body-lines = 100", "body-tokens = 400"])
@pytest.mark.parametrize("catalog", ["skills", ".claude/skills"])
def test_a_limit_from_the_config_is_a_warning_however_many_skills_exceed_it(folder, limit, catalog):
    folder.write({"skilllint.toml": f"[limits]\n{limit}\n"}).git("init", "-q")
    for name, lines in {"just-over": 110, "one": 1700, "two": 1700, "three": 1700}.items():
        folder.write({f"{catalog}/{name}/SKILL.md": skill(name, body="Check the order.\n" * lines)})
    assert folder.rules() == ["long-body"] * 4


def test_callable_skills_with_both_keys_make_no_convention(folder):
    write_skills(folder, "uncallable-skill", ["one"])
    for name in ("two", "three"):
        keys = "disable-model-invocation: true\nuser-invocable: true\n"
        folder.write({f"skills/{name}/SKILL.md": skill(name, more=keys)})
    assert folder.rules() == ["uncallable-skill"]


def test_a_limit_from_the_config_is_an_error_wherever_the_skill_is(folder):
    config = "[limits]\nfiles = 2\ndescription-length = 10\n"
    folder.write({"skilllint.toml": config, "one/.claude/skills/refunds/SKILL.md": skill()})
    folder.write({"two/SKILL.md": skill("two", "Short."), "two/a.md": "A\n", "two/b.md": "B\n"})
    folder.git("init", "-q", "two")
    found = {(each["rule"], each["severity"]) for each in folder.json("check")["findings"]}
    assert found == {("description-too-long", "error"), ("too-many-files", "error")}
