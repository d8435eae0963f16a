"""Checks one skill."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skilllint import paths
from skilllint.checks import RULES
from skilllint.checks.catalog import Member
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule
from skilllint.checks.suppressions import unused_suppression
from skilllint.engine.locate import Locator
from skilllint.engine.settings import Settings
from skilllint.facts import UNREPORTED, Fact
from skilllint.hosts.judge import Judgement
from skilllint.limits import MAX_FINDINGS_PER_RULE_AND_FILE
from skilllint.model import SEVERITIES, Finding, Outcomes, Reason, Related, Severity, SkillSummary
from skilllint.parse.directives import Directive, find_directives
from skilllint.parse.skill import Document, Skill
from skilllint.secrets import mask
from skilllint.tree.folder import SkillFolder
from skilllint.tree.source import Entry

_SKILL_RULES = [rule for rule in RULES.values() if rule.scope == "skill"]
_FILE_RULES = [rule for rule in RULES.values() if rule.scope == "file"]
_MOST_REPEATS_LISTED = 10
_ORDER = {name: index for index, name in enumerate(RULES)}


class SkillResult(NamedTuple):
    member: Member
    findings: tuple[Finding, ...]
    # Suppressions of catalog rules, each with the finding to report if it turns out unused.
    awaiting_catalog: tuple[tuple[str, Finding | None], ...]
    probed: tuple[tuple[str, str | None], ...]
    followed: tuple[tuple[str, tuple[str, Entry | None]], ...]


class _Stated(NamedTuple):
    rule: Rule
    fact: Fact
    judgement: Judgement


def check_skill(folder: SkillFolder, settings: Settings) -> SkillResult:
    skill = Skill(folder, settings.all_known_keys)
    result = _Run(skill, settings).result()
    del skill.main  # the two hold each other, and would keep their text until the next garbage collection
    return result


def _folder_depths(skill: Skill) -> tuple[int, ...]:
    depth = skill.folder.path_in_catalog.count("/") + 1
    folders = skill.folder.entries.keys() - skill.files.keys()
    return depth, *sorted(depth + path.count("/") + 1 for path in folders if skill.owns(f"{path}/."))


def _merged(document: Document, repeats: list[Fact]) -> Fact:
    """The first, listing the other places, with a fix that mends them all."""
    first, *others = repeats
    places = (map(document.lines.position, other.span) for other in others[:_MOST_REPEATS_LISTED] if other.span)
    edits = tuple(edit for fact in repeats if fact.fix for edit in fact.fix.edits)
    return first._replace(
        related=tuple(Related(document.path, "also here", *place) for place in places),
        fix=first.fix and first.fix._replace(edits=edits),
    )


class _Run:
    def __init__(self, skill: Skill, settings: Settings) -> None:
        self._skill = skill
        self._settings = settings
        self._findings: list[Finding] = []
        self._reasons: dict[tuple[str, Outcomes], Reason] = {}
        self._awaiting_catalog: list[tuple[str, Finding | None]] = []
        self._used: set[tuple[str, Directive]] = set()

    def result(self) -> SkillResult:
        skill, folder = self._skill, self._skill.folder
        by_path: dict[str, list[_Stated]] = {}
        for stated in self._state(_SKILL_RULES, skill):
            by_path.setdefault(folder.main if stated.fact.path is None else stated.fact.path, []).append(stated)
        main = Locator(skill.main)
        main_directives = list(find_directives(skill.main))
        for document in skill.documents():
            own = [*by_path.pop(document.path, ()), *self._state(_FILE_RULES, document)]
            if document.is_main:
                self._report(main, own, main_directives)
            elif (directives := list(find_directives(document))) or own:
                locator = Locator(document)
                # What is said of a file as a whole can be silenced from SKILL.md: the file may take no comments.
                self._report(locator, own, directives, main_directives)
                self._report_unused(locator, directives)
        self._report(main, [stated for rest in by_path.values() for stated in rest], main_directives)
        self._report_unused(main, main_directives)

        name = skill.frontmatter.string("name")
        node = skill.frontmatter.get("name")
        catalog = paths.relative(folder.catalog, folder.base)
        summary = SkillSummary(folder.shown, name and mask(name), catalog, skill.cost, tuple(self._reasons.values()))
        at_name = main.finding("", "info", "", Fact("", node.span), ()) if node else None
        origin = skill.followed[skill.main.absolute][0] if skill.main.entry.kind == "link" else skill.main.absolute
        return SkillResult(
            Member(summary, at_name, origin, _folder_depths(skill)),
            tuple(self._findings),
            tuple(self._awaiting_catalog),
            tuple(skill.probed.items()),
            tuple(skill.followed.items()),
        )

    def _state(self, rules: Iterable[Rule], subject: Skill | Document) -> list[_Stated]:
        judge = self._settings.judge.judge
        stated = []
        for rule in rules:
            try:
                for fact in rule.check(subject):
                    if judgement := judge(rule.name, fact):
                        stated.append(_Stated(rule, fact, judgement))  # noqa: PERF401
            except Exception as error:
                for fact in internal_error.check((rule.name, error)):
                    stated.append(_Stated(internal_error, fact, Judgement(fact.message, ())))  # noqa: PERF401
        return stated

    def _report(
        self, locator: Locator, stated: list[_Stated], directives: list[Directive], from_main: Iterable[Directive] = ()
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
                self._findings.append(locator.finding(rule.name, severity, message + more, fact, outcomes))

    def _one_per_defect(
        self, document: Document, stated: list[_Stated], directives: list[Directive], from_main: Iterable[Directive]
    ) -> Iterator[tuple[Severity, _Stated]]:
        defects: dict[object, list[tuple[Severity, _Stated]]] = {}
        silenced = {UNREPORTED}
        for each in stated:
            rule, fact, (message, outcomes) = each
            if outcomes and (rule.name, outcomes) not in self._reasons:
                self._reasons[rule.name, outcomes] = Reason(rule.name, mask(message), mask(fact.help), outcomes)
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
        self, document: Document, stated: _Stated, directives: list[Directive], from_main: Iterable[Directive]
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
                self._awaiting_catalog.append((directive.rule, finding))
            elif finding:
                self._findings.append(finding)
