"""Which requests are put to the model, with which listing, and what its answers amount to."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.findings import Report
from skilllint.hosts.listing import Line, Shown
from skilllint.hosts.profile import HostProfile
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory
from skilllint.project.trigger_cases import FOLDER, Case, holds_cases, read_cases
from skilllint.trigger.prompt import Answer

Outcome = Literal["pass", "miss", "undecided"]


class Trial(NamedTuple):
    request: str
    skill: Line | None = None  # None for a request that expects nothing
    should_trigger: bool = True


class Runs(NamedTuple):
    answers: Sequence[Answer]

    @property
    def failures(self) -> list[str]:
        return [each.failure for each in self.answers if each.failure]

    @property
    def choices(self) -> Counter[str | None]:
        """In how many runs each skill was chosen, and None for no skill."""
        answered = (each for each in self.answers if not each.failure)
        return Counter(name for each in answered for name in dict.fromkeys(each.chosen or (None,)))

    def outcome(self, trial: Trial) -> Outcome:
        """A call that failed counts for neither side."""
        answered = len(self.answers) - len(self.failures)
        if trial.skill is None:
            return "pass" if answered else "undecided"
        chosen = self.choices[trial.skill.skill.name]
        right = chosen if trial.should_trigger else answered - chosen
        if 2 * (answered - right) > len(self.answers):
            return "miss"
        return "pass" if 2 * right >= len(self.answers) else "undecided"


class Result(NamedTuple):
    trial: Trial
    now: Runs
    before: Runs | None

    @property
    def outcome(self) -> Outcome:
        return self.now.outcome(self.trial)


def listing_of(report: Report, host: HostProfile) -> Shown:
    """Of skills with one name, a host lists one."""
    loaded = {
        skill.offered.name: skill.offered for skill in reversed(report.skills) if skill.loading_hosts([host.name])
    }
    return host.listed(offered for _, offered in sorted(loaded.items()))


def changed_names(old: Shown, new: Shown) -> set[str]:
    def entries(shown: Shown) -> set[tuple[str, str]]:
        return {(line.skill.name, line.description * line.is_described) for line in shown.lines}

    return {name for name, _ in entries(new) - entries(old)}


def cases_of(folder: SkillDirectory) -> Iterator[Case]:
    skill = Skill(folder)
    for document in filter(holds_cases, (skill.file(path) for path in skill.files if path.startswith(f"{FOLDER}/"))):
        for each in read_cases(document):
            if not isinstance(each, Case):
                line = document.lines.position(each.span.start).line
                raise UsageError(f"{paths.join(folder.shown, document.path)}:{line}: {each.message}; {each.advice}.")
            yield each


def trials_of(cases: Mapping[str, Collection[Case]], listing: Shown) -> list[Trial]:
    """`cases` are by the skill's name."""
    return [
        Trial(case.query, line, case.should_trigger)
        for line in listing.lines
        for case in cases.get(line.skill.name, ())
    ]
