"""Checks a zip as an upload form would receive it."""

from dataclasses import replace

from skilllint.base import paths
from skilllint.checks.files.uploads import Archive, archive_layout
from skilllint.findings import Report, in_order
from skilllint.fs.zip import zipped_source
from skilllint.linter import lint
from skilllint.project.discovery import discover
from skilllint.project.tree import Tree
from skilllint.resolve.files import findings_about
from skilllint.runner import Project
from skilllint.stages.candidates import Owner
from skilllint.stages.rules import run_rule


def lint_upload(project: Project, path: str) -> tuple[Tree, Report]:
    """Unless the user names targets, they are the hosts that accept zips."""
    settings = project.settings
    upload_hosts = [name for name, host in settings.profiles.items() if archive_layout.name in host.outcomes]
    settings = replace(settings, targets=settings.targets or upload_hosts)
    source = zipped_source(path, paths.relative(path, project.base))
    tree = discover(source, [path], project.base)
    # A skill at the zip's root has no folder to be named after, like one at a repository's root.
    tree = tree._replace(skills=tuple(folder._replace(repository=path) for folder in tree.skills))
    report = lint(tree, settings)
    if tree.skills:
        archive = Archive(source.list(path), [paths.relative(folder.path, path) for folder in tree.skills])
        evaluate = settings.evaluator_with().evaluate
        evaluated = (evaluate(rule.name, rule.level, each) for _, rule, each in run_rule(archive_layout, [archive]))
        about_zip = findings_about(path, filter(None, evaluated), Owner(project.base, path), settings)
        report = report._replace(findings=in_order([*report.findings, *about_zip]))
    return tree, project.without_baselined(report)
