"""Suppression comments that have no effect."""

from collections.abc import Collection
from typing import NamedTuple

from skilllint.base.wording import nearest, quote
from skilllint.checks.rule import Violations, rule
from skilllint.parse.directives import Directive
from skilllint.violations import Violation


class UnusedComment(NamedTuple):
    directive: Directive
    rule_names: Collection[str]


@rule("warning", "engine")
def unused_suppression(unused: UnusedComment) -> Violations:
    """A `skilllint: ignore[...]` comment suppresses nothing.

    The problem was fixed, or the rule's name is misspelt. If the comment stays, it will hide the next problem.

    Bad frontmatter:
        license: MIT  # skilllint: ignore[unknown-key]

    Good frontmatter:
        owner: support  # skilllint: ignore[unknown-key]
    """
    directive, rules = unused
    if directive.rule in rules:
        yield Violation(f"there is no {directive.rule} finding to ignore here", directive.span, "remove the comment")
    elif directive.rule:
        guess = nearest(directive.rule, rules, cutoff=0.6)
        advice = f'did you mean "{guess}"?' if guess else "see skilllint explain for the rules"
        yield Violation(f"no rule is named {quote(directive.rule)}", directive.span, advice)
    else:
        yield Violation("this comment names no rule", directive.span, "write skilllint: ignore[RULE]")
