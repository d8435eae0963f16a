"""The requests to send, the listing to send them with, and whether the answers pass."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.findings import Report
from skilllint.hosts.listing import FittedListing, Line
from skilllint.hosts.profile import HostProfile
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory
from skilllint.project.trigger_cases import FOLDER, Case, holds_cases, read_cases
from skilllint.trigger.prompt import Answer

Outcome = Literal["pass", "miss", "undecided"]


class Trial(NamedTuple):
    """One request, and the skill that it should or should not trigger."""

    request: str
    entry: Line | None = None  # the skill's entry in the listing; None for --ask, which expects nothing
    should_trigger: bool = True


class Runs(NamedTuple):
    """The answers to repeated runs of one request."""

    answers: Sequence[Answer]

    @property
    def failures(self) -> list[str]:
        return [answer.failure for answer in self.answers if answer.failure]

    @property
    def choices(self) -> Counter[str | None]:
        """How many runs chose each skill. None counts the runs that chose no skill."""
        counts: Counter[str | None] = Counter()
        for answer in self.answers:
            if not answer.failure:
                counts.update(dict.fromkeys(answer.chosen or (None,), 1))
        return counts

    def outcome(self, trial: Trial) -> Outcome:
        """The majority of all runs decides, and a tie passes. A failed call is neither right nor wrong."""
        total = len(self.answers)
        answered = total - len(self.failures)
        if trial.entry is None:
            return "pass" if answered else "undecided"
        chosen = self.choices[trial.entry.skill.name]
        right = chosen if trial.should_trigger else answered - chosen
        wrong = answered - right
        if wrong > total / 2:
            return "miss"
        return "pass" if right >= total / 2 else "undecided"


class Result(NamedTuple):
    trial: Trial
    now: Runs
    before: Runs | None  # with --since

    @property
    def outcome(self) -> Outcome:
        return self.now.outcome(self.trial)

    @property
    def earlier_outcome(self) -> Outcome | None:
        return self.before.outcome(self.trial) if self.before else None


def listing_of(report: Report, host: HostProfile) -> FittedListing:
    """If several skills have the same name, only the first is listed."""
    loaded = [skill.listing_entry for skill in report.skills if skill.loading_hosts([host.name])]
    by_name = {metadata.name: metadata for metadata in reversed(loaded)}
    return host.listed(by_name[name] for name in sorted(by_name))


def changed_names(old: FittedListing, new: FittedListing) -> set[str]:
    """The skills whose entry in the listing is new or different."""

    def entries(listing: FittedListing) -> set[tuple[str, str]]:
        return {(line.skill.name, line.description if line.is_described else "") for line in listing.lines}

    return {name for name, _ in entries(new) - entries(old)}


def cases_of(directory: SkillDirectory) -> Iterator[Case]:
    """Raises UsageError at the first invalid case."""
    skill = Skill(directory)
    files = (skill.file(path) for path in skill.files if path.startswith(f"{FOLDER}/"))
    for file in filter(holds_cases, files):
        for case in read_cases(file):
            if not isinstance(case, Case):
                line = file.lines.position(case.span.start).line
                raise UsageError(
                    f"{paths.join(directory.display_path, file.path)}:{line}: {case.message}; {case.advice}."
                )
            yield case


def trials_of(cases_by_name: Mapping[str, Collection[Case]], listing: FittedListing) -> list[Trial]:
    return [
        Trial(case.query, entry, case.should_trigger)
        for entry in listing.lines
        for case in cases_by_name.get(entry.skill.name, ())
    ]
