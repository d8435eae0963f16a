"""Turns the facts about one skill into its findings: one a defect, less what is suppressed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.facts import UNREPORTED, Fact
from skilllint.base.limits import MAX_FINDINGS_PER_RULE_AND_FILE
from skilllint.base.model import SEVERITIES, Finding, Outcomes, Reason, Related, Severity
from skilllint.base.secrets import mask
from skilllint.checks import RULES
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule
from skilllint.checks.suppressions import unused_suppression
from skilllint.engine.locate import Locator
from skilllint.engine.settings import Settings
from skilllint.hosts.judge import Judgement
from skilllint.index.skill import Document, Skill
from skilllint.syntax.directives import Directive, find_directives

_MOST_REPEATS_LISTED = 10
_ORDER = {name: index for index, name in enumerate(RULES)}


class Stated(NamedTuple):
    rule: Rule
    fact: Fact
    judgement: Judgement


def _merged(document: Document, repeats: list[Fact]) -> Fact:
    """The first, listing the other places, with a fix that mends them all."""
    first, *others = repeats
    places = (map(document.lines.position, other.span) for other in others[:_MOST_REPEATS_LISTED] if other.span)
    edits = tuple(edit for fact in repeats if fact.fix for edit in fact.fix.edits)
    return first._replace(
        related=tuple(Related(document.path, "also here", *place) for place in places),
        fix=first.fix and first.fix._replace(edits=edits),
    )


class Collector:
    """Takes the facts about the skill, then `add`s those about each file, then `finish`es."""

    def __init__(self, skill: Skill, settings: Settings, stated: list[Stated]) -> None:
        self.findings: list[Finding] = []
        self.reasons: dict[tuple[str, Outcomes], Reason] = {}
        self.awaiting_catalog: list[tuple[str, Finding | None]] = []
        self._skill = skill
        self._settings = settings
        self._used: set[tuple[str, Directive]] = set()
        self._main = Locator(skill.main)
        self._main_directives = list(find_directives(skill.main))
        self._by_path: dict[str, list[Stated]] = {}
        for each in stated:
            self._by_path.setdefault(skill.folder.main if each.fact.path is None else each.fact.path, []).append(each)

    def add(self, document: Document, stated: list[Stated]) -> None:
        stated = [*self._by_path.pop(document.path, ()), *stated]
        if document.is_main:
            self._report(self._main, stated, self._main_directives)
        elif (directives := list(find_directives(document))) or stated:
            locator = Locator(document)
            # What is said of a file as a whole can be silenced from SKILL.md: the file may take no comments.
            self._report(locator, stated, directives, self._main_directives)
            self._report_unused(locator, directives)

    def finish(self) -> None:
        self._report(self._main, [each for rest in self._by_path.values() for each in rest], self._main_directives)
        self._report_unused(self._main, self._main_directives)

    def _report(
        self, locator: Locator, stated: list[Stated], directives: list[Directive], from_main: Iterable[Directive] = ()
    ) -> None:
        document = locator.document
        is_own = self._skill.owns(document.path)
        counts: Counter[str] = Counter()
        for severity, (rule, fact, (message, outcomes)) in self._one_per_defect(
            document, stated, directives, from_main
        ):
            # A nested skill answers for the content of its own files.
            if not is_own and fact.span:
                continue
            counts[rule.name] += 1
            if counts[rule.name] <= MAX_FINDINGS_PER_RULE_AND_FILE:
                more = " (any more in this file are not listed)" * (counts[rule.name] == MAX_FINDINGS_PER_RULE_AND_FILE)
                self.findings.append(locator.finding(rule.name, severity, message + more, fact, outcomes))

    def _one_per_defect(
        self, document: Document, stated: list[Stated], directives: list[Directive], from_main: Iterable[Directive]
    ) -> Iterator[tuple[Severity, Stated]]:
        defects: dict[object, list[tuple[Severity, Stated]]] = {}
        silenced = {UNREPORTED}
        for each in stated:
            rule, fact, (message, outcomes) = each
            if outcomes and (rule.name, outcomes) not in self.reasons:
                self.reasons[rule.name, outcomes] = Reason(rule.name, mask(message), mask(fact.help), outcomes)
            if (directives or from_main) and self._is_silenced(document, each, directives, from_main):
                silenced.add(fact.defect or UNREPORTED)
                continue
            path = document.absolute if fact.path is None else paths.join(self._skill.folder.path, fact.path)
            if severity := self._severity(rule, path, fact, outcomes):
                defect = (severity, message) if rule.merges_repeats else fact.defect or id(each)
                defects.setdefault(defect, []).append((severity, each))
        for key, group in defects.items():
            if key not in silenced:
                severity, first = min(group, key=lambda pair: (SEVERITIES.index(pair[0]), _ORDER[pair[1].rule.name]))
                if first.rule.merges_repeats:
                    first = first._replace(fact=_merged(document, [each.fact for _, each in group]))
                yield severity, first

    def _severity(self, rule: Rule, path: str, fact: Fact, outcomes: Outcomes) -> Severity | None:
        level = fact.level or rule.level
        if level == "quiet" and not outcomes and (fact.test or fact.level):
            return None
        return self._settings.final_severity(rule.name, path, self._settings.judge.severity(level, outcomes))

    def _is_silenced(
        self, document: Document, stated: Stated, directives: list[Directive], from_main: Iterable[Directive]
    ) -> bool:
        candidates = [(document.path, directive) for directive in directives]
        if stated.fact.span is None:
            candidates += [(self._skill.folder.main, directive) for directive in from_main]
        name, span = stated.rule.name, stated.fact.span
        matches = {pair for pair in candidates if pair[1].rule == name and pair[1].applies_at(span)}
        self._used |= matches
        return bool(matches) and stated.rule is not internal_error

    def _report_unused(self, locator: Locator, directives: list[Directive]) -> None:
        document = locator.document
        for directive in directives if self._skill.owns(document.path) else ():
            if (document.path, directive) in self._used:
                continue
            [fact] = unused_suppression.check((directive, RULES))
            severity = self._severity(unused_suppression, document.absolute, fact, ())
            finding = severity and locator.finding(unused_suppression.name, severity, fact.message, fact, ())
            if document.is_main and directive.rule in RULES and RULES[directive.rule].scope == "catalog":
                self.awaiting_catalog.append((directive.rule, finding))
            elif finding:
                self.findings.append(finding)
