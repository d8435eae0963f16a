"""What one host sees on a machine, and why it misses the rest."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.checks import machine as causes
from skilllint.checks.placement.conflicts import duplicate_name
from skilllint.checks.rule import Rule
from skilllint.doctor.host_setup import Computer, HostSetup, InstalledPlugin
from skilllint.doctor.survey import Survey
from skilllint.findings import REJECTIONS, Finding, ListingEntry, Reason
from skilllint.hosts.listing import Shown
from skilllint.hosts.profile import HostProfile
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.resolve.verdicts import skill_deliveries
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner, make_candidate
from skilllint.stages.deliveries import check_deliveries
from skilllint.stages.plugins import PluginResults
from skilllint.stages.rules import run_rule, run_rules, violations_of


class Seen(NamedTuple):
    path: str
    name: str
    scope: str
    folder: str  # that the host searched, or the plugin's
    doubt: str = ""  # why it may not load after all


class Miss(NamedTuple):
    path: str
    name: str
    rule: str
    message: str
    help: str
    is_failure: bool = False  # it lies in the host's own folders, and does not load


class Diagnosis(NamedTuple):
    host: HostProfile
    sees: list[Seen]
    misses: list[Miss]
    listing: Shown
    findings: list[Finding]


class _Search(NamedTuple):
    scope: str
    delivery: Delivery
    plugin: InstalledPlugin | None = None


def diagnose(computer: Computer, settings: Settings) -> list[Diagnosis]:
    """For the targets or, with none named, for the hosts that the machine shows signs of."""
    setups = [HostSetup(computer, host, host.machine) for host in settings.profiles.values() if host.machine]
    named = settings.named_targets
    chosen = [setup for setup in setups if (setup.host.name in named if named else setup.is_present)]
    survey = Survey(computer, setups, settings)
    return [_Examination(setup, survey, settings).diagnosis() for setup in chosen]


def only_about(diagnosis: Diagnosis, name: str) -> Diagnosis:
    """`name` is a skill's or its folder's, perhaps as it is typed to an agent: `/plugin:name`."""
    wanted = name.lstrip("/$").rpartition(":")[2].lower()

    def is_meant(skill: Seen | Miss) -> bool:
        return wanted in (skill.name.lower(), paths.name(skill.path).lower())

    return diagnosis._replace(sees=[*filter(is_meant, diagnosis.sees)], misses=[*filter(is_meant, diagnosis.misses)])


def _said(rule: Rule, subject: Any) -> Reason:
    [(_, stated_by, violation)] = run_rule(rule, [subject])
    return Reason(stated_by.name, violation.message, violation.help, ())


class _Examination:
    def __init__(self, setup: HostSetup, survey: Survey, settings: Settings) -> None:
        self._setup = setup
        self._survey = survey
        self._settings = settings
        self._shown = setup.computer.shown
        self._sees: dict[str, tuple[Seen, ListingEntry]] = {}  # by real SKILL.md
        self._winners: dict[str, DeliveredSkill] = {}  # by name
        self._misses: dict[str, Miss] = {}  # by real SKILL.md, or by the path of what is no skill

    def diagnosis(self) -> Diagnosis:
        setup = self._setup
        searches = [_Search(scope, self._survey.of_folder(setup, folder)) for folder, scope in setup.folders.items()]
        searches += (_Search("plugin", self._survey.of_plugin(setup, each), each) for each in setup.plugins)
        for search in sorted(searches, key=lambda search: setup.machine.order.index(search.scope)):
            self._search(search)
        self._note_strays([search.delivery.root for search in searches])
        self._note_elsewhere()
        misses = [miss for origin, miss in self._misses.items() if origin not in self._sees]
        listing = setup.host.listed(offered for _, offered in self._sees.values())
        broken = (each for fault in setup.broken_files().items() for each in _about_settings(*fault))
        sees = [seen for seen, _ in self._sees.values()]
        return Diagnosis(setup.host, sees, [*misses, *self._unlisted(listing)], listing, list(broken))

    def _name(self, member: DeliveredSkill) -> str:
        return (
            paths.name(member.location.path)
            if self._setup.machine.known_by == "folder"
            else member.metadata.listing_entry.name
        )

    def _search(self, search: _Search) -> None:
        host = self._setup.host.name
        delivery = search.delivery
        plugins = PluginResults([delivery.marketplace] if delivery.marketplace else [], self._settings)
        [result] = check_deliveries([delivery], plugins, self._settings)
        for member, delivered in zip(delivery.members, skill_deliveries(result), strict=False):
            if member.metadata.real_path in self._sees:
                continue
            placed = (each.reason for each in delivered.violations if each.rule != duplicate_name.name)
            reasons = [*placed, *self._survey.results[member.metadata.display_path].reasons]
            verdicts = [(dict(reason.outcomes).get(host), reason) for reason in reasons]
            refusal = next((reason for verdict, reason in verdicts if verdict in REJECTIONS), None)
            if cause := self._barred(search) or refusal or self._put_aside(search, member):
                # A SKILL.md inside another skill is one of that skill's files.
                is_failure = cause is refusal and not member.location.is_nested
                miss = Miss(member.location.path, self._name(member), cause.rule, cause.message, cause.help, is_failure)
                self._misses.setdefault(member.metadata.real_path, miss)
                continue
            doubt = next((reason.message for verdict, reason in verdicts if verdict == "unknown"), "")
            seen = Seen(member.location.path, self._name(member), search.scope, search.delivery.root, doubt)
            offered = member.metadata.listing_entry._replace(path=seen.path, name=self._listed_name(search, member))
            self._sees[member.metadata.real_path] = seen, offered

    def _listed_name(self, search: _Search, member: DeliveredSkill) -> str:
        installed = self._setup.machine.installed
        has_prefix = search.plugin and installed and installed.has_own_names
        return f"{search.plugin.name}:{self._name(member)}" if search.plugin and has_prefix else self._name(member)

    def _barred(self, search: _Search) -> Reason | None:
        if search.plugin and search.plugin.off_in:
            return _said(causes.disabled_plugin, (search.plugin.name, self._shown(search.plugin.off_in)))
        if search.scope == "project" and not self._setup.is_trusted:
            return _said(causes.untrusted_folder, self._shown(self._setup.computer.start))
        return None

    def _put_aside(self, search: _Search, member: DeliveredSkill) -> Reason | None:
        """A skill that is switched off keeps its name from the others."""
        setup, name = self._setup, self._listed_name(search, member)
        winner = self._winners.setdefault(name, member)
        main = setup.computer.source.resolve(member.metadata.real_path) if setup.disabled else ""
        if file := setup.disabled.get(name) or setup.disabled.get(main):
            return _said(causes.disabled_skill, (setup.machine.switch, self._shown(file)))
        if winner.metadata is not member.metadata and setup.machine.twins != "all":
            is_same = self._survey.have_same_files(winner, member)
            return _said(
                causes.shadowed_skill, (self._shown(winner.location.path), setup.machine.twins == "first", is_same)
            )
        return None

    def _note_strays(self, roots: Sequence[str]) -> None:
        for stray, rule, violation in run_rules("misplaced", self._survey.strays):
            if not {*roots}.isdisjoint(paths.ancestors(stray.path)):
                name = paths.name(stray.folder)
                self._misses[stray.path] = Miss(stray.folder, name, rule.name, violation.message, violation.help, True)

    def _note_elsewhere(self) -> None:
        """A skill is not missed where the host has one of its name."""
        setup, survey = self._setup, self._survey
        own = {*setup.folders, *(plugin.root for plugin in setup.plugins)}
        names = {name for seen, _ in self._sees.values() for name in (seen.name, paths.name(seen.path))}
        for folder in (each for each in (*survey.folders, *survey.plugin_roots) if each not in own):
            is_personal = paths.parent(paths.parent(folder)) == setup.computer.home or folder in survey.plugin_roots
            instead = setup.path(setup.machine.user[0] if is_personal else setup.host.folders[0])
            cause = _said(causes.unsearched_folder, (self._shown(folder), self._shown(instead)))
            for member in survey.below.get(folder, ()):
                if self._name(member) not in names and not member.location.is_nested:
                    self._misses.setdefault(
                        member.metadata.real_path, Miss(member.location.path, self._name(member), *cause[:3])
                    )

    def _unlisted(self, listing: Shown) -> Iterator[Miss]:
        rules = self._setup.host.listing
        cut = {line.skill.path for line in listing.lines if not line.is_described}
        for seen, offered in self._sees.values():
            if rules and rules.is_hidden(offered):
                yield Miss(seen.path, seen.name, *_said(causes.hidden_from_model, rules.hidden_by)[:3])
            elif rules and rules.has_descriptions and seen.path in cut:
                yield Miss(seen.path, seen.name, *_said(causes.cut_from_listing, None)[:3])


def _about_settings(path: str, fault: str) -> Iterator[Finding]:
    for each in violations_of(causes.broken_settings, fault):
        yield make_candidate(each, path, Owner("/", "/")).finding._replace(severity="error", path=path)
