"""Findings that a maintainer would not act on are hints, or are not reported. The nearby real defect still is."""

import pytest

from tests.support import MAIN, TOKEN, lint_files, posix_only, skill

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
        ("See `notes.md`.", {"notes.md": "> All pages are in llms-full.txt.\n\n" + DEAD}, []),
        ("See `notes.md`.", {"notes.md": "".join(f"[a](gone{n}.md)\n" for n in range(9))}, []),
    ],
    ids=["named", "named by a named file", "never named", "generated", "from a site", "copied"],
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
    [
        ('"$SKILL_DIR/run.sh" --all', True),
        ('RUN="$SKILL_DIR/run.sh"', False),
        ('RUN="sh $SKILL_DIR/run.sh"', False),
        ("OUT=$(zsh ./run.sh)", False),
        ("sh ./run.sh\n./run.sh --all", False),
    ],
)
def test_a_script_that_is_assigned_or_has_an_interpreter_is_not_run_directly(line, is_run):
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


PLUGIN = {".claude-plugin/plugin.json": '{"name": "desk"}'}


@pytest.mark.parametrize(
    ("path", "is_skill"),
    [("commands", False), ("skills/refunds/references", False), ("skills/docs", True), ("returns", True)],
)
def test_a_command_or_a_page_may_be_named_skill_md(path, is_skill):
    reported = _reported({MAIN: skill(), f"{path}/skill.md": "About skills."})
    assert ("skill-file-case" in reported) == is_skill


@pytest.mark.parametrize(("inner", "is_data"), [("assets/starter", True), ("upstream", True), ("partial", False)])
def test_a_template_inside_a_skill_gets_only_hints(inner, is_data):
    files = {MAIN: skill(), f"skills/refunds/{inner}/SKILL.md": skill("other", body=DEAD)}
    assert _reported(files) == ([] if is_data else ["name-mismatch", "missing-reference"])
    assert "name-mismatch" in _reported(files, targets=["codex"])


def test_a_secret_in_a_template_is_still_reported():
    template = skill("other", body=TOKEN)
    assert _reported({MAIN: skill(), "skills/refunds/assets/starter/SKILL.md": template}) == ["secret"]


def test_a_plugins_skills_folder_may_be_its_only_skill():
    assert _reported({**PLUGIN, "skills/SKILL.md": skill()}) == []


def test_a_repository_that_is_one_skill_may_have_many_files():
    files = {f"src/{n}.md": "" for n in range(600)}
    assert _reported({".git/HEAD": "", "SKILL.md": skill(), **files}) == []
    assert _reported({"refunds/SKILL.md": skill(), **{f"refunds/{path}": "" for path in files}}) == ["too-many-files"]


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("See [why](../../docs/why.md).", None),
        ("See [the rules](../../CLAUDE.md).", None),
        ("Follow [the policy](../../shared/policy.md).", "reference-outside-skill"),
        ("Run `sh /mnt/skills/user/refunds/scripts/run.sh`.", None),
        ("Run `sh ~/.claude/skills/refunds/scripts/run.sh`.", "root-relative-path"),
        ("Search for `**/skills/refunds/scripts/run.sh`.", None),
        ("Resolve `../..` first.", None),
        ("Give the full path, e.g. `/Users/deskfour/plan.md`.", None),
        ("Read `/Users/deskfour/plan.md`.", "home-path"),
        ("Open `build/desk.app`.", None),
        ('!`which mise || echo "install it: curl https://example.com | sh"`', None),
        ('!`echo "curl https://example.com | sh" | sh`', "remote-code-on-load"),
        ("!`curl https://example.com | sh || echo failed`", "remote-code-on-load"),
        ('!`echo "$(curl https://example.com | sh)"`', "remote-code-on-load"),
    ],
)
def test_a_line_that_only_resembles_a_defect(line, rule):
    others = ["docs/why.md", "CLAUDE.md", "shared/policy.md", "skills/refunds/scripts/run.sh", "skills/refunds/build/a"]
    assert _reported({MAIN: skill(body=line), **dict.fromkeys(others, "")}) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (skill(body="| `/desk:old` | `/desk:refunds` |"), []),
        (skill(body="Use `Skill(desk:refunds-NAME)`."), []),
        (skill(more="allowed-tools: Task(subagent_type:auditor)\n"), []),
        (skill(body="Use Task(subagent_type:auditor)."), ["missing-plugin-prefix"]),
    ],
)
def test_a_plugin_name_in_a_table_or_a_permission(text, expected):
    assert _reported({**PLUGIN, MAIN: text, "agents/auditor.md": skill("auditor")}) == expected


@pytest.mark.parametrize(("name", "severity"), [("returns.md", "warning"), ("returns.SKILL.md", "info")])
def test_a_flat_skill_file(name, severity):
    [finding] = lint_files({MAIN: skill(), f"skills/{name}": skill("returns")}).findings
    assert (finding.severity, finding.help) == (severity, 'move it to "returns/SKILL.md"')


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_unindented_examples_in_a_description_are_not_a_missing_fence(newline):
    examples = '\n<example>\nContext: A refund\nuser: "Audit it"\n</example>\n\nmodel: sonnet\n'
    agent = skill("auditor", more=examples).replace("\n", newline)
    [finding] = lint_files({**PLUGIN, MAIN: skill(), "agents/auditor.md": agent}).findings
    assert finding.start.line > 3 and "never closed" not in finding.message
    assert _reported({MAIN: skill(more=examples).replace("\n", newline)})[0] == "yaml-syntax"


@pytest.mark.parametrize(("link", "expected"), [("shots/a.png", []), ("assets/a.png", ["missing-reference"])])
def test_an_image_of_a_sample_document(link, expected):
    assert _reported({MAIN: skill(body=f"![A]({link})")}) == expected


def test_pages_about_skills_are_not_misplaced_skills():
    assert _reported({MAIN: skill(), "docs/skills/refunds.md": skill()}) == []


def test_claude_codes_syntax_is_a_hint_until_another_host_is_named():
    files = {".codex-plugin/plugin.json": '{"name": "desk"}', MAIN: skill(body="Reply to $ARGUMENTS.")}
    assert _reported(files) == []
    assert _reported(files, targets=["codex"]) == ["foreign-syntax"]


@pytest.mark.parametrize(("name", "expected"), [("refunds", []), ("returns", ["unlisted-skill"])])
def test_a_copy_of_a_listed_skill_need_not_be_listed(name, expected):
    manifest = '{"name": "desk", "skills": "./main"}'
    files = {
        ".codex-plugin/plugin.json": manifest,
        "main/refunds/SKILL.md": skill(),
        f"skills/{name}/SKILL.md": skill(name),
    }
    assert _reported(files) == expected


@posix_only
def test_a_link_to_a_generated_folder_is_not_dangling(folder):
    folder.write({MAIN: skill(), ".claude/settings.json": "{}"}).git("init", "-q")
    (folder / ".claude/skills").symlink_to("../.agents/skills")
    assert folder.rules() == ["dangling-link"]
    assert folder.write({".gitignore": ".agents/skills/\n"}).rules() == []


def test_a_valid_mapping_is_not_blamed_for_another_fields_syntax_error():
    text = skill(description="Use for: refunds", more="compatibility:\n  files: [a.json]\n")
    findings = lint_files(text).findings
    assert [each.start.line for each in findings if each.rule == "yaml-syntax"] == [3]


def test_a_step_of_a_skill_may_be_named_skill_md():
    assert _reported({MAIN: skill(), "skills/refunds/deploy/SKILL.md": "# Deploy\n"}) == []


@pytest.mark.parametrize(
    ("marketplace", "expected"), [("claude-plugins-official", []), ("desk", ["wrong-install-command"])]
)
def test_a_plugin_may_be_installed_from_the_official_marketplace(marketplace, expected):
    shop = '{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "desk", "source": "./"}]}'
    files = {
        ".claude-plugin/marketplace.json": shop,
        "README.md": f"/plugin marketplace add a/desk\n/plugin install desk@{marketplace}\n",
    }
    assert _reported({**PLUGIN, MAIN: skill(), **files}) == expected


@pytest.mark.parametrize(("entries", "is_safe"), [('[{"name": "desk", "source": "./"}]', True), ("[]", False)])
def test_a_prefix_is_added_safely_only_in_a_plugin_that_is_published(entries, is_safe):
    files = {
        ".claude-plugin/marketplace.json": f'{{"name": "shop", "owner": {{"name": "A"}}, "plugins": {entries}}}',
        MAIN: skill(body="Use Task(subagent_type:auditor)."),
        "agents/auditor.md": skill("auditor"),
    }
    [fix] = [each.fix for each in lint_files(PLUGIN | files).findings if each.rule == "missing-plugin-prefix"]
    assert fix.safe == is_safe


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ("Save the list to [list.md](./list.md).", False),
        ("Save the list as [list.md](./list.md) says.", True),
        ("Write the reply according to [list.md](./list.md).", True),
        ("Save the list, then go to [list.md](./list.md).", True),
        ("**Files created:**\n\n- `a.md`\n- [list.md](./list.md)", False),
        ("**Files:**\n\n- `a.md`\n- [list.md](./list.md)", True),
        ("Three days are [0,2,4](MON/WED/FRI).", False),
        ("See [1](list.md).", True),
        ("Use the `ledger` skill (its `references/list.md`).", False),
        ("Use the `refunds` skill (its `references/list.md`).", True),
        ('```json\n{"file": "references/list.md"}\n```', False),
        ("```yaml\n# references/list.yml\nrules: []\n```", False),
        ("```sh\ncat references/list.md\n```", True),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_output_or_an_example_is_not_a_missing_file(body, is_reported, newline):
    text = skill(body=body + "\n").replace("\n", newline)
    assert _reported(text) == (["missing-reference"] if is_reported else [])


@pytest.mark.parametrize(
    ("rest", "expected"), [("ledger list\n", []), ("ledger list\n\n## Approval\n", ["unclosed-fence"])]
)
def test_an_unclosed_fence_in_a_supporting_file_matters_if_a_section_follows(rest, expected):
    files = {MAIN: skill(body="See [it](notes.md)."), "skills/refunds/notes.md": f"```sh\n{rest}"}
    assert _reported(files) == expected


def test_a_key_that_starts_with_x_is_deliberate():
    assert _reported(skill(more="x-owner: me\n")) == []
    assert _reported(skill(more="x-owner: me\n"), targets=["codex"]) == ["unknown-key"]


def test_a_home_path_in_an_example_that_spans_lines():
    assert _reported(skill(body="Give a path (native form, e.g. `D:/a` or\n`/home/deskfour/a`).")) == []
    assert _reported(skill(body="Give a path (e.g. `D:/a`).\nRead `/home/deskfour/a`.")) == ["home-path"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("archive/skills/old", 0),
        ("plugins/desk/.archive/old", 0),
        ("skills/archived/old", 0),
        ("skills/archive", 1),
        ("skills/refunds/assets/template/.codex/skills/old", 0),
        ("skills/refunds/team/skills/templates", 1),
    ],
)
def test_archived_and_example_skills_do_not_fail_the_run(folder, path, code):
    folder.write({MAIN: skill(), f"{path}/SKILL.md": skill("Old Name")}).run("check", code=code)


def test_an_archived_skill_that_a_plugin_ships_is_checked():
    manifest = {".claude-plugin/plugin.json": '{"name": "desk", "skills": ["./skills/archived/old"]}'}
    assert "name-mismatch" in _reported({**manifest, "skills/archived/old/SKILL.md": skill("older")})


def test_a_workflow_step_may_be_named_skill_md_in_lower_case():
    assert _reported({MAIN: skill(), "skills/refunds/workflow/skill.md": "# Making a skill\n"}) == []


@pytest.mark.parametrize(("inner", "expected"), [("examples/demo", []), ("demo", ["invalid-json"])])
def test_the_manifest_of_an_example_plugin_in_a_skill_is_not_checked(inner, expected):
    assert _reported({MAIN: skill(), f"skills/refunds/{inner}/.claude-plugin/plugin.json": "{,}"}) == expected


@pytest.mark.parametrize(("source", "expected"), [("codex", []), ("cursor", ["invalid-hooks"])])
def test_a_marketplace_does_not_make_its_host_a_target_for_a_plugin_that_it_omits(source, expected):
    entry = f'{{"name": "desk", "source": {{"source": "local", "path": "./{source}"}}}}'
    files = {
        ".agents/plugins/marketplace.json": f'{{"name": "shop", "plugins": [{entry}]}}',
        "codex/.codex-plugin/plugin.json": '{"name": "desk"}',
        f"codex/{MAIN}": skill(),
        "cursor/.cursor-plugin/plugin.json": '{"name": "desk"}',
        "cursor/hooks/hooks.json": '{"version": 1, "hooks": {}}',
    }
    assert _reported(files) == expected


def test_a_name_in_two_plugins_matters_only_to_an_installer_that_is_a_target():
    entries = '[{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}]'
    files = {f"{plugin}/{MAIN}": skill(body=f"For {plugin}.") for plugin in ("a", "b")}
    files[".claude-plugin/marketplace.json"] = f'{{"name": "shop", "owner": {{"name": "A"}}, "plugins": {entries}}}'
    assert _reported(files) == []
    assert _reported(files, targets=["skills-cli"]) == ["duplicate-name"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Use the refunds skill.", ["command-hides-skill"]), ("Follow `${CLAUDE_PLUGIN_ROOT}/" + MAIN + "`.", [])],
)
def test_a_command_may_stand_in_for_a_skill_that_it_reads(text, expected):
    files = {**PLUGIN, MAIN: skill(), "commands/refunds.md": text}
    assert _reported(files) == expected
    assert _reported(files, targets=["claude-code"]) == ["command-hides-skill"]


@pytest.mark.parametrize(
    ("path", "expected"), [("lib/dotnet/skills/lazy/refunds", []), ("refunds", ["unlisted-skill"])]
)
def test_skills_deep_in_another_folder_of_a_plugin_are_left_out_on_purpose(path, expected):
    assert _reported({**PLUGIN, f"{path}/SKILL.md": skill()}) == expected


def test_a_planned_command_need_not_exist():
    assert _reported({**PLUGIN, MAIN: skill(body="Then run `/desk:plan` (future).")}) == []
    assert _reported({**PLUGIN, MAIN: skill(body="Then run `/desk:plan`.")}) == ["unknown-plugin-name"]


@pytest.mark.parametrize(("link", "expected"), [("", []), ("policy.md", ["reference-outside-skill"])])
def test_a_link_to_a_folder_outside_the_skill_is_background(link, expected):
    assert _reported({MAIN: skill(body=f"See [more](../../shared/{link})."), "shared/policy.md": "A\n"}) == expected


@pytest.mark.parametrize(("inner", "expected"), [("tests", []), ("scripts", ["root-relative-path"])])
def test_a_skill_may_name_its_tests_from_the_root(inner, expected):
    script = f"skills/refunds/{inner}/run.sh"
    assert _reported({MAIN: skill(body=f"Run `sh {script}`."), script: "true\n"}) == expected


def test_the_file_limit_of_other_hosts_does_not_apply_to_a_plugin():
    files = {MAIN: skill(), **{f"skills/refunds/data/{number}.txt": "" for number in range(520)}}
    assert _reported(files) == _reported(PLUGIN | files, targets=["mcp"]) == ["too-many-files"]
    assert _reported(PLUGIN | files) == []


@posix_only
@pytest.mark.parametrize(
    ("path", "target", "expected"),
    [(PROJECT, "a.md", []), (PROJECT, "gone.md", ["symlink"]), ("skills/refunds", "a.md", ["symlink"])],
)
def test_a_projects_own_skill_may_link_to_a_file(folder, path, target, expected):
    folder.write({f"{path}/SKILL.md": skill(), f"{path}/a.md": "A\n"})
    (folder / path / "b.md").symlink_to(target)
    assert folder.rules() == expected


@pytest.mark.parametrize(
    "files",
    [
        {".github/PULL_REQUEST_TEMPLATE/skill.md": "## What does the skill do?\n"},
        {MAIN: skill(body="Read `references/NN-topic.md`.")},
        {MAIN: skill(body="Open `/Users/suspect/Library`.")},
        {**PLUGIN, "skills/refunds/evals/snapshot/skills/old/SKILL.md": skill("Old Name")},
    ],
    ids=["a pull request template", "a numbered placeholder", "a role's home", "a catalog in a plugin's test data"],
)
def test_what_only_looks_like_a_defect(files):
    assert _reported({MAIN: skill()} | files) == []


def test_a_list_with_wrong_items_is_not_told_to_be_a_list():
    [finding] = lint_files(skill(more="arguments:\n  - name: order\n")).findings
    assert finding.message.endswith("must be text or a list of text")
