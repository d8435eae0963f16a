"""What a reader of a long report is spared, and what never."""

import json
import re

import pytest

from tests.support import MAIN, fixed, found, lint_files, posix_only, skill

OWNED = {f"plugins/{name}/skills/{name}/SKILL.md": skill(name, more="owner: me\n") for name in "abc"}


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("skilllint.toml", None, 'known-keys = ["owner"]\n'),
        ("skilllint.toml", "# Mine\r\n[limits]\r\n", '# Mine\r\nknown-keys = ["owner"]\r\n\r\n[limits]\r\n'),
        (
            "pyproject.toml",
            "[tool.skilllint]\nknown-keys = ['a']\n",
            "[tool.skilllint]\nknown-keys = ['a', \"owner\"]\n",
        ),
        ("skilllint.toml", '\ufeff"known-keys" = [] # ours\n', '\ufeff"known-keys" = ["owner"] # ours\n'),
        (
            "pyproject.toml",
            "[tool]\nskilllint.strict = false\n",
            '[tool]\nskilllint.strict = false\nskilllint.known-keys = ["owner"]\n',
        ),
        (
            "pyproject.toml",
            "[tool.skilllint.limits]\n",
            '[tool.skilllint]\nknown-keys = ["owner"]\n\n[tool.skilllint.limits]\n',
        ),
    ],
)
def test_a_key_of_the_house_is_one_hint_whose_fix_makes_it_known(folder, path, before, after):
    folder.write(OWNED | ({path: before} if before else {})).git("init", "-q")
    assert folder.rules() == folder.rules("plugins/a/skills/a") == []
    assert folder.rules("--verbose") == ["unknown-key"]
    assert folder.rules("--verbose", "--fix") == [] and folder.read(path) == after


def test_a_key_of_two_skills_or_with_a_chosen_severity_stays_a_warning(folder):
    folder.write(OWNED | {"skilllint.toml": '[severity]\nunknown-key = "warning"\n'}).git("init", "-q")
    assert folder.rules() == ["unknown-key"] * 3
    folder.write({"skilllint.toml": "", "plugins/c/skills/c/SKILL.md": skill("c")})
    assert folder.rules() == ["unknown-key"] * 2 and folder.rules("plugins/a/skills/a") == ["unknown-key"]


def test_errors_come_last_and_repeats_are_counted(folder):
    folder.write(
        {f"skills/s{n}/SKILL.md": skill(f"s{n}", more="licence: MIT\n", body=f"[a](gone{n}.md)") for n in range(30)}
    )
    shown = folder.run("check", code=1).stdout
    assert shown.count("error[missing-reference]") == 3 and "30  error    missing-reference" in shown
    assert shown.rindex("warning[") < shown.index("error[")


@posix_only
def test_a_mirrored_skill_is_reported_once_and_fixed_everywhere(folder):
    broken = skill(description="Do: it")
    folder.write({MAIN: broken, f".claude/{MAIN}": broken, "skills/b/SKILL.md": skill("b")})
    for name in ("refunds", "b"):
        (folder / f".gemini/skills/{name}").mkdir(parents=True)
        (folder / f".gemini/skills/{name}/SKILL.md").symlink_to(f"../../../skills/{name}/SKILL.md")
    lines = folder.run("check", "--format", "concise").stdout.splitlines()
    [syntax_error] = [line for line in lines if "[yaml-syntax]" in line]
    assert syntax_error.startswith(MAIN) and syntax_error.endswith("(and in 1 other place)")
    assert sum("[symlink]" in line for line in lines) == 1
    assert folder.rules("--fix") == ["symlink", "symlink"]


def test_the_closing_line_names_only_the_repositorys_own_hosts(folder):
    folder.write({MAIN: "\ufeff" + skill()})
    assert "Would not load" not in folder.run("check").stdout
    assert "Would not load: 1 skill in codex. See" in folder.write({".codex/config.toml": ""}).run("check").stdout
    assert "Would not load" not in folder.run("check", "--target", "codex").stdout


def test_a_baseline_does_not_hide_what_has_grown_much_worse(folder):
    folder.write({MAIN: skill(body="a\n" * 1100)}).run("check", "--write-baseline", "known.json")
    assert folder.write({MAIN: skill(body="a\n" * 1300)}).rules("--baseline", "known.json") == []
    assert folder.write({MAIN: skill(body="a\n" * 6600)}).rules("--baseline", "known.json") == ["long-body"]


@pytest.mark.parametrize(
    "fields",
    [
        "name:refunds\ndescription:Drafts replies.",
        "name: refunds\ndescription:Drafts replies: all.",
        "name:refunds\ndescription: Drafts replies.",
        "name: refunds\ndescription: Drafts.\nmetadata:\n  owner:me",
        "name: refunds\ndescription: Drafts.\ncompatibility:Needs: git",
    ],
)
@pytest.mark.parametrize(("gap", "said"), [("", "no space after the colon"), ("\u00a0", "no-break")])
def test_a_missing_or_odd_space_is_named_in_every_position(fields, gap, said):
    text = "---\n" + re.sub(r":(?=\w)", f":{gap}", fields) + "\n---\nGo.\n"
    assert all(said in finding.message for finding in lint_files(text).findings) and found(text)
    assert found(fixed(text, unsafe=True)) == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_wide_encoding_is_named_and_corrected(folder, encoding):
    text = skill(body="Café 🙂\r\n")
    assert f"is {encoding[:6].upper()}" in folder.write({MAIN: text.encode(encoding)}).run("check", code=1).stdout
    assert folder.rules("--fix") == [] and folder.read() == text


@pytest.mark.parametrize(("targets", "has_fix"), [(["claude-code"], True), (["claude-code", "codex"], False)])
def test_code_is_escaped_only_if_that_is_right_for_every_target(targets, has_fix):
    [finding] = lint_files(skill(body="`awk '{print $2}'`"), targets=targets).findings
    assert bool(finding.fix) == has_fix


def test_another_skills_file_and_a_pattern_for_any_place_are_no_faults():
    more, body = 'allowed-tools: "Bash(sh *refunds/scripts/a.sh *)"\n', "See `returns`'s\n`references/b.md`.\n"
    files = {MAIN: skill(more=more, body=body), "skills/refunds/scripts/a.sh": ""}
    assert found(files) == []
    assert len(found(files | {MAIN: skill(more=more.replace("*r", "r"), body=body.replace("returns", "refunds"))})) == 2


def test_a_finding_says_first_what_the_major_agents_do(folder):
    folder.write({MAIN: skill("returns")})
    notes = [line.strip() for line in folder.run("check").stdout.splitlines() if line.startswith("   = ")]
    assert notes[0].startswith("= accepted by claude-code, codex")
    assert "skills-ref" not in " ".join(notes)
    assert "skills-ref" in folder.run("check", "--verbose").stdout


def test_48_equal_errors_fit_in_60_lines(folder):
    folder.write({f"skills/s{n}/SKILL.md": skill(f"other{n}") for n in range(48)})
    output = folder.run("check", code=1).stdout
    assert len(output.splitlines()) <= 60
    assert "48  error    name-mismatch" in output


def test_compat_explains_other_hosts_only_on_request(folder):
    folder.write({MAIN: skill(), "skills/refunds/run.py": ""})
    assert "fix:" not in folder.run("compat").stdout
    output = folder.run("compat", "--target", "0mcp").stdout
    assert "fix: remove or convert" in output
    assert "codex" not in output
    assert [host["name"] for host in folder.json("compat", "--target", "0mcp")["hosts"]] == ["0mcp"]


def test_a_skill_of_an_inner_plugin_is_not_told_to_move_to_the_outer_one(folder):
    outer = {"gemini-extension.json": '{"name": "all", "version": "1.0.0"}', "notes/skills/a/SKILL.md": skill("a")}
    folder.write(outer).git("init", "-q")
    assert "unlisted-skill" in folder.rules()
    folder.write({"notes/.claude-plugin/plugin.json": '{"name": "notes"}'})
    assert "unlisted-skill" not in folder.rules()


@pytest.mark.parametrize("run", ["skill-snapshot", "skill-snapshot-v2", "iteration-2/eval-0/with_skill/outputs"])
def test_the_test_runs_of_skill_creator_are_skipped(folder, run):
    folder.write({"skills/a/SKILL.md": skill("a"), f"skills/a-workspace/{run}/SKILL.md": skill("a")}).git("init", "-q")
    assert folder.rules() == []
    assert "skills/a-workspace" in folder.run("check").stdout
    assert "name-mismatch" in folder.rules("skills/a-workspace")


def test_a_link_to_the_licence_of_the_repository_is_a_hint(folder):
    body = "See [the licence](../../LICENSE) and [the policy](../../policy.md)."
    folder.write({"skills/a/SKILL.md": skill("a", body=body), "LICENSE": "MIT", "policy.md": "Be kind."})
    folder.git("init", "-q")
    assert folder.rules() == ["reference-outside-skill"]
    assert folder.rules("--verbose") == ["reference-outside-skill"] * 2


def marketplace_of(*lists):
    plugins = [{"name": f"p{number}", "source": "./", "skills": each} for number, each in enumerate(lists)]
    return {
        ".claude-plugin/marketplace.json": json.dumps({"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins})
    }


def skills_named(*names):
    return {f"skills/{name}/SKILL.md": skill(name, description=f"Use for {name}.") for name in names}


def test_many_unlisted_skills_are_hints_until_the_host_is_a_named_target(folder):
    folder.write(skills_named(*(f"s{n}" for n in range(12))) | marketplace_of(["./skills/s0"])).git("init", "-q")
    assert folder.rules() == []
    assert folder.rules("--verbose").count("unlisted-skill") == 11
    assert "error[unlisted-skill]" in folder.run("check", "--target", "claude-code", code=1).stdout


@pytest.mark.parametrize(("name", "count"), [("ui-test", 1), ("email-templates", 1), ("skill-template", 0)])
def test_an_unlisted_skill_about_tests_is_not_taken_for_test_data(folder, name, count):
    folder.write(skills_named("a", name) | marketplace_of(["./skills/a"])).git("init", "-q")
    assert folder.rules().count("unlisted-skill") == count


def test_no_fix_guesses_which_plugin_should_list_a_skill(folder):
    manifest = marketplace_of(["./skills/a"], ["./skills/b"])
    folder.write(skills_named("a", "b", "c") | manifest).git("init", "-q")
    assert folder.rules("--fix", "--unsafe-fixes") == ["unlisted-skill"]
    assert "skills/c" not in folder.read(".claude-plugin/marketplace.json")


def test_a_block_inside_one_without_a_language_is_reported_at_the_inner_fence():
    body = "```\nReply with:\n```json\n{}\n```\nThanks.\n```\n\n## Steps\n"
    assert [finding.rule for finding in lint_files(skill(body=body)).findings] == ["fence-in-fence"]
