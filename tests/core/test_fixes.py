"""A fix that damages a file costs us the user."""

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from skilllint.findings import Edit, Fix
from skilllint.fix.confirm import confirmed
from skilllint.fix.splice import compatible
from skilllint.parse.frontmatter import Frontmatter
from tests.support import fixed, found, lint_files, skill
from tools import random_skills

PROSE = st.lists(
    st.sampled_from(["word", "é🙂", ": ", " ", '"', "'", "`", "[", "]", "{", "\\", "@", "*", ",", "-", "%", "."]),
    min_size=1,
    max_size=8,
).map(lambda pieces: "".join(pieces).strip())
FAULTY = st.builds(
    lambda bom, opening, description, more, closing, newline: (
        f"{bom}{opening}\n# owned by support\nname: refunds\ndescription: {description}\n{more}\n{closing}\n\nGo: on.\n"
    ).replace("\n", newline),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(["---", "---", "--- ", "\n---"]),
    st.sampled_from(random_skills.DESCRIPTIONS) | PROSE,
    st.lists(st.sampled_from(random_skills.FIELDS), max_size=3).map("\n".join),
    st.sampled_from(["---", "---", "----"]),
    st.sampled_from(["\n", "\r\n"]),
)


def _yaml(text):
    return text[slice(*Frontmatter(text).fences.content)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (skill(description='Say "hi": twice'), skill(description="'Say \"hi\": twice'")),
        (skill(description="Do: it. # a remark"), skill(description='"Do: it." # a remark')),
        (skill(description="Do: it\n  and more"), skill(description='"Do: it\n  and more"')),
        ("\ufeff" + skill().replace("---", "--- "), skill()),
        (skill(more="metadata:\n  version: 1.10\n"), skill(more='metadata:\n  version: "1.10"\n')),
    ],
)
def test_a_safe_fix_changes_only_its_own_text(before, after):
    assert fixed(before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (skill().replace("refunds", "returns"), skill()),
        (skill(more="licence: MIT\n"), skill(more="license: MIT\n")),
        (skill(more="owner: me # why\nversion: 1.0\n"), skill(more='metadata:\n  owner: me # why\n  version: "1.0"\n')),
    ],
)
def test_an_unsafe_fix_waits_to_be_asked_for(before, after):
    assert fixed(before) == before
    assert fixed(before, unsafe=True) == after


@pytest.mark.parametrize("space", ["", "\u00a0"])
@pytest.mark.parametrize("key", ["description", "compatibility"])
def test_a_key_that_runs_into_its_value_is_parted_from_it(key, space):
    text = f"---\nname: refunds\n{key}:{space}Do: it.\n---\n\nGo.\n"
    assert fixed(text, unsafe=True) == f'---\nname: refunds\n{key}: "Do: it."\n---\n\nGo.\n'


def test_a_file_that_is_not_utf_8_is_offered_no_fix():
    findings = lint_files(skill(description="Do: it", body="café").encode("latin-1")).findings
    assert [(f.rule, f.fix) for f in findings] == [("yaml-syntax", None), ("invalid-encoding", None)]


@given(PROSE)
def test_quoting_keeps_every_character_for_both_parsers(prose):
    meant = f"Use when: {prose}".strip()
    frontmatter = _yaml(fixed(skill(description=meant)))
    assert yaml.safe_load(frontmatter)["description"] == YAML(typ="safe").load(frontmatter)["description"] == meant


@given(FAULTY, st.booleans())
def test_fixes_settle_and_lose_nothing(text, unsafe):
    after = fixed(text, unsafe=unsafe)
    assert fixed(after, unsafe=unsafe) == after
    assert "# owned by support" in after
    assert after.endswith(text[text.rindex("Go:") - 2 :])
    assert bool(re.search("(?<!\r)\n", after)) == ("\r\n" not in text)
    errors_before, errors_after = (
        {r for severity, r, _ in found(each) if severity == "error"} for each in (text, after)
    )
    assert errors_after <= errors_before or "yaml-syntax" in errors_before


@given(FAULTY)
def test_safe_fixes_keep_the_text_of_every_value_that_could_be_read(text):
    def scalars(each):
        return {path: node.text for path, _, node in Frontmatter(each).visits if node.kind == "scalar"}

    before, after = scalars(text), scalars(fixed(text))
    assert all(after[path] == before[path] for path in before.keys() & after.keys())
    assert {path[:1] for path in before} <= {path[:1] for path in after}


def test_a_safe_fix_that_would_change_the_meaning_is_not_applied(monkeypatch):
    text = skill(description="Do: it")
    assert fixed(text) == skill(description='"Do: it"')
    monkeypatch.setattr("skilllint.checks.frontmatter.yaml_syntax.quoted", lambda value: f'"{value[:2]}"')
    assert fixed(text) == text


@pytest.mark.parametrize(
    ("fields", "old", "new", "is_confirmed"),
    [
        ("a: b", "b", "'b'", True),
        ("a: b", "b", "[b", False),
        ("a: b", "b", "*unknown", False),
        ("a: b\n- c", "b", "d", False),
        ("a: b\n- c", "Body", "Text", True),
        ("a: &x b\nc: &x d", "b", "c", False),
    ],
)
def test_a_fix_that_cannot_be_confirmed_is_not_applied(fields, old, new, is_confirmed):
    text = f"---\n{fields}\n---\nBody\n"
    fix = Fix("", (Edit(at := text.index(old), at + len(old), new),), safe=True)
    assert confirmed(text, [fix]) == [fix] * is_confirmed


def test_of_two_fixes_only_the_one_that_keeps_the_meaning_is_applied():
    good, bad = (Fix("", (Edit(at, at + 1, new),), safe=True) for at, new in ((7, "'b'"), (12, "e")))
    assert confirmed("---\na: b\nc: d\n---\n", [good, bad]) == [good]


def test_fixes_that_touch_are_not_applied_together():
    first, touching, apart = (Fix("", (Edit(start, start + 2, ""),)) for start in (0, 2, 5))
    assert compatible([apart, touching, first]) == [first, apart]


@pytest.mark.parametrize("start", ["\n\n<example>", " Examples: <example>"])
def test_the_fix_keeps_unindented_examples_in_the_description(start):
    example = '\nContext: A refund\nuser: "Audit it"\n<commentary>\nIt is large.\n</commentary>\n</example>'
    description = f"Audits refunds.{start}{example}\n\n<example>{example}"
    fields = yaml.safe_load(fixed(skill(description=description, more="\nmodel: sonnet\n")).split("---")[1])
    assert list(fields) == ["name", "description", "model"]
    assert fields["description"].split() == description.split()


def test_unindented_text_that_may_continue_as_a_key_has_no_safe_fix():
    text = skill(description="Audits refunds,\nfull or partial.\nNote: only paid ones.")
    assert fixed(text) == text
