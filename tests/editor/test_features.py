"""The features of `skilllint.ide`, without a protocol. `‸` is the cursor."""

import pytest

from skilllint.base.paths import absolute
from skilllint.findings import Edit, Span
from skilllint.fix.splice import splice
from skilllint.ide import navigation
from skilllint.ide.actions import actions
from skilllint.ide.completion import completions
from skilllint.ide.hover import hover
from skilllint.ide.renaming import follow_moves
from skilllint.ide.workspace import Workspace
from tests.support import MAIN, TOKEN, skill


@pytest.fixture
def at(folder):
    beside = {"references/my policy.md": "# Policy\n\n## Café\n", "scripts/run.py": f"KEY = '{TOKEN}'\n"}
    folder.write({MAIN: "", **{f"skills/refunds/{path}": text for path, text in beside.items()}})

    def view(text):
        workspace = Workspace()
        workspace.set_folders([absolute(".")])
        workspace.set_text(absolute(MAIN), text.replace("‸", ""), is_edited=True)
        workspace.check_buffers()
        return workspace.view(absolute(MAIN)), text.index("‸")

    return view


@pytest.mark.parametrize(
    ("typed", "label", "result"),
    [
        ("---\nname: a: [\nlic‸\n---\n", "license", "license: \n"),
        ("---\nname: a\n‸", "description", "description: "),
        ("---\nlic‸ence: MIT\n---\n", "license", "\nlicense: MIT\n"),
        ("---\nmetadata:\n  sh‸\n---\n", "short-description", "  short-description: \n"),
        ("---\nname:‸\n---\n", "refunds", "name: refunds\n"),
        ("---\neffort: h‸\n---\n", "high", "effort: high\n"),
        ("---\nuser-invocable: ‸\n---\n", "false", "user-invocable: false\n"),
        ("---\nlicense: Ap‸\n---\n", "Apache-2.0", "license: Apache-2.0\n"),
        ("---\nallowed-tools: Read Gr‸\n---\n", "Grep", "Read Grep\n"),
        ("---\nallowed-tools:\n  - ‸\n---\n", "Read", "  - Read\n"),
        (skill(body="[a](ref‸)"), "references/my%20policy.md", "[a](references/my%20policy.md)"),
        (skill(body="[a](<ref‸>)"), "references/my policy.md", "[a](<references/my policy.md>)"),
        (skill(body="[a](references/my%20policy.md#‸)"), "café", ".md#café)"),
        (skill(body="# Steps\n[a](#‸"), "steps", "[a](#steps"),
        (skill(body="`python {baseDir}/scr‸`"), "scripts/run.py", "{baseDir}/scripts/run.py`"),
        (skill(body="```\n./scripts/‸\n```"), "./scripts/run.py", "\n./scripts/run.py\n"),
        ("‸", "--- frontmatter", "---\nname: refunds\ndescription: "),
    ],
)
def test_completion(at, typed, label, result):
    view, offset = at(typed)
    [chosen] = [each for each in completions(view, offset) if each.label == label]
    assert result in splice(view.document.text, [Edit(*chosen.span, chosen.text)])


@pytest.mark.parametrize(
    "typed", [skill(body="prose (a‸"), skill(body="`git st‸`"), skill(body="[a](https:/‸"), skill(description="a ‸")]
)
def test_completion_keeps_quiet_elsewhere(at, typed):
    assert completions(*at(typed)) == []


def test_keys_that_are_present_are_not_offered_and_the_others_name_their_hosts(at):
    offered = {each.label: each.documentation for each in completions(*at("---\n‸\nname: a\n---\n"))}
    assert next(iter(offered)) == "description" and "name" not in offered and "copilot-cli" in offered["argument-hint"]


def test_hover(at):
    assert "At most 64 characters on spec" in hover(*at(skill().replace("name", "na‸me"))).markdown
    lengths = hover(*at(skill(description="‸" + "🙂" * 600))).markdown
    assert "600 of 1,024 characters: spec" in lengths and "1,200 of 1,024 UTF-16 units, **too long**" in lengths
    script = hover(*at(skill(body="`scripts/‸run.py`"))).markdown
    assert "49 bytes · about 13 tokens" in script and "KEY = 'ghp_***" in script
    assert hover(*at(skill(body="pro‸se"))) is None


def test_headings_nest_in_the_outline(at):
    view, _ = at(skill(body="‸# A\n## B\n#\n"))
    assert [(s.name, [c.name for c in s.children]) for s in navigation.symbols(view.document)][2:] == [
        ("A", ["B"]),
        ("#", []),
    ]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (skill(more="metadata:\n  a: ‸1\n"), "  # skilllint: ignore[non-string-metadata]\n  a: 1"),
        (skill(description="|\n  a\n  ‸--- b"), "# skilllint: ignore[dashes-in-value]\ndescription"),
        (skill(body="[a](‸gone.md)\n"), "(gone.md) <!-- skilllint: ignore[missing-reference] -->\n"),
        (skill(body="| a |\n|---|\n| [a](‸gone.md) |\n"), "(gone.md) <!-- skilllint: ignore[missing-reference] --> |"),
        (skill(body="[a]\n\n[a]: ‸gone.md\n"), "<!-- skilllint: ignore[missing-reference] -->\n[a]: gone.md"),
        (skill(body="```\npython ‸scripts/gone.py\n```\n"), "<!-- skilllint: ignore[missing-reference] -->\n```"),
        ("‸" + skill(body="a\n" * 600), "---\n# skilllint: ignore-file[long-body]\n"),
    ],
)
def test_a_suppression_goes_where_it_does_no_harm(at, text, result):
    view, offset = at(text)
    [action] = [each for each in actions(view, Span(offset, offset)) if each.title.startswith("Suppress")]
    assert result in splice(view.document.text, action.changes.edits[0].edits)


def test_a_folder_renamed_in_the_editor_takes_the_name_along(at):
    view, _ = at(skill(body="‸"))
    moves = {absolute("skills/refunds"): absolute("skills/returns")}
    [main] = follow_moves(view.opened, view.document.skill.folder.source, moves).edits
    assert splice(main.text, main.edits) == skill(body="").replace("refunds", "returns")
