"""The edges of a host's listing. tests/cases/listings.json has what real hosts sent."""

import pytest

from skilllint.hosts.listing import Listing
from tests.support import lint_files, skill


@pytest.mark.parametrize(("budget", "described"), [(None, 2), (10, 2), (9, 1), (5, 1), (4, 0)])
def test_a_description_that_just_fits_is_kept(budget, described):
    report = lint_files({f"skills/{name}/SKILL.md": skill(name, "Four") for name in "ab"})
    assert Listing().fitted((each.listing_entry for each in report.skills), budget).described == described
