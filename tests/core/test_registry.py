"""Mistakes that a contributor can make when adding a rule or a host are errors."""

import re

import pytest

from skilllint import UsageError, checks
from skilllint.checks.rule import PARAMETER_TYPES, rule
from skilllint.hosts import load
from skilllint.project.skill import Skill
from tests.support import ROOT


def test_a_rule_in_an_unlisted_module_is_an_error(monkeypatch):
    monkeypatch.setitem(checks.MODULES_BY_SUBJECT, "Body", ("body.instructions",))
    with pytest.raises(ImportError, match=r'Add "body\.leftovers" to MODULES_BY_SUBJECT'):
        checks._require_listed_modules()


@pytest.mark.parametrize(("scope", "message"), [("file", "must take a SkillFile"), ("skil", "nothing runs the scope")])
def test_a_wrong_scope_is_an_error(scope, message):
    def example(skill: Skill):
        return []

    with pytest.raises(TypeError, match=message):
        rule("warning", scope)(example)


def test_every_rule_that_lint_does_not_run_is_called_by_name():
    sources = [path for path in (ROOT / "skilllint").rglob("*.py") if "checks" not in path.relative_to(ROOT).parts]
    names = {name for path in sources for name in re.findall(r"\w+", path.read_text(encoding="utf-8"))}
    direct = [each.check.__name__ for each in checks.RULES.values() if each.scope not in PARAMETER_TYPES]
    assert direct
    assert [name for name in direct if name not in names] == []


def test_a_misspelt_key_in_a_bundled_profile_is_an_error(monkeypatch):
    monkeypatch.setitem(load.bundled_profiles()["codex"], "limitz", {})
    with pytest.raises(UsageError, match="limits"):
        load.load_hosts({})


def test_two_rules_with_one_name_are_an_error():
    def name_mismatch(skill: "Skill"):
        return []

    with pytest.raises(ImportError, match='"name-mismatch" is defined in both'):
        checks._by_name([*checks.RULES.values(), rule("error")(name_mismatch)])


def test_an_unknown_level_is_an_error():
    def example(skill: Skill):
        return []

    with pytest.raises(TypeError, match=r'"hint" is not a level. .*info'):
        rule("hint")(example)
