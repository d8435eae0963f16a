"""Checks a zip as the upload forms would get it."""

from dataclasses import replace

from skilllint.base import paths
from skilllint.checks.files.uploads import archive_layout
from skilllint.engine.findings import Stated, make_finding
from skilllint.engine.guard import run_rule
from skilllint.engine.lint import lint
from skilllint.engine.project import Project
from skilllint.findings import Report, in_order
from skilllint.fs.zip import zipped_source
from skilllint.project.discovery import discover
from skilllint.project.tree import Tree


def lint_upload(project: Project, path: str) -> tuple[Tree, Report]:
    """Until the user names targets, they are the hosts that take zips."""
    settings, shown = project.settings, paths.relative(path, project.base)
    takers = [name for name, host in settings.profiles.items() if archive_layout.name in host.outcomes]
    settings = replace(settings, targets=settings.targets or takers)
    tree = discover(source := zipped_source(path, shown), [path], project.base)
    # A skill at the zip's root has no folder to be named after.
    tree = tree._replace(skills=tuple(each._replace(top=path) for each in tree.skills))
    report = lint(tree, settings)
    findings = list(report.findings)
    layout = source.list(path), [paths.relative(folder.path, path) for folder in tree.skills]
    for _, rule, fact in run_rule(archive_layout, [layout] * bool(tree.skills)):
        judgement = settings.judge.judge(rule.name, fact)
        stated = judgement and Stated(rule, fact, judgement, settings.judge)
        if stated and (severity := stated.final_severity(settings, path)):
            findings.append(make_finding(stated, severity, shown, None))
    return tree, project.without_known(report._replace(findings=in_order(findings)))
