"""A practice that three skills of a repository share is deliberate, however much of the repository is checked."""

import pytest

from tests.support import skill

PRACTICES = {
    "long-body": {"body": "Check the order.\n" * 1700},
    "root-relative-path": {"body": "Run `sh NAME/skills/NAME/scripts/run.sh`.\n"},
    "reference-outside-skill": {"body": "Follow [the policy](../../../shared/policy.md).\n"},
    "uncallable-skill": {"more": "disable-model-invocation: true\nuser-invocable: false\n"},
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
