"""Replays the cases in tests/cases: boundaries, public bug reports and the real loaders' recorded verdicts."""

import json
from dataclasses import replace

import pytest

import skilllint
from skilllint.base.schemas import violations
from skilllint.checks.traits import check_outcomes
from skilllint.hosts.load import bundled_profiles
from tests.support import linux_only
from tools import cases, listings
from tools.oracle import loaders

pytestmark = linux_only
CHECKED = [
    case for name in ("limits", "reports", "repositories", "authoring", "quiet", "plugins") for case in cases.load(name)
]


@pytest.mark.parametrize("case", CHECKED, ids=lambda case: case["id"])
def test_check_says_what_the_case_expects(case, folder):
    cases.write_case(case, folder.path)
    cases.make_repository(case, folder.path)
    settings = replace(skilllint.load_settings(), targets=case.get("targets", ()))
    report = skilllint.lint(skilllint.read_tree(cases.path_of(case), settings=settings), settings)
    findings = [f for f in report.findings if f.severity != "info"]
    if case["expect"] == "clean":
        assert findings == []
        return
    if case["expect"] in ("no-error", "warning"):
        assert [f for f in findings if f.severity == "error"] == []
    if case["expect"] != "no-error":
        lines = [f.start and f.start.line for f in findings if case["expect"] in (f.severity, "finding")]
        assert lines and case.get("line", lines[0]) in lines
        assert len(findings) <= 2


@pytest.mark.parametrize("name", ["loaders", "combined"])
def test_compat_agrees_with_the_recorded_loaders(name, folder):
    recorded = cases.load(name)
    for case in recorded:
        cases.write_case(case, folder.path)
    wrong, unknown, total = cases.compare(recorded, skilllint.lint(skilllint.read_tree("skills")).skills)
    assert total == len(loaders.HOSTS) * len(recorded)
    assert wrong == []
    assert unknown <= 0.02 * total


@pytest.mark.parametrize("case", cases.load("delivery") + cases.load("random-delivery"), ids=lambda case: case["id"])
def test_compat_agrees_with_the_recorded_install_routes(case, folder):
    assert cases.wrong_deliveries(case, folder.path) == []


@pytest.mark.parametrize(
    "case", [case for case in cases.load("delivery") if case.get("healthy")], ids=lambda c: c["id"]
)
def test_a_healthy_repository_gets_no_finding(case, folder):
    cases.write_case(case, folder.path)
    cases.make_repository(case, folder.path)
    assert skilllint.lint(skilllint.read_tree(".")).findings == ()


@pytest.mark.parametrize("name", bundled_profiles())
def test_a_bundled_profile_is_valid_and_has_its_evidence(name):
    profile = json.loads(json.dumps(bundled_profiles()[name]))
    assert [error.message for error in violations(profile, "host")] == []
    assert profile["sources"] and profile["checked"] and profile["evidence"] != "policy"
    check_outcomes(name, profile.get("outcomes", {}))


@pytest.mark.parametrize("case", cases.load("listings"), ids=lambda case: case["id"])
def test_the_count_of_described_skills_is_near_the_recorded_one(case, folder):
    assert listings.wrong_counts(case, folder.path) == []
