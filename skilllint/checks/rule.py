"""A rule is a function. Its name and its docstring are the rule's name and page."""

import re
from collections.abc import Callable, Iterable, Mapping
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from skilllint.violations import Level, Violation

# What the check is given: a Skill, a SkillFile, a manifest's Reading, a Plugin, a Delivery or a Stray. In the later
# scopes, each is given just the part that it judges.
Scope = Literal[
    "skill",
    "file",
    "manifest",
    "plugin",
    "delivery",
    "stray",
    "archive",
    "index",
    "change",
    "engine",
    "server",
    "machine",
]
Check = Callable[[Any], Iterable[Violation]]
# Declares that the dotted name of any frontmatter field may be a trait.
FIELD = "FIELD"
Fixability = Literal["safe", "unsafe", "mixed"]


class Example(NamedTuple):
    part: str  # frontmatter, body, file, folder or repository
    text: str


class Page(NamedTuple):
    summary: str
    reason: str
    bad: Example | None
    good: Example | None


class Rule(NamedTuple):
    name: str
    level: Level
    scope: Scope
    fixes: Fixability | None
    merges_repeats: bool  # whether one message in one file is one defect, however often it occurs
    traits: Mapping[str, str]  # the words by which profiles tell its cases apart, each with its meaning
    check: Check

    @property
    def is_about_deliveries(self) -> bool:
        return self.scope in ("manifest", "plugin", "delivery")

    @property
    def page(self) -> Page:
        summary, _, rest = (self.check.__doc__ or "").partition("\n")
        reason, *sections = re.split(r"(?m)^(Bad|Good) (\w+):\n", dedent(rest))
        examples = {
            sections[at]: Example(sections[at + 1], dedent(sections[at + 2]).rstrip())
            for at in range(0, len(sections), 3)
        }
        return Page(summary, " ".join(reason.split()), examples.get("Bad"), examples.get("Good"))


def rule(
    level: Level,
    scope: Scope = "skill",
    fixes: Fixability | None = None,
    *,
    merges_repeats: bool = False,
    traits: Mapping[str, str] | None = None,
) -> Callable[[Check], Rule]:
    """`level` holds unless a target refuses or alters the skill over the fact."""
    return lambda check: Rule(
        check.__name__.replace("_", "-"), level, scope, fixes, merges_repeats, traits or {}, check
    )


Facts = Iterable[Violation]
