"""A rule is a function. Its name is the rule's name, and its docstring is the rule's page."""

import re
from collections.abc import Callable, Iterable, Mapping
from textwrap import dedent
from typing import Any, Literal, NamedTuple, get_args

from skilllint.parse.source_file import SourceFile
from skilllint.project.declarations import Declaration
from skilllint.project.delivery import Delivery
from skilllint.project.misplaced import MisplacedFile
from skilllint.project.part_file import PartFile
from skilllint.project.parts import PluginParts
from skilllint.project.plugins import HostManifest, Plugin
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Level, Violation

# What a rule checks.
Scope = Literal[
    "skill",  # a skill, once
    "file",  # each file of a skill
    "manifest",  # a plugin.json or a marketplace.json, for one host
    "plugin",  # a plugin's manifest together with its marketplace entry, for one host
    "parts",  # all of a plugin's hooks, servers, commands and agents together
    "part",  # one command or agent file
    "declaration",  # one set of hooks or servers, in a file of its own or in a manifest
    "delivery",  # the skills that reach a host by one route
    "misplaced",  # a file or folder that was meant to be a skill
    "readme",  # a plugin's install instructions
    "archive",  # an uploaded zip
    "index",  # a file that a policy names
    "change",  # the difference from an earlier commit
    "engine",  # skilllint's own run
    "server",  # an MCP server's replies
    "machine",  # a user's installed skills, for `doctor`
]
# `lint()` runs every rule of these scopes, and passes it an object of this type. A rule of any other scope runs only
# where a command calls it by name.
PARAMETER_TYPES: Mapping[Scope, tuple[type, ...]] = {
    "skill": (Skill,),
    "file": (SkillFile, SourceFile),
    "manifest": (HostManifest,),
    "plugin": (Plugin,),
    "parts": (PluginParts,),
    "part": (PartFile,),
    "declaration": (Declaration,),
    "delivery": (Delivery,),
    "misplaced": (MisplacedFile,),
}
_LEVELS = ("error", "warning", "info", "quiet")
Check = Callable[[Any], Iterable[Violation]]
# Declares that the dotted name of any frontmatter field may be a trait.
FIELD = "FIELD"
Fixability = Literal["safe", "unsafe", "mixed"]


class Example(NamedTuple):
    part: str  # frontmatter, body, file, folder, repository or plugin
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
    merges_repeats: bool  # whether equal messages in one file are reported as one finding
    traits: Mapping[str, str]  # labels for the rule's cases, which profiles can use, each with its meaning
    check: Check
    limits: tuple[str, ...] = ()  # the host limits that it measures, which its page lists
    profile_list: str = ""  # the list in a profile that it tests against, such as "file_types"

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
    limits: tuple[str, ...] = (),
    profile_list: str = "",
) -> Callable[[Check], Rule]:
    """Declares a rule. `level` is its severity, unless a target rejects or alters the skill because of it."""

    def declare(check: Check) -> Rule:
        if level not in _LEVELS:
            raise TypeError(f'{check.__name__}: "{level}" is not a level. Use one of {", ".join(_LEVELS)}.')
        _require_matching_scope(check, scope)
        return Rule(
            check.__name__.replace("_", "-"),
            level,
            scope,
            fixes,
            merges_repeats,
            traits or {},
            check,
            limits,
            profile_list,
        )

    return declare


def _require_matching_scope(check: Check, scope: Scope) -> None:
    if scope not in get_args(Scope):
        raise TypeError(f'{check.__name__}: nothing runs the scope "{scope}". Use one of {", ".join(PARAMETER_TYPES)}.')
    parameter_type = check.__annotations__.get(check.__code__.co_varnames[0])
    if isinstance(parameter_type, str):
        parameter_type = check.__globals__.get(parameter_type)
    if scope in PARAMETER_TYPES and parameter_type not in PARAMETER_TYPES[scope]:
        expected = PARAMETER_TYPES[scope][0].__name__
        raise TypeError(f'{check.__name__}: a rule with the scope "{scope}" must take a {expected}.')


Violations = Iterable[Violation]
