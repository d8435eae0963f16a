"""The layout of a zip that is meant for an upload form."""

from collections.abc import Mapping
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.violations import Violation


class Archive(NamedTuple):
    top_level: Mapping[str, str]  # the entries at the zip's root
    skills: list[str]  # their paths in the zip


@rule(
    "warning",
    "archive",
    traits={
        "flat": "SKILL.md is at the zip's root",
        "deep": "the skill's folder is inside another",
        "several": "the zip contains several skills",
        "loose": "something is next to the skill's folder",
    },
)
def archive_layout(archive: Archive) -> Violations:
    """A zip does not contain exactly one folder, which is the skill.

    Upload forms look for `NAME/SKILL.md`. `skilllint build --per-skill` writes zips with that layout.
    """
    top, skills = archive
    outermost = [each for each in skills if {*paths.ancestors(each)}.isdisjoint(skills)]
    advice = "zip the skill's folder alone, as skilllint build --per-skill does"
    if "." in skills:
        yield Violation(f"{paths.SKILL_FILE} is at the zip's root, not in a folder", help=advice, traits=("flat",))
    elif len(outermost) > 1:
        yield Violation(
            f"the zip contains {len(outermost):,} skills, but an upload takes one", help=advice, traits=("several",)
        )
    elif outermost and "/" in outermost[0]:
        yield Violation(
            f"the skill is in {quote(outermost[0])}, more than one level down", help=advice, traits=("deep",)
        )
    elif other := next((name for name in sorted(top) if name not in outermost), None):
        yield Violation(f"{quote(other)} is next to the skill's folder", help=advice, traits=("loose",))
