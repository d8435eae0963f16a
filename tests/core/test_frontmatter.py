"""One defect gives one finding, at its cause."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from skilllint.base.data import read_schema
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.schema import fields
from tests.support import MAIN, fixed, found, lint_files, skill

SAVED_AS = {"lf": lambda text: text, "crlf": lambda text: text.replace("\n", "\r\n")}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    ("description", "marked"),
    [
        ("Drafts 🙂 replies: full or partial.", ": "),
        ("Handles these:", ":"),
        ('"Refund" requests', '"'),
        ("'Never closed", "'"),
        ("[beta] Drafts replies", "["),
        ("`refund` replies", "`"),
        ("@mentions people", "@"),
        ("Drafts replies\nand sends them", "and sends them"),
        ('"Reads C:\\Users"', "\\U"),
    ],
)
def test_a_syntax_error_is_located_at_its_cause(description, marked, saved):
    assert found(saved(skill(description=description))) == [("error", "yaml-syntax", marked)]


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000"])
@pytest.mark.parametrize("key", ["name", "description", "metadata"])
def test_an_odd_space_after_a_colon_is_one_finding_with_a_safe_fix(key, space, saved):
    clean = saved(skill(description="Drafts\u00a0replies.", more="metadata: \n  owner: me\n"))
    pasted = clean.replace(f"{key}: ", f"{key}:{space}")
    assert found(pasted) == [("error", "yaml-syntax", space)]
    assert fixed(pasted) == clean


def test_positions_count_code_points_from_one():
    [finding] = lint_files(skill(description="🙂é: x")).findings
    assert (finding.start, finding.end) == ((3, 16), (3, 18))


def test_one_mistake_hides_neither_another_nor_the_files():
    files = {MAIN: skill("returns", "a: b", "license: `MIT`\n", "[x](gone.md)\n"), "skills/refunds/.env": "A=1\n"}
    rules = [rule for _, rule, _ in found(files)]
    assert rules == ["private-file", "name-mismatch", "yaml-syntax", "yaml-syntax", "missing-reference"]


@pytest.mark.parametrize(
    "more",
    [
        "license: MIT # see the file\n",
        "allowed-tools: Read Bash(git add:*)\n",
        "allowed-tools:\n  - Read\n",
        "argument-hint: <file>\ndisable-model-invocation: true\n",
        "compatibility: >-\n  Needs: git # and more\n",
        "metadata:\n  homepage: https://example.com/#top\n",
    ],
)
def test_ordinary_frontmatter_is_quiet(more):
    assert found(skill(more=more)) == []


def test_lengths_are_measured_in_each_hosts_unit():
    text = skill(description="🙂" * 600)
    assert [f.severity for f in lint_files(text).findings] == ["warning"]
    [finding] = lint_files(text, targets=["mcp-use"]).findings
    assert finding.severity == "error" and "1,200 UTF-16 units" in finding.message
    assert {"mcp-use", "copilot-cli", "vscode"} <= set(finding.hosts) and "spec" not in finding.hosts


def test_a_misspelt_key_gets_a_suggestion():
    [finding] = lint_files(skill(more="allowed_tools: Read\n")).findings
    assert finding.help == 'did you mean "allowed-tools"?'


def test_a_house_rule_counts_only_when_its_host_is_a_target():
    files = {MAIN: skill(), "skills/refunds/run.py": "pass\n"}
    report = lint_files(files)
    assert report.findings == () and report.skills[0].verdict("0mcp") == "refused"
    assert found(files, targets=["0mcp"]) == [("error", "unsupported-file-type", None)]


@given(st.sampled_from(sorted(fields())), st.sampled_from(["text", "7", "true", "[a]", "[1]", "{a: b}", "1.5"]))
def test_types_are_judged_as_jsonschema_judges_them(key, value):
    values = {"name": "refunds", "description": "Drafts replies.", key: value}
    text = "---\n" + "".join(f"{name}: {each}\n" for name, each in values.items()) + "---\nGo.\n"
    errors = Draft202012Validator(read_schema("frontmatter")).iter_errors(Frontmatter(text).root.as_json())
    is_mistyped = any(error.validator == "type" for error in errors)
    assert is_mistyped == any(rule in ("wrong-type", "non-string-metadata") for _, rule, _ in found(text))


def test_a_catalog_finding_on_a_skill_without_a_name_points_at_its_folder():
    report = lint_files(
        {MAIN: "No frontmatter."},
        limits={"discovery-folders": 0},
        targets=["codex"],
        severity={"too-many-folders": "warning"},
    )
    assert [(f.rule, f.path) for f in report.findings] == [
        ("too-many-folders", "skills/refunds"),
        ("missing-frontmatter", MAIN),
    ]


SIDECAR_KEYS = [
    "interface",
    "display_name",
    "icon_small",
    "brand_color",
    "policy",
    "products",
    "dependencies",
    "tools",
    "type",
    "value",
]
SIDECAR_VALUES = st.recursive(
    st.sampled_from(["assets/a.png", "#3B82F6", "a" * 65, True, 1, None]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(SIDECAR_KEYS), inner, max_size=3),
)


@given(st.sampled_from(["interface", "policy", "dependencies"]), st.sampled_from(SIDECAR_KEYS), SIDECAR_VALUES)
def test_the_sidecar_is_judged_as_jsonschema_judges_it(section, key, value):
    sidecar = {section: {key: value}}
    files = {MAIN: skill(), "skills/refunds/agents/openai.yaml": json.dumps(sidecar)}
    assert Draft202012Validator(read_schema("sidecar")).is_valid(sidecar) == (found(files, targets=["codex"]) == [])


@pytest.mark.parametrize(("limit", "severity"), [("description-length", "error"), ("body-lines", "warning")])
def test_a_limit_of_the_users_weighs_like_the_targets_own(limit, severity):
    assert [each[0] for each in found(skill(body="A line.\n" * 9), limits={limit: 2})] == [severity]
