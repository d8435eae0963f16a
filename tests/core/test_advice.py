"""Each case has a repository "before" its advice was followed, and "files" after. The real host installed "files"."""

import contextlib
import shutil

import pytest

import skilllint
from skilllint.findings import REJECTIONS
from tests.support import need
from tools import cases

pytestmark = pytest.mark.parametrize("case", cases.load("advice"), ids=lambda case: case["id"])


def lint(case, files, root):
    need(shutil.which("git"), "git")
    cases.write_case(case | {"files": files}, root)
    cases.make_repository(case, root)
    settings = skilllint.Settings(targets=case["hosts"])
    with contextlib.chdir(root):
        return skilllint.lint(skilllint.read_tree("."), settings)


def advice_for_lost_skills(report, host):
    reasons = [reason for skill in report.skills for reason in skill.reasons]
    return [reason.help for reason in reasons if dict(reason.outcomes).get(host) in REJECTIONS]


def test_the_advice_is_the_one_that_was_tried(case, tmp_path):
    [host] = case["hosts"]
    assert case["help"] in advice_for_lost_skills(lint(case, case["before"], tmp_path), host)


def test_after_the_advice_the_host_loads_every_skill_and_no_finding_remains(case, tmp_path):
    [host] = case["hosts"]
    report = lint(case, case["files"], tmp_path)
    assert case["delivered"][host] == [skill.path for skill in report.skills]
    assert advice_for_lost_skills(report, host) == []
    assert report.findings == ()
