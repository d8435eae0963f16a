"""Findings that a maintainer would not act on are hints, or are not reported. The nearby real defect still is."""

import pytest

from tests.support import MAIN, lint_files, skill

PROJECT = ".claude/skills/refunds"
DEAD = "[a](gone.md)\n"


def _reported(files, **settings):
    return [each.rule for each in lint_files(files, **settings).findings if each.severity != "info"]


@pytest.mark.parametrize(
    ("path", "is_skipped"),
    [
        ("tests/fixtures/skills/stub", True),
        ("template", True),
        ("examples/stub", True),
        ("skills/tests", False),
        ("skills/tests/stub", False),
        ("unit-tests", False),
        ("tests", False),
    ],
)
def test_test_data_and_templates_are_skipped(folder, path, is_skipped):
    folder.write({MAIN: skill(), f"{path}/SKILL.md": "No frontmatter."})
    done = folder.run("check", code=0 if is_skipped else 1)
    assert ("Skipped as test data" in done.stdout) == is_skipped
    assert ("skipped" in folder.json("compat")) == is_skipped
    folder.run("check", path, code=1)


def test_an_example_is_checked_if_it_is_shipped_or_the_only_skill(folder):
    folder.write({"examples/stub/SKILL.md": "No frontmatter."}).run("check", code=1)
    folder.write({MAIN: skill()}).run("check", code=0)
    folder.write({".claude-plugin/plugin.json": '{"name": "desk", "skills": "./examples"}'}).run("check", code=1)


@pytest.mark.parametrize(
    ("body", "files", "expected"),
    [
        ("See `notes.md`.", {"notes.md": DEAD}, ["missing-reference"]),
        ("See `a b.md`.", {"a b.md": "See [it](notes.md).", "notes.md": DEAD}, ["missing-reference"]),
        ("Draft it.", {"notes.md": DEAD}, []),
        ("See `notes.md`.", {"notes.md": "<!-- Auto-generated -->\n\n" + DEAD}, []),
        ("See `notes.md`.", {"notes.md": "".join(f"[a](gone{n}.md)\n" for n in range(9))}, []),
    ],
    ids=["named", "named by a named file", "never named", "generated", "copied"],
)
def test_a_dead_link_in_a_supporting_file(body, files, expected):
    supporting = {f"skills/refunds/{path}": text for path, text in files.items()}
    assert _reported({MAIN: skill(body=body), **supporting}) == expected


@pytest.mark.parametrize(("folder", "expected"), [("skills/refunds", ["root-relative-path"]), (PROJECT, [])])
def test_a_projects_own_skill_may_use_paths_from_the_root(folder, expected):
    assert (
        _reported({f"{folder}/SKILL.md": skill(body=f"Run `sh {folder}/run.sh`."), f"{folder}/run.sh": ""}) == expected
    )


@pytest.mark.parametrize(("folder", "expected"), [("skills/refunds", ["foreign-syntax"]), (PROJECT, [])])
def test_a_hosts_syntax_is_fine_where_the_target_does_not_look(folder, expected):
    assert _reported({f"{folder}/SKILL.md": skill(body="Reply to $ARGUMENTS.")}, targets=["codex"]) == expected


@pytest.mark.parametrize(("value", "expected"), [("1.10", ["non-string-metadata"]), ("12", []), ("[a, b]", [])])
def test_a_metadata_value_is_reported_if_loading_changes_it(value, expected):
    assert _reported(skill(more=f"metadata:\n  version: {value}\n")) == expected


@pytest.mark.parametrize(
    ("line", "is_run"),
    [('"$SKILL_DIR/run.sh" --all', True), ('RUN="$SKILL_DIR/run.sh"', False), ('RUN="sh $SKILL_DIR/run.sh"', False)],
)
def test_a_script_that_is_only_assigned_is_not_run(line, is_run):
    files = {MAIN: skill(body=f"```sh\n{line}\n```\n"), "skills/refunds/run.sh": ""}
    assert ("script-not-executable" in _reported(files)) == is_run


@pytest.mark.parametrize(
    ("folder", "targets", "severity"),
    [("skills/refunds", [], "error"), (PROJECT, [], "warning"), (PROJECT, ["claude-code"], "error")],
)
def test_a_projects_own_skill_fails_only_for_its_own_host(folder, targets, severity):
    [finding] = lint_files({f"{folder}/SKILL.md": skill("returns")}, targets=targets).findings
    assert (finding.rule, finding.severity) == ("name-mismatch", severity)


@pytest.mark.parametrize(("target", "expected"), [("returns", []), ("shared", ["reference-outside-skill"])])
def test_a_link_into_a_sibling_skill_is_a_hint(target, expected):
    files = {"skills/returns/SKILL.md": skill("returns"), f"skills/{target}/a.md": ""}
    assert _reported({MAIN: skill(body=f"[a](../{target}/a.md)"), **files}) == expected


@pytest.mark.parametrize(("key", "expected"), [("question", []), ("qeury", ["invalid-trigger-case"])])
def test_another_tools_evals_are_not_checked(key, expected):
    cases = f'[{{"{key}": "Refund me", "should_trigger": true}}]'
    assert _reported({MAIN: skill(), "skills/refunds/evals/evals.json": cases}) == expected


@pytest.mark.parametrize(("path", "expected"), [("test_sign.py", []), ("sign.py", ["secret"])])
def test_a_private_key_in_a_test_is_a_hint(path, expected):
    key = "-----BEGIN PRIVATE" + " KEY-----\n" + "MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgZ7kQ" + "\n"
    assert _reported({MAIN: skill(), f"skills/refunds/{path}": key}) == expected


@pytest.mark.parametrize(("count", "reported"), [(2, 2), (11, 0)])
def test_a_manifest_that_lists_few_of_many_skills_is_curated(count, reported):
    others = {f"skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(count)}
    manifest = {".codex-plugin/plugin.json": '{"name": "desk", "skills": ["./skills/refunds"]}'}
    assert _reported({MAIN: skill(), **manifest, **others}) == ["unlisted-skill"] * reported


@pytest.mark.parametrize(
    ("line", "expected"),
    [("Run /desk:gone.", ["unknown-plugin-name"]), ("Do not run /desk:gone.", []), ("End with </desk:gone>.", [])],
)
def test_a_plugin_name_that_is_not_called_is_not_checked(line, expected):
    assert _reported({MAIN: skill(body=line), ".claude-plugin/plugin.json": '{"name": "desk"}'}) == expected
