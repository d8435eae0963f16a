"""The result of linting a whole editor folder, indexed so that an edit can be checked without repeating it."""

from collections.abc import Iterable, Iterator

from skilllint.base import paths
from skilllint.findings import Finding, Report, SkillSummary
from skilllint.fs.recording import paths_in
from skilllint.output.reach import host_focus
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.stages.conventions import FEWEST_USES


def findings_by_file(report: Report, base: str) -> dict[str, list[Finding]]:
    """By absolute path."""
    found: dict[str, list[Finding]] = {}
    for finding in report.findings:
        found.setdefault(paths.resolve(base, finding.path), []).append(finding)
    return found


class Scan:
    def __init__(self, tree: Tree, report: Report) -> None:
        self.tree = tree
        self.report = report
        self.findings = findings_by_file(report, tree.base)
        self.focus = host_focus(report, verbose=True) if report.major_hosts else None  # an editor has no --verbose
        self.skills = {skill.path: skill for skill in report.skills}
        self.folders: dict[str, SkillDirectory] = {}  # by absolute path
        self.links_to: dict[str, list[SkillDirectory]] = {}  # the skills whose SKILL.md is a symlink to each file
        self._sharing: dict[tuple[str, str], list[SkillDirectory]] = {}
        for folder in tree.skills:
            skill = self.skills[folder.display_path]
            folder = folder._replace(packaging=folder.packaging._replace(plugin=skill.plugin))  # noqa: PLW2901
            self.folders[folder.path] = folder
            if skill.real_path != folder.main_path:
                self.links_to.setdefault(skill.real_path, []).append(folder)
            for value in _shared_values(skill):
                self._sharing.setdefault(value, []).append(folder)
        # Every path that the run depends on, with the folders above it.
        self.read_paths = {each for path in paths_in(tree.source.reads) for each in (path, *paths.ancestors(path))}

    def related_to(self, folders: Iterable[SkillDirectory]) -> Iterator[SkillDirectory]:
        """The first few skills with the same name, description or practice. They affect these skills' findings."""
        for folder in folders:
            if skill := self.skills.get(folder.display_path):
                for value in _shared_values(skill):
                    yield from self._sharing[value][:FEWEST_USES]


def _shared_values(skill: SkillSummary) -> Iterator[tuple[str, str]]:
    yield "name", skill.listing_entry.name
    yield "description", " ".join(dict(skill.listing_entry.fields).get("description", "").lower().split())
    yield from (("practice", practice) for practice in skill.practices)
