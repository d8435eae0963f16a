"""A skill's frontmatter as it appears in its `skills/list` entry."""

from functools import cache

from skilllint.checks.frontmatter.names import name_traits
from skilllint.findings import Json
from skilllint.hosts.load import load_hosts
from skilllint.hosts.profile import HostProfile
from skilllint.parse.frontmatter import Frontmatter
from skilllint.violations import Measure


def frontmatter_of(data: bytes) -> Json | None:
    """A SKILL.md's frontmatter as a YAML 1.2 host reads it, or None if such a host could not."""
    frontmatter = Frontmatter(data.decode("utf-8", "replace"))
    is_valid = (
        frontmatter.is_complete and not frontmatter.syntax_errors and frontmatter.fences and frontmatter.fences.closing
    )
    return dict(frontmatter.root.as_json()) if is_valid and frontmatter.root else None


@cache
def _specification() -> HostProfile:
    return next(host for host in load_hosts({}).values() if host.default == "always")


def entry_fault(frontmatter: Json | None, folder_name: str) -> str | None:
    """Why a skill cannot have an entry, even if the user has switched off the rule that reports it."""
    if frontmatter is None:
        return "its frontmatter cannot be read"
    for key in ("name", "description"):
        value = frontmatter.get(key)
        if not (value and isinstance(value, str)) or _specification().run_test(Measure(f"{key}-length", value)):
            return f"its {key} is missing or too long"
    return "its name is not valid" if frontmatter["name"] != folder_name or name_traits(folder_name) else None
