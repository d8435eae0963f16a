"""The calls that one run of `trigger` makes."""

from collections.abc import Mapping
from typing import NamedTuple

from skilllint.base.errors import UsageError
from skilllint.findings import Report
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.hosts.profile import HostProfile
from skilllint.project.trigger_cases import EXPECTATION, FOLDER, QUERY
from skilllint.runner import Project
from skilllint.trigger.answers import Call
from skilllint.trigger.prompt import Answer, Question, listing_text
from skilllint.trigger.trials import Result, Runs, Trial, cases_of, changed_names, listing_of, trials_of


class Plan(NamedTuple):
    trials: list[Trial]
    listings: list[str]  # the current one and, with --since, the earlier one
    unlisted: list[str]  # skills that a case expects, but that are missing from the listing
    skill_count: int
    runs: int

    def calls(self) -> list[Call]:
        """Skills that share a request share its calls."""
        requests = dict.fromkeys(trial.request for trial in self.trials)
        questions = (Question(listing, request) for request in requests for listing in dict.fromkeys(self.listings))
        return [Call(question, run) for question in questions for run in range(self.runs)]

    def results(self, answers: Mapping[Call, Answer]) -> list[Result]:
        def runs(trial: Trial, listing: str) -> Runs:
            return Runs([answers[Call(Question(listing, trial.request), run)] for run in range(self.runs)])

        current, *earlier = self.listings
        return [
            Result(trial, now=runs(trial, current), before=runs(trial, earlier[0]) if earlier else None)
            for trial in self.trials
        ]


def make_plan(project: Project, host: HostProfile, request: str | None, earlier: FileSystem | None, runs: int) -> Plan:
    """The listing covers whole catalogs, because even a single skill competes with its neighbors."""
    named = project.read()
    catalogs = {folder.locations[0].catalog for folder in named.neighbours}
    whole = project._replace(roots=(*project.roots, *sorted(catalogs)), baseline=None)
    report = whole.lint(whole.read())
    listing = listing_of(report, host)
    if not listing.lines:
        raise UsageError(f"{host.name} would list no skill from here. skilllint compat says why.")
    earlier_listing = listing_of(_report_at(whole, earlier), host) if earlier else None
    texts = [listing_text(each) for each in (listing, earlier_listing) if each is not None]
    plan = Plan(trials=[], listings=texts, unlisted=[], skill_count=len(listing.lines), runs=runs)
    if request:
        return plan._replace(trials=[Trial(request)])
    names = {skill.path: skill.listing_entry.name for skill in report.skills}
    cases = {folder.display_path: found for folder in named.skills if (found := dict.fromkeys(cases_of(folder)))}
    if not cases:
        example = f'[{{"{QUERY}": "...", "{EXPECTATION}": true}}]'
        raise UsageError(f"no skill has cases. Write {example} to a skill's {FOLDER}/triggers.json, or use --ask.")
    listed = {line.skill.name for line in listing.lines}
    wanted = listed if earlier_listing is None else changed_names(earlier_listing, listing)
    unlisted = [
        path for path in cases if names[path] not in listed and any(each.should_trigger for each in cases[path])
    ]
    trials = trials_of({names[path]: each for path, each in cases.items() if names[path] in wanted}, listing)
    return plan._replace(trials=trials, unlisted=unlisted)


def _report_at(project: Project, source: FileSystem) -> Report:
    then = project._replace(roots=tuple(root for root in project.roots if stat_or_none(source, root)))
    return then.lint(then.read(source))
