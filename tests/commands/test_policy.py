"""A repository's own policy, as docs/policy.md shows it."""

import re

import pytest

from tests.support import MAIN, ROOT, skill

PAGE = (ROOT / "docs" / "policy.md").read_text(encoding="utf-8")
CONFIG, SCHEMA = (re.search(rf"(?s)```{language}\n(.*?)```", PAGE)[1] for language in ("toml", "json"))
SOUND = {
    "skilllint.toml": CONFIG,
    "skill.schema.json": SCHEMA,
    "README.md": "[Refunds](skills/refunds/)\n",
    MAIN: skill(more="owner: support\n", body="## When to use\n\nDraft the reply.\n"),
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({MAIN: SOUND[MAIN].replace("support", "sales")}, ["policy-schema"]),
        ({MAIN: SOUND[MAIN].replace("owner: support\n", "")}, ["policy-schema"]),
        ({MAIN: SOUND[MAIN].replace("## When to use", "```\n## When to use\n```")}, ["missing-heading"]),
        ({"skills/refunds/a.md": "See https://wiki.internal/a\r\n"}, ["forbidden-text"]),
        ({"README.md": "`[Refunds](skills/refunds/)`"}, ["missing-from-index"]),
        ({"skills/drafts/idea/SKILL.md": skill("idea")}, []),
    ],
)
def test_each_demand_is_held_where_the_policy_holds(folder, files, expected):
    assert folder.write(SOUND | files).rules(code=int(bool(expected))) == expected


@pytest.mark.parametrize(
    ("config", "schema"),
    [
        ("forbidden = [{pattern = '(a|aa)+$', message = 'no'}]", "{}"),
        ('schema = "s.json"', '{"properties": {"description": {"pattern": "^(a|aa)+$"}}}'),
    ],
)
def test_a_pattern_that_would_never_end_is_reported(folder, config, schema):
    folder.write({"skilllint.toml": f"[[policy]]\n{config}", "s.json": schema, MAIN: skill(description="a" * 80 + "!")})
    assert "takes too long" in folder.run("check", code=1).stdout


@pytest.mark.parametrize(
    ("config", "schema", "said"),
    [
        ("forbidden = [{pattern = '(', message = 'no'}]", "", "not a valid regular expression"),
        ('schema = "gone.json"', "", "cannot read the schema"),
        ('schema = "s.json"', '{"type": "text"}', "not a JSON Schema"),
        ('schema = "s.json"', '{"$ref": "https://example.invalid/s"}', "Nothing is fetched"),
        ("heading = []", "", 'Did you mean "headings"'),
    ],
)
def test_a_bad_policy_is_exit_2(folder, config, schema, said):
    folder.write({"skilllint.toml": f"[[policy]]\n{config}", "s.json": schema, MAIN: skill()})
    assert said in folder.run("check", code=2).stderr


@pytest.mark.parametrize(("fields", "expected"), [("", ["policy-plugin-schema"]), (', "version": "1.0.0"', [])])
def test_a_plugin_schema_applies_to_each_plugin_manifest(folder, fields, expected):
    config = {"skilllint.toml": '[[policy]]\nplugin-schema = "s.json"', "s.json": '{"required": ["version"]}'}
    folder.write({MAIN: skill(), ".claude-plugin/plugin.json": f'{{"name": "desk"{fields}}}', **config})
    assert folder.rules(code=len(expected)) == expected
