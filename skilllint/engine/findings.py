"""The one place where facts become findings: one a defect, located, less what is suppressed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from skilllint.base import paths
from skilllint.base.limits import MAX_FINDINGS_PER_RULE_AND_FILE
from skilllint.base.secrets import mask
from skilllint.checks import RULES
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule
from skilllint.checks.suppressions import unused_suppression
from skilllint.engine.guard import run_rule
from skilllint.engine.settings import Settings
from skilllint.findings import (
    SEVERITIES,
    Excerpt,
    Finding,
    Fix,
    Outcomes,
    Reason,
    Related,
    Severity,
    Span,
    worst_verdicts,
)
from skilllint.hosts.judge import Judge, Judgement
from skilllint.parse.directives import Directives, find_directives
from skilllint.parse.source_file import SourceFile
from skilllint.violations import UNREPORTED, Violation

_MOST_REPEATS_LISTED = 10
_CONTEXT = 120
_LONGEST_SUBJECT = 200
_ORDER = {name: index for index, name in enumerate(RULES)}


class Stated(NamedTuple):
    """A fact, with what the hosts and the targets make of it."""

    rule: Rule
    fact: Violation
    judgement: Judgement
    judge: Judge | None = None  # None for a fact that concerns no host

    @classmethod
    def for_no_host(cls, rule: Rule, fact: Violation) -> "Stated":
        return cls(rule, fact, Judgement(fact.message))

    @property
    def severity(self) -> Severity | None:
        """Before the user's settings for rules and paths."""
        level = self.fact.level or self.rule.level
        if self.judge:
            return self.judge.severity(level, self.judgement)
        return None if level == "quiet" else level

    @property
    def is_decisive(self) -> bool:
        """Whether some host does not, or may not, load the skill over this."""
        return any(verdict != "altered" for _, verdict in self.judgement.outcomes)

    @property
    def reason(self) -> Reason:
        return _reason(self.rule.name, self.judgement.message, self.fact.help, self.judgement.outcomes)

    @property
    def fix(self) -> Fix | None:
        is_harmful = self.fact.is_fix_particular and self.judge and not self.judge.all_mind(self.judgement)
        return None if is_harmful else self.fact.fix

    def final_severity(self, settings: Settings, path: str) -> Severity | None:
        is_minded = self.severity or self.judgement.outcomes or self.judgement.policy
        is_moot = not is_minded and (self.fact.test or self.fact.level)
        if is_moot or self.fact.defect == UNREPORTED:
            return None
        return settings.final_severity(self.rule.name, path, self.severity)


@lru_cache(maxsize=1024)
def _reason(rule: str, message: str, advice: str, outcomes: Outcomes) -> Reason:
    return Reason(rule, mask(message), mask(advice), outcomes)


def fingerprint(subject: str) -> str:
    """Stored in baselines, so it must never change. A checksum is too short to give a secret away."""
    return f"{crc32(' '.join(subject.split())[:_LONGEST_SUBJECT].encode('utf-8', 'replace')):08x}"


def make_finding(stated: Stated, severity: Severity, path: str, skill: str | None) -> Finding:
    """About `path` as a whole. A `Sheet` adds the place within a file."""
    fact, (message, outcomes, *_) = stated.fact, stated.judgement
    mark = fingerprint(fact.subject)
    return Finding(
        stated.rule.name,
        severity,
        mask(message),
        skill,
        path,
        outcomes=outcomes,
        help=mask(fact.help),
        fingerprint=mark,
        traits=fact.traits,
        excess=stated.judgement.excess,
    )


class Sheet:
    """The findings about one file, whatever it is. Relative paths in facts start at `folder`."""

    def __init__(
        self,
        document: SourceFile,
        settings: Settings,
        base: str,
        folder: str,
        skill: str | None,
        *,
        heeds_comments: bool = True,
    ) -> None:
        self.document = document
        self.directives = Directives(find_directives(document) if heeds_comments else ())
        self._settings = settings
        self._base = base
        self._folder = folder
        self._skill = skill

    def findings(self, stated: Iterable[Stated], outer: Directives | None = None) -> Iterator[Finding]:
        """`outer` may silence what is said of a file as a whole, as that file may take no comments."""
        counts: Counter[str] = Counter()
        for severity, each in self._one_per_defect(stated, outer):
            counts[each.rule.name] += 1
            if counts[each.rule.name] <= MAX_FINDINGS_PER_RULE_AND_FILE:
                found = self._located(each, severity)
                if counts[each.rule.name] == MAX_FINDINGS_PER_RULE_AND_FILE:
                    found = found._replace(message=f"{found.message} (any more in this file are not listed)")
                yield found

    def unused_suppressions(self, is_settled: Callable[[str], bool]) -> Iterator[Finding]:
        """Of the rules that have had their turn."""
        unused = [each for each in self.directives.all if each not in self.directives.used and is_settled(each.rule)]
        for _, rule, fact in run_rule(unused_suppression, ((each, RULES) for each in unused)):
            stated = Stated.for_no_host(rule, fact)
            if severity := stated.final_severity(self._settings, self.document.absolute):
                yield self._located(stated, severity)

    def _one_per_defect(self, stated: Iterable[Stated], outer: Directives | None) -> Iterator[tuple[Severity, Stated]]:
        defects: dict[object, list[tuple[Severity, Stated]]] = {}
        silenced = set()
        for each in map(self._with_span, stated):
            rule, fact = each.rule, each.fact
            is_silenced = self.directives.silence(rule.name, fact.span)
            if outer and fact.span is None:
                is_silenced |= outer.silence(rule.name, None)
            if is_silenced and rule is not internal_error:
                silenced.add(fact.defect and (fact.path, fact.defect))
            elif severity := each.final_severity(self._settings, self._path(fact)):
                alike = (severity, each.judgement.message) if rule.merges_repeats else None
                defects.setdefault(alike or (fact.path, fact.defect or len(defects)), []).append((severity, each))
        for key, group in defects.items():
            if key not in silenced:
                severity, first = min(group, key=_gravest_first)
                if first.rule.merges_repeats:
                    first = first._replace(fact=self._merged([each.fact for _, each in group]))
                yield severity, first

    def _with_span(self, stated: Stated) -> Stated:
        fact = stated.fact
        if fact.path is not None and self._path(fact) == self.document.absolute:
            fact = fact._replace(path=None)
        if fact.key:
            node = self.document.frontmatter.get(fact.key)
            fact = fact._replace(span=node.span) if node else fact._replace(path=self._folder)
        return stated if fact is stated.fact else stated._replace(fact=fact)

    def _path(self, fact: Violation) -> str:
        return self.document.absolute if fact.path is None else paths.resolve(self._folder, fact.path)

    def _merged(self, repeats: list[Violation]) -> Violation:
        """The first, listing the other places, with a fix that mends them all."""
        first, *others = repeats
        position = self.document.lines.position
        places = (map(position, other.span) for other in others[:_MOST_REPEATS_LISTED] if other.span)
        edits = tuple(edit for fact in repeats if fact.fix for edit in fact.fix.edits)
        return first._replace(
            related=tuple(Related(self.document.absolute, "also here", *place) for place in places),
            fix=first.fix and first.fix._replace(edits=edits),
            is_fix_particular=any(fact.is_fix_particular for fact in repeats),
        )

    def _located(self, stated: Stated, severity: Severity) -> Finding:
        document, fact, span = self.document, stated.fact, stated.fact.span
        start, end = map(document.lines.position, span) if span else (None, None)
        subject = fact.subject or (document.text[span.start : span.end][: 4 * _LONGEST_SUBJECT] if span else "")
        related = (each._replace(path=self._shown(paths.resolve(self._folder, each.path))) for each in fact.related)
        return make_finding(stated, severity, self._shown(self._path(fact)), self._skill)._replace(
            start=start,
            end=end,
            fix=stated.fix if stated.fix and (document.is_editable or stated.fix.recodes) else None,
            related=tuple(related),
            excerpt=self._excerpt(span) if span and not document.is_binary else None,
            fingerprint=fingerprint(subject),
        )

    def _shown(self, path: str) -> str:
        return paths.relative(path, self._base)

    @cached_property
    def _masked(self) -> str:
        return mask(self.document.text) if self.document.may_hold_secret else self.document.text

    def _excerpt(self, span: Span) -> Excerpt:
        line = self.document.lines.line_at(span.start)
        start = min(max(span.start, line.start), line.end)
        end = max(min(span.end, line.end, start + _CONTEXT), start)
        text = self._masked
        return Excerpt(
            text[max(line.start, start - _CONTEXT) : start], text[start:end], text[end : min(line.end, end + _CONTEXT)]
        )


def _gravest_first(pair: tuple[Severity, Stated]) -> tuple[int, int, float]:
    return SEVERITIES.index(pair[0]), _ORDER[pair[1].rule.name], -pair[1].judgement.excess


def merged(stated: Iterable[Stated]) -> list[Stated]:
    """One fact that was met on several ways, with all their hosts. The gravest wording stands."""
    alike: dict[object, list[Stated]] = {}
    for each in stated:
        fact = each.fact
        key = each.rule.name, fact.path, fact.span, fact.subject if fact.fix else None, fact.key
        alike.setdefault(key, []).append(each)
    results = []
    for group in alike.values():
        outcomes = tuple(worst_verdicts(each.judgement.outcomes for each in group).items())
        first = min(group, key=lambda each: (each.fact.defect == UNREPORTED, (*SEVERITIES, None).index(each.severity)))
        results.append(first._replace(judgement=first.judgement._replace(outcomes=outcomes)))
    return results
