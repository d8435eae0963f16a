"""What the first release stored opens whole. tests/released holds a config, and the files that it wrote."""

import json
import shutil

import pytest

from tests.support import ROOT, SKILLLINT


@pytest.fixture
def released(folder):
    shutil.copytree(ROOT / "tests" / "released", folder.path, dirs_exist_ok=True)
    return folder.write(json.loads(folder.read("skills.json")))


def test_the_baseline_still_covers_every_finding_under_the_config(released):
    known = sorted(entry["rule"] for entry in json.loads(released.read("baseline.json"))["findings"])
    newer = ["duplicate-description"]
    assert sorted(released.rules(code=1)) == sorted(known + newer)
    assert released.rules("--baseline", "baseline.json", code=0) == newer


def test_the_snapshot_is_still_served_whole(released):
    served = [SKILLLINT, "preview", "snapshot.zip", "--stdio"]
    assert "equals" in released.run("verify", "--against", "good/skills", "--", *served, code=0).stderr
