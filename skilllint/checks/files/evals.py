"""The cases that `skilllint trigger` runs."""

from skilllint.checks.rule import Violations, rule
from skilllint.project.skill import SkillFile
from skilllint.project.trigger_cases import Flaw, holds_cases, read_cases
from skilllint.violations import Violation


@rule("warning", "file")
def invalid_trigger_case(document: SkillFile) -> Violations:
    """A trigger case under `evals/` cannot be run.

    The file must be a JSON array of objects, each with `query` and `should_trigger`. Other files in that folder are not
    checked.

    Bad folder:
        refunds/SKILL.md
        refunds/evals/triggers.json: [{"query": "I want my money back", "should_trigger": "yes"}]

    Good folder:
        refunds/SKILL.md
        refunds/evals/triggers.json: [{"query": "I want my money back", "should_trigger": true}]
    """
    if holds_cases(document):
        yield from (
            Violation(each.message, each.span, each.advice) for each in read_cases(document) if isinstance(each, Flaw)
        )
