import pytest

from tests.support import MAIN, fixed, found, lint_files, skill

BESIDE = {
    "skills/refunds/references/policy.md": "# Policy\n\n## Café & more\n",
    "skills/refunds/references/my notes.md": "# Notes\n",
    "skills/refunds/scripts/check.py": "pass\n",
}


def _found(body):
    return found({MAIN: skill(body=f"{body}\n"), **BESIDE})


@pytest.mark.parametrize(
    "body",
    [
        "[a](references/policy.md#café--more) [b](references/my%20notes.md) [c](<references/my notes.md>)",
        "[a](https://example.com/gone.md) [b](mailto:a@example.com) [c](references/)",
        "`[a](gone.md)`\n\n```md\n[a](gone.md)\n```\n\n<!-- [a](gone.md) -->",
        "Run `python {baseDir}/scripts/check.py` or `python ${CLAUDE_SKILL_DIR}/scripts/check.py`.",
        "Edit `src/app/main.py` and `docs/index.md` in the user's project.",
        "Save the result to `references/result.md`.",
        "Name it like `references/<topic>.md`, e.g. `references/tax.md`.",
        "```\nscripts/train.py:42 unused import\n```",
        "Keep it in `/home/user/notes/` or `/Users/you/notes/`.",
    ],
)
def test_what_works_or_only_illustrates_is_quiet(body):
    assert _found(body) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("🙂 ![a](seal.png)", ("error", "missing-reference", "seal.png")),
        ("[a][b]\n\n[b]: gone.md", ("error", "missing-reference", "gone.md")),
        ("[a][b]\r\r> [b]: gone.md", ("error", "missing-reference", "gone.md")),
        (f"[{'b' * 999}]: gone.md", ("error", "missing-reference", "gone.md")),
        (
            "Before writing the reply, read `references/tone.md`.",
            ("warning", "missing-reference", "references/tone.md"),
        ),
        ("Write the reply using references/tone.md.", ("warning", "missing-reference", "references/tone.md")),
        ("```sh\npython {baseDir}/scripts/gone.py\n```", ("warning", "missing-reference", "scripts/gone.py")),
        ("Fill in `assets/form.pdf`.", ("info", "missing-reference", "assets/form.pdf")),
        ("[a](References/policy.md)", ("error", "reference-case", "References/policy.md")),
        ("[a](#gone)", ("warning", "missing-anchor", "#gone")),
    ],
)
def test_a_broken_reference_is_graded_and_located(body, expected):
    assert _found(body) == [expected]


def test_a_repeated_wrong_path_is_one_finding_whose_fix_fixes_all():
    text = skill(body="[a](references/Policy.md)\n\n[b](references/Policy.md#policy)\n")
    [finding] = lint_files({MAIN: text, **BESIDE}).findings
    assert [each.start.line for each in finding.related] == [8]
    assert fixed(text, others=BESIDE) == text.replace("Policy.md", "policy.md")


def test_supporting_files_are_checked_but_templates_only_hinted_at():
    main = skill(body="See `guide.md` and `templates/a.md`.")
    files = {MAIN: main, "skills/refunds/guide.md": "[a](gone.md)", "skills/refunds/templates/a.md": "[a](gone.md)"}
    assert [severity for severity, _, _ in found(files)] == ["warning", "info"]


def test_a_nested_skills_defect_is_reported_once():
    files = {MAIN: skill(), "skills/refunds/partial/SKILL.md": skill("partial", body="[a](gone.md)\n")}
    assert [(f.rule, f.skill) for f in lint_files(files).findings] == [("missing-reference", "skills/refunds/partial")]
