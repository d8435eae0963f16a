"""Validates the rules and traits in a profile's `outcomes`, so that a typo cannot silently change a verdict."""

from collections.abc import Collection, Mapping

from skilllint.base.wording import unknown
from skilllint.checks.rule import FIELD, Rule
from skilllint.hosts.load import patterns
from skilllint.hosts.profile import OTHERWISE
from skilllint.parse.schema import fields


def traits_of(rule: Rule) -> dict[str, str]:
    """The rule's own traits, and those that profiles define for it with a pattern."""
    return {**rule.traits, **{name: each["means"] for name, each in patterns().items() if each["rule"] == rule.name}}


def check_outcomes(host: str, outcomes: Mapping[str, object], known_keys: Collection[str] = ()) -> None:
    from skilllint.checks import RULES  # the registry imports this module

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
