"""Importing, renaming and moving skills, and the editor's settings, without a protocol."""

import pytest

from skilllint.base.errors import UsageError
from skilllint.base.paths import absolute
from skilllint.checks.frontmatter.names import invalid_name
from skilllint.findings import Span
from skilllint.ide.actions import actions
from skilllint.ide.advice import for_editor, with_editor_help
from skilllint.ide.completion import manifest_completions
from skilllint.ide.importing import import_skill
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.renaming import follow_moves, rename_skill
from skilllint.ide.workspace import Workspace
from skilllint.settings import Settings
from tests.support import MAIN, lint_files, skill

MANIFEST = ".claude-plugin/plugin.json"


def scanned(*roots):
    workspace = Workspace()
    workspace.set_folders([absolute(root) for root in roots])
    for opened in workspace.folders:
        workspace.finish_scan(opened, opened.scan(workspace.source))
    return workspace


def imported(origin, name=None):
    return import_skill(absolute("skills"), absolute(origin), name, Settings())


def test_an_import_under_another_name_changes_only_the_copys_name(folder):
    text = skill().replace("\n", "\r\n")
    folder.write({MAIN: text, "refunds-main/SKILL.md": text, "refunds-main/a/b.txt": "b"})
    taken = imported("refunds-main")
    assert (taken.name, taken.main_path) == ("refunds", None) and "exists" in taken.name_problem
    assert imported("refunds-main", "../up").name_problem
    assert imported("refunds-main", "returns").main_path == absolute("skills/returns/SKILL.md")
    assert folder.read("skills/returns/SKILL.md") == text.replace("name: refunds", "name: returns")
    assert (folder.read("skills/returns/a/b.txt"), folder.read("refunds-main/SKILL.md")) == ("b", text)


def test_importing_a_repository_names_the_skills_in_it(folder):
    folder.write({f"repo-main/{MAIN}": skill()})
    with pytest.raises(UsageError, match="such as repo-main/skills/refunds"):
        imported("repo-main")


def test_the_workspace_root_is_never_moved(folder):
    folder.write({MAIN: skill("returns")})
    view = scanned("skills/refunds").view(absolute(MAIN))
    changes = rename_skill(view, "credits")
    assert (changes.move, len(changes.edits), len(changes.warnings)) == (None, 1, 1)

    def offers_to_rename(view):
        return any(action.title.startswith("Rename the folder") for action in actions(view, Span(10, 10)))

    assert not offers_to_rename(view)
    assert offers_to_rename(scanned(".").view(absolute(MAIN)))


def test_a_file_that_is_overwritten_gets_no_edits(folder):
    new, old = "skills/refunds/new.md", "skills/refunds/old.md"
    folder.write({MAIN: skill(body="[a](new.md)"), new: "New.", old: "See [a](new.md)."})
    workspace = scanned(".")
    changes = follow_moves(workspace.folders[0], workspace.source, {absolute(new): absolute(old)})
    assert [file.path for file in changes.edits] == [absolute(MAIN)]


def test_an_error_in_the_targets_the_config_or_the_baseline_keeps_the_others(folder):
    folder.write({"skilllint.toml": 'known-keys = ["owner"]\ntargets = ["codex"]\nbaseline = "gone.json"'})
    opened = OpenFolder(absolute("."), ["codx"])
    settings = opened.project.settings
    assert (list(settings.known_keys), list(settings.targets), len(opened.warnings)) == (["owner"], ["codex"], 2)
    folder.write({"skilllint.toml": "x = 1"})
    opened.configure(["0mcp"])
    assert (list(opened.project.settings.targets), len(opened.warnings)) == (["0mcp"], 1)


@pytest.mark.parametrize("typed", ["./skills/refnuds", "./skils/refunds", "skills/Refnuds", "./skils/refund"])
def test_a_typo_in_any_part_of_a_manifest_path_is_corrected(folder, typed):
    text = f'{{"name": "desk", "skills": ["{typed}", "./nothing/alike"]}}'
    folder.write({MAIN: skill(), "skills/other/SKILL.md": skill("other"), MANIFEST: text})
    manifest = scanned(".").manifest(absolute(MANIFEST))
    assert [edit.text for edit in manifest.corrections()] == ["./skills/refunds"]
    first, _ = manifest_completions(manifest, text.index(typed) + len(typed))
    assert (first.text, first.filter_text) == ("./skills/refunds", typed)


def test_help_names_no_command_line(folder):
    folder.write({"skills/Re_funds/SKILL.md": skill("Re_funds")})
    [finding] = [each for each in scanned(".").folders[0].last_scan.report.findings if each.rule == invalid_name.name]
    assert "skilllint rename" in finding.help
    assert "skilllint" not in with_editor_help(finding).help
    assert for_editor("use skilllint rename OLD NEW, then check") == 'use "Rename Symbol", then check'


@pytest.mark.parametrize(
    ("keys", "target"), [("disable-model-invocation: true\n", "claude-upload"), ("owner: [a]\n", "acme")]
)
def test_advice_names_no_command_that_the_editor_lacks(keys, target):
    acme = {"acme": {"title": "Acme", "fields": {"name": [], "description": [], "owner": ["string"]}}}
    [finding] = lint_files(skill(more=keys), targets=[target], hosts=acme).findings
    assert "skilllint " in finding.help
    assert "skilllint" not in with_editor_help(finding).help
