"""Makes the report from the results of all stages."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import SEVERITIES, Finding, Reason, Report, SkillSummary, in_order, worst_verdicts
from skilllint.fs.filesystem import stat_or_none
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.parse.directives import MARKER
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.resolve.files import findings_about, resolve_files
from skilllint.resolve.severity import for_location, with_conventions
from skilllint.resolve.verdicts import (
    SkillDelivery,
    best_deliveries,
    catalog_summary,
    delivery_summaries,
    reasons_for,
    skill_deliveries,
)
from skilllint.settings import Settings
from skilllint.stages.candidates import Candidate, FileResult, Locator, Owner, make_candidate
from skilllint.stages.conventions import Convention
from skilllint.stages.deliveries import DeliveryResult
from skilllint.stages.parts import PartResults
from skilllint.stages.serving import ServedPaths, unservable
from skilllint.stages.skills import SkillResult


class StageResults(NamedTuple):
    folders: Sequence[SkillDirectory]
    skills: Sequence[SkillResult]  # one for each folder
    manifests: Mapping[str, SourceFile]  # by absolute path
    manifest_violations: Sequence[EvaluatedViolation]
    parts: PartResults
    deliveries: Sequence[DeliveryResult]
    other_files: Sequence[FileResult]
    conventions: Collection[Convention]


def resolve(tree: Tree, results: StageResults, settings: Settings) -> Report:
    deliveries = [(result, skill_deliveries(result, results.parts.by_skill)) for result in results.deliveries]
    deliveries_by_skill: dict[str, list[SkillDelivery]] = {}
    for _, skills in deliveries:
        for each in skills:
            deliveries_by_skill.setdefault(each.skill, []).append(each)

    summaries = []
    skill_findings = []
    manifest_violations = list(results.manifest_violations)
    for folder, result in zip(results.folders, results.skills, strict=True):
        best = list(best_deliveries(deliveries_by_skill.get(folder.display_path, ())))
        causes = [violation for each in best for violation in each.violations]
        summaries.append(_skill_summary(folder, result, reasons_for(causes)))
        own = [violation for each in best for violation in each.own]
        # A manifest's list of skills is the cause when it omits one, so the finding is reported there.
        manifest_violations += (each for each in own if each.violation.path in results.manifests)
        at_skill = [each for each in own if each.violation.path not in results.manifests]
        skill_findings.append(_skill_findings(folder, result, at_skill, settings))

    findings = _without_repeats(tree, results.skills, skill_findings)
    plugin_files = {**results.parts.files, **results.manifests}
    plugin_violations = [*_merge_hosts(manifest_violations), *_once_each(results.parts.violations)]
    findings += _manifest_findings(tree, plugin_files, plugin_violations, settings)
    findings += _catalog_findings(tree, results.deliveries, settings)
    findings += resolve_files(FileResult(), results.other_files, settings)
    if settings.serves_or_packs:
        findings += _serving_findings(tree, results.skills, findings, settings)
    return Report(
        skills=tuple(sorted(summaries, key=lambda skill: skill.path)),
        findings=tuple(with_conventions(in_order(set(findings)), results.folders, results.conventions, settings)),
        catalogs=tuple(
            catalog_summary(each, tree.base) for each in results.deliveries if each.delivery.route == "folder"
        ),
        deliveries=delivery_summaries(deliveries, {folder.display_path for folder in tree.skills}, tree.base),
        used_hosts=_used_hosts(tree, settings),
        major_hosts=tuple(name for name, host in settings.profiles.items() if host.is_major),
        default_targets=() if settings.targets else settings.selected_targets,
        left_out=tuple(paths.relative(folder, tree.base) for folder in tree.left_out),
    )


def _skill_summary(folder: SkillDirectory, result: SkillResult, delivery_reasons: tuple[Reason, ...]) -> SkillSummary:
    metadata = result.metadata
    return SkillSummary(
        path=folder.display_path,
        name=metadata.name,
        catalog=paths.relative(folder.locations[0].catalog, folder.base),
        cost=metadata.cost,
        reasons=result.reasons + delivery_reasons,
        content_reasons=result.reasons,
        listing_entry=metadata.listing_entry,
        checksum=metadata.checksum,
        name_line=metadata.name_range[0].line if metadata.name_range else 1,
        practices=metadata.practices,
        real_path=metadata.real_path,
        plugin=folder.packaging.plugin,
    )


def _skill_findings(
    folder: SkillDirectory, result: SkillResult, from_deliveries: Sequence[EvaluatedViolation], settings: Settings
) -> list[Finding]:
    main = result.main
    # With comments, every violation is kept, because it decides whether a comment is unused.
    if main.comments or any(map(settings.may_report, from_deliveries)):
        candidates = (_delivery_candidate(folder, result, each) for each in _merge_hosts(from_deliveries))
        main = FileResult((*main.candidates, *candidates), main.comments)
    if not (main.candidates or main.comments or result.other_files):
        return []
    other_files = [for_location(file, folder, settings) for file in result.other_files]
    return resolve_files(for_location(main, folder, settings), other_files, settings)


def _delivery_candidate(folder: SkillDirectory, result: SkillResult, evaluated: EvaluatedViolation) -> Candidate:
    owner = Owner(folder.base, folder.path, folder.display_path)
    violation = evaluated.violation
    if violation.key is None:
        return make_candidate(evaluated, violation.path or folder.main_path, owner)
    at = result.key_ranges.get(violation.key)
    return make_candidate(evaluated, folder.main_path if at else folder.path, owner, at)


def _merge_hosts(violations: Iterable[EvaluatedViolation]) -> list[EvaluatedViolation]:
    """Merges a violation that several deliveries share. It gets all their hosts, and the most severe message."""
    groups: dict[object, list[EvaluatedViolation]] = {}
    for each in violations:
        violation = each.violation
        subject = violation.subject if violation.fix else None
        groups.setdefault((each.rule, violation.path, violation.span, subject, violation.key), []).append(each)
    merged = []
    for group in groups.values():
        worst = min(group, key=lambda each: (not each.is_reportable, (*SEVERITIES, None).index(each.severity)))
        outcomes = worst_verdicts(each.outcomes for each in group)
        merged.append(worst._replace(outcomes=tuple(outcomes.items())))
    return merged


def _once_each(violations: Iterable[EvaluatedViolation]) -> list[EvaluatedViolation]:
    """Several hosts and plugins can read one file. The first that is reported gives the message."""
    first: dict[object, EvaluatedViolation] = {}
    for each in sorted(violations, key=lambda each: (not each.is_reportable, (*SEVERITIES, None).index(each.severity))):
        first.setdefault((each.rule, each.violation.path, each.violation.span, each.violation.subject), each)
    return list(first.values())


def _without_repeats(tree: Tree, results: Sequence[SkillResult], by_skill: Sequence[list[Finding]]) -> list[Finding]:
    """A nested skill's files also belong to the outer skill, and a linked SKILL.md to its target. Reports each once."""
    pairs = [(result.metadata, findings) for result, findings in zip(results, by_skill, strict=True) if findings]
    # The last one wins. Inner skills already come after outer ones, and this puts real files after links.
    pairs.sort(key=lambda pair: pair[0].main_path == pair[0].real_path)
    unique: dict[object, Finding] = {}
    for metadata, findings in pairs:
        main = paths.relative(metadata.main_path, tree.base)
        for finding in findings:
            is_about_text = finding.path == main and (finding.start or finding.rule == "long-body")
            file = metadata.real_path if is_about_text else finding.path
            unique[file, finding.rule, finding.start, finding.message] = finding
    return list(unique.values())


def _manifest_findings(
    tree: Tree, manifests: Mapping[str, SourceFile], violations: Iterable[EvaluatedViolation], settings: Settings
) -> Iterator[Finding]:
    by_path: dict[str | None, list[EvaluatedViolation]] = {
        path: [] for path, file in manifests.items() if MARKER in file.text
    }
    for each in violations:
        by_path.setdefault(each.violation.path, []).append(each)
    for path, in_file in by_path.items():
        if path is None:  # a rule crashed
            yield from findings_about(tree.base, in_file, Owner(tree.base, tree.base), settings)
            continue
        locator = Locator(manifests[path], Owner(tree.base, paths.parent(path)))
        # A manifest above the checked paths is only partly checked, so its comments may be in use.
        comments = locator.comments(report_unused=tree.covers(path))
        candidates = tuple(locator.candidate(each) for each in in_file if comments or settings.may_report(each))
        yield from resolve_files(FileResult(candidates, comments), (), settings)


def _catalog_findings(tree: Tree, deliveries: Iterable[DeliveryResult], settings: Settings) -> Iterator[Finding]:
    by_root: dict[str, list[EvaluatedViolation]] = {}
    for result in deliveries:
        if result.about_catalog:
            by_root.setdefault(result.delivery.root, []).extend(result.about_catalog)
    for root, violations in by_root.items():
        if tree.covers(paths.join(root, CATALOG_NAME)):
            yield from findings_about(root, _merge_hosts(violations), Owner(tree.base, root), settings)


def _serving_findings(
    tree: Tree, results: Sequence[SkillResult], findings: Iterable[Finding], settings: Settings
) -> list[Finding]:
    """Why `build` would leave out a skill that has no other error."""
    with_errors = {each.skill for each in findings if each.severity == "error"}
    served_paths = ServedPaths(tree)
    found: list[Finding] = []
    for folder, result in zip(tree.skills, results, strict=True):
        if folder.display_path in with_errors:
            continue
        path = served_paths.of(folder, result.metadata.name)
        obstacle = served_paths.obstacle(folder, path)
        if obstacle is None:
            served_paths.take(folder, path)
            continue
        found += (
            each for each in unservable(folder, obstacle) if settings.final_severity(each.rule, folder.path, "error")
        )
    return found


def _used_hosts(tree: Tree, settings: Settings) -> tuple[str, ...]:
    repositories = {folder.repository or tree.base for folder in tree.skills}

    def has_marker(markers: Iterable[str]) -> bool:
        return any(stat_or_none(tree.source, paths.join(root, marker)) for marker in markers for root in repositories)

    return tuple(
        name for name, host in settings.profiles.items() if name in settings.named_targets or has_marker(host.markers)
    )
