"""Manifests, through each command."""

import json
import tomllib

import pytest

from tests.support import MAIN, skill

PLUGIN, MARKET = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
LISTING = '{\n  "name": "kit",\n  "skills": [\n    "./skills/desk/refunds"\n  ]\n}\n'
LISTED = "skills/desk/refunds/SKILL.md"


def _market(*entries):
    return json.dumps({"name": "shop", "owner": {"name": "Support"}, "plugins": list(entries)}, indent=1)


def test_compat_leads_with_what_the_repositorys_own_hosts_get(folder):
    folder.write({PLUGIN: LISTING, LISTED: skill(), "skills/drafts/idea/SKILL.md": skill("idea", "An idea.")})
    assert folder.rules("skills", code=0) == []
    lines = [line.split() for line in folder.run("compat").stdout.splitlines()]
    assert lines[1] == f"claude-code 1 of 2 {PLUGIN} 1 not listed".split()
    assert ["2", "too", "deep;", "all", "arrive", "with", "the", "skills", "installer"] in lines
    [way] = [each for each in folder.json("compat")["deliveries"] if each["host"] == "claude-code"]
    assert way == {
        "host": "claude-code",
        "route": "plugin",
        "manifest": PLUGIN,
        "skills": ["skills/desk/refunds"],
        "unknown": [],
        "lost": [{"path": "skills/drafts/idea", "rules": ["unlisted-skill"]}],
    }
    assert "does not list" in folder.run("compat", "skills/drafts/idea").stdout.replace(
        "is not listed", "does not list"
    )


@pytest.mark.parametrize(
    ("text", "said", "corrected"),
    [
        ('{"name": "kit",\r\n}', "no comma may follow", '{"name": "kit"\r\n}'),
        ('{"name": "kit"\n "version": "1"}', "a comma is missing", '{"name": "kit",\n "version": "1"}'),
        ('\ufeff{"name": "kit"}', "byte order mark", '{"name": "kit"}'),
        ('{"name": "é", "skills": ["skills/"]}', "does not start with ./", '{"name": "é", "skills": ["./skills/"]}'),
        ('{"name": "kit"} // mine', "no comments", None),
        ("{'name': 'kit'}", "double quotes", None),
        ('{"name": "kit", "skills": ".\\skills"}', "not a valid JSON escape", None),
        ('{"name": NaN}', "a value is expected", None),
        ("[" * 5000 + "]" * 5000, "nested too deeply", None),
        ("", "empty", None),
        ("[]", "must be an object", None),
        ('{"name": "kit"}'.encode("utf-16"), "not UTF-8", None),
    ],
    ids=range(12),
)
def test_a_manifests_mistake_is_named_once_and_corrected(folder, text, said, corrected):
    before = folder.write({PLUGIN: text, MAIN: skill()}).contents()
    [finding] = folder.json("check", "skills")["findings"]
    assert finding["path"] == PLUGIN and said in finding["message"]
    folder.run("check", "skills", "--fix")
    assert folder.contents() == before | ({PLUGIN: corrected.encode()} if corrected else {})


def test_a_manifest_reaches_the_hook_baselines_and_suppressions(folder):
    folder.write({PLUGIN: '{"name": "kit", "version": 1}', MAIN: skill()}).git("init", "-q")
    folder.git("add", ".")
    assert folder.rules("--staged", code=1) == ["invalid-manifest"]
    folder.run("check", "--write-baseline", "known.json", code=0)
    assert folder.rules("--baseline", "known.json") == []
    silenced = '{"name": "kit",\n "$comment": "skilllint: ignore[invalid-manifest]",\n "version": 1}'
    assert folder.write({PLUGIN: silenced}).rules() == []
    assert folder.write({PLUGIN: silenced.replace("1}", '"1"}')}).rules() == ["unused-suppression"]


def test_a_fault_on_a_host_that_is_no_target_is_left_to_compat(folder):
    folder.write({MARKET: _market({"name": "kit", "source": "./"}), MAIN: skill()})
    assert folder.rules() == [] and folder.rules("--target", "codex", code=1) == ["missing-plugin-manifest"]


@pytest.mark.parametrize("path", ["../../shared/a.md", "${CLAUDE_PLUGIN_ROOT}/shared/a.md"])
def test_a_reference_is_judged_by_what_travels(folder, path):
    folder.write({MAIN: skill(body=f"Read `{path}`.\n"), "shared/a.md": "A"})
    assert len(folder.rules()) == 1
    assert folder.write({PLUGIN: '{"name": "kit"}'}).rules() == folder.rules("--target", "claude-code") == []
    assert folder.rules("--target", "skills-cli") == ["reference-outside-skill"]
    (folder / "shared/a.md").unlink()
    assert folder.rules() == ["missing-reference"] * path.startswith("$")


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE", "$CLAUDE_PROJECT_DIR"])
def test_a_path_through_an_install_folder_is_reported_however_the_home_is_spelt(folder, home):
    body = f"Run `sh {home}/.claude/skills/refunds/a.sh`.\n"
    assert folder.write({MAIN: skill(body=body), "skills/refunds/a.sh": "true"}).rules() == ["root-relative-path"]


def test_a_skill_at_a_repositorys_root_may_be_cloned_under_any_name(folder):
    folder.write({"SKILL.md": skill()}).git("init", "-q")
    assert folder.rules() == []
    folder.run("build", "-o", folder.path.parent / "out.zip", code=0)
    installed = type(folder)(folder / ".claude/skills/other").write({"SKILL.md": skill()})
    installed.git("init", "-q")
    assert installed.rules() == ["name-mismatch"]


def test_rename_follows_manifests_links_and_patterns(folder):
    files = {
        PLUGIN: LISTING,
        LISTED: skill(),
        "README.md": "[a](skills/desk/refunds/SKILL.md#top) [b](/skills/desk/refunds/) `[c](skills/desk/refunds)`\n",
        ".gitignore": "/skills/desk/refunds/notes.txt\nskills/desk/refunds-old\n",
        "skilllint.toml": 'paths = ["skills/desk/refunds"]\n',
    }
    folder.write(files).run("rename", "refunds", "returns", code=0)
    assert folder.read(PLUGIN) == LISTING.replace("refunds", "returns")
    assert folder.read("README.md") == files["README.md"].replace("refunds", "returns", 2)
    assert folder.read(".gitignore") == files[".gitignore"].replace("refunds", "returns", 1)
    assert folder.rules(code=0) == []


def test_new_joins_the_list_of_its_siblings(folder):
    folder.write({PLUGIN: LISTING, LISTED: skill()})
    assert "Listed it" in folder.run("new", "returns", "--in", "skills/desk", "--description", "Returns.").stdout
    assert folder.read(PLUGIN) == LISTING.replace('refunds"', 'refunds",\n    "./skills/desk/returns"')


def test_init_takes_targets_from_manifests_and_leaves_samples_out(folder):
    files = {"gemini-extension.json": '{"name": "kit", "version": "1"}', "tests/fixtures/bad/SKILL.md": ""}
    folder.write({MAIN: skill(), "template/SKILL.md": "", **files}).run("init", code=0)
    config = tomllib.loads(folder.read("skilllint.toml"))
    assert (config["targets"], config["exclude"]) == (["gemini"], ["/template/", "/tests/"])
    assert folder.rules(code=0) == []


def test_a_plugin_made_by_init_and_new_reaches_each_host(folder):
    folder.run("init", "--plugin", code=0)
    folder.run("new", "refunds", "--description", "Drafts refund replies.", code=0)
    assert folder.rules(code=0) == []
    ways = {each["host"]: each["skills"] for each in folder.json("compat")["deliveries"] if each["route"] == "plugin"}
    assert all(ways[host] == ["skills/refunds"] for host in ("claude-code", "codex", "copilot-cli", "gemini"))


def test_build_finds_the_skills_as_check_does(folder):
    folder.write({f"plugins/kit/{MAIN}": skill()})
    assert "1 skill" in folder.run("build", "-o", "out.zip", code=0).stderr


@pytest.mark.parametrize(("size", "rules"), [(8000, []), (8001, ["portable-skill-too-large"])])
def test_codex_cuts_a_skill_of_a_portable_plugin_by_bytes(folder, size, rules):
    manifest = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit"}
    text = skill(body="é" * 3000).encode()
    folder.write({"plugin.json": json.dumps(manifest), MAIN: text + b"a" * (size - len(text))})
    assert folder.rules("--target", "codex") == rules


def test_known_keys_is_offered_only_where_it_helps(folder):
    folder.write({MAIN: skill(more="team: support\n")})
    assert "known-keys" in folder.run("check").stdout
    assert "known-keys" not in folder.run("check", "--target", "claude-upload").stdout
    assert "known-keys" not in folder.run("compat", "--verbose").stdout


def test_a_reserved_marketplace_name_is_allowed_for_its_owner(folder):
    market = _market({"name": "kit", "source": "./"}).replace("shop", "agent-skills")
    assert folder.write({MARKET: market, MAIN: skill()}).rules() == ["invalid-manifest"]
    assert folder.write({MARKET: market.replace("Support", "Anthropic")}).rules() == []
