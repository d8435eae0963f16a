import pytest

from tests.support import MAIN, Folder, skill

TWO_SLIPS = {MAIN: skill("returns", more="owner: me\n")}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ('known-keys = ["owner"]', ["error name-mismatch"]),
        ('[severity]\nname-mismatch = "warning"\nunknown-key = "off"', ["warning name-mismatch"]),
        ('[per-path-ignores]\n"skills/ref*/" = ["name-mismatch"]', ["warning unknown-key"]),
        ('targets = ["skills-ref"]', ["error name-mismatch", "error unknown-key"]),
        ('select = ["description-too-long"]\n[limits]\ndescription-length = 10', ["error description-too-long"]),
    ],
)
def test_settings_change_the_findings(folder, config, expected):
    findings = folder.write({**TWO_SLIPS, "skilllint.toml": config}).json("check")["findings"]
    assert [f"{each['severity']} {each['rule']}" for each in findings] == expected


def test_pyproject_is_read_from_a_folder_below_and_flags_win(folder):
    folder.write({MAIN: skill(more="owner: me\n"), "pyproject.toml": '[tool.skilllint]\ntargets = ["skills-ref"]'})
    Folder(folder / "skills").run("check", code=1)
    Folder(folder / "skills").run("check", "--target", "codex", code=0)


def test_configured_paths_are_the_default(folder):
    folder.write({MAIN: skill(), "drafts/x/SKILL.md": "", "skilllint.toml": 'paths = ["skills"]'})
    assert folder.rules() == [] and folder.rules("drafts") == ["missing-frontmatter"]


def test_a_company_policy_is_a_host(folder):
    config = 'targets = ["acme"]\n[hosts.acme]\nextends = "mcp"\nfile-types = [".md"]\n'
    folder.write({MAIN: skill(), "skills/refunds/a.txt": "text\n", "skilllint.toml": config})
    [finding] = folder.json("check", code=1)["findings"]
    assert finding["rule"] == "unsupported-file-type" and finding["hosts"] == ["acme"]
    assert "your config" in folder.run("explain", "acme").stdout


def test_a_config_with_a_bom_and_crlf_reads_the_same(folder):
    folder.write({**TWO_SLIPS, "skilllint.toml": '\ufeff# é\r\nknown-keys = ["owner"]\r\n'})
    assert folder.rules() == ["name-mismatch"]


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('target = ["codex"]', 'Did you mean "targets"?'),
        ('targets = "codex"', '"targets" must be a list'),
        ('[severity]\nunknown-keys = "off"', 'Did you mean "unknown-key"?'),
        ('[severity]\nunknown-key = "loud"', "but must be"),
        ("targets = [", "not valid TOML"),
        ("# é".encode("utf-16"), "not UTF-8"),
        ('[hosts.a]\nextends = "a"', "in a circle"),
    ],
)
def test_a_bad_config_is_exit_2_and_names_the_file(folder, config, said):
    message = folder.write({MAIN: skill(), "skilllint.toml": config}).run("check", code=2).stderr
    assert said in message and "skilllint.toml" in message


def test_a_misspelt_trait_is_refused(folder):
    config = '[hosts.acme]\noutcomes = { untidy-fence = { trailing-spase = "refused" } }'
    said = folder.write({MAIN: skill(), "skilllint.toml": config}).run("check", code=2).stderr
    assert "untidy-fence" in said and 'Did you mean "trailing-space"?' in said


@pytest.mark.parametrize(("length", "limit", "verdict"), [(41, 40, "loads"), (1500, 2000, "refused")])
def test_a_limit_of_the_users_decides_the_finding_and_no_verdict(folder, length, limit, verdict):
    folder.write({MAIN: skill(description="a" * length), "skilllint.toml": f"limits.description-length = {limit}"})
    findings = [(f["severity"], f["hosts"], "by your config" in f["message"]) for f in folder.json("check")["findings"]]
    assert findings == [("error", [], True)] * (length > limit)
    assert folder.json("compat")["skills"][0]["hosts"]["spec"]["verdict"] == verdict


@pytest.mark.parametrize(
    ("profile", "rule"),
    [
        ("limits = { files = 1 }", "too-many-files"),
        ('file-types = [".md"]', "unsupported-file-type"),
        ('reserved-words = ["fund"]', "reserved-word"),
    ],
)
def test_outcomes_decide_about_limits_file_types_and_reserved_words_too(folder, profile, rule):
    config = f'targets = ["acme"]\n[hosts.acme]\n{profile}\n'
    folder.write({MAIN: skill(), "skills/refunds/a.py": "", "skilllint.toml": config})
    assert folder.rules(code=1) == [rule]
    assert folder.write({"skilllint.toml": f'{config}outcomes.{rule} = "altered"'}).rules(code=0) == [rule]
