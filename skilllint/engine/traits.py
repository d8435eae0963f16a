"""Holds a profile to the traits that the rules declare, so that a typo cannot soften a verdict."""

from collections.abc import Collection, Mapping

from skilllint.base.wording import unknown
from skilllint.checks import RULES
from skilllint.checks.rule import FIELD, Rule
from skilllint.hosts.load import patterns
from skilllint.hosts.profile import OTHERWISE
from skilllint.parse.schema import fields


def traits_of(rule: Rule) -> dict[str, str]:
    """Its own, and those that profiles define for it by a pattern."""
    return {**rule.traits, **{name: each["means"] for name, each in patterns().items() if each["rule"] == rule.name}}


def check_outcomes(host: str, outcomes: Mapping[str, object], known_keys: Collection[str] = ()) -> None:
    for name, cases in outcomes.items():
        if name not in RULES:
            raise unknown("rule", name, RULES)
        traits = [*traits_of(RULES[name]), OTHERWISE]
        keys = [*fields(), *known_keys] if FIELD in traits else []
        for word in " ".join(cases).split() if isinstance(cases, Mapping) else ():
            if word not in traits and word.partition(".")[0] not in keys:
                raise unknown(
                    f"trait in hosts.{host}.outcomes.{name}:", word, [*traits, *keys], f"See skilllint explain {name}."
                )
