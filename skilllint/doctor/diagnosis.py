"""Works out which skills each host sees on a machine, and why it misses the others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.secrets import mask
from skilllint.checks import machine as causes
from skilllint.checks.placement.conflicts import duplicate_name
from skilllint.checks.rule import Rule
from skilllint.doctor.computer import Computer
from skilllint.doctor.disabled import DisabledSkills
from skilllint.doctor.folders import plugins_turned_off_by, skill_folders
from skilllint.doctor.host_setup import HostSetup
from skilllint.doctor.plugins import InstalledPlugin, installed_plugins
from skilllint.doctor.survey import HostSources, Survey
from skilllint.doctor.updates import compare_versions, has_changed, is_outdated
from skilllint.findings import REJECTIONS, Finding, ListingEntry, Reason, Verdict
from skilllint.hosts.listing import FittedListing
from skilllint.hosts.machine import Scope
from skilllint.hosts.profile import HostProfile
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.resolve.verdicts import skill_deliveries
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner, make_candidate
from skilllint.stages.deliveries import check_deliveries
from skilllint.stages.plugins import PluginResults
from skilllint.stages.rules import run_rules, violations_of


class SeenSkill(NamedTuple):
    path: str
    name: str
    scope: Scope
    folder: str  # the folder that the host searched, or the plugin's root
    listing_entry: ListingEntry
    doubt: str = ""  # a problem to which the host's reaction is unknown


class MissedSkill(NamedTuple):
    path: str
    name: str
    rule: str
    message: str
    help: str
    is_failure: bool = False  # whether it is in the host's own folders, and fails to load


class Diagnosis(NamedTuple):
    host: HostProfile
    sees: list[SeenSkill]
    misses: list[MissedSkill]
    listing: FittedListing
    findings: list[Finding]  # about settings files and plugins

    def about(self, name: str) -> "Diagnosis":
        """Keeps one skill. `name` is its own or its folder's, and may be written as a command: `/plugin:name`."""
        wanted = name.lstrip("/$").rpartition(":")[2].lower()

        def matches(skill: SeenSkill | MissedSkill) -> bool:
            return wanted in (skill.name.lower(), paths.name(skill.path).lower())

        return self._replace(sees=list(filter(matches, self.sees)), misses=list(filter(matches, self.misses)))


class _Source(NamedTuple):
    """A folder or a plugin that the host searches."""

    scope: Scope
    delivery: Delivery
    blocked_by: Reason | None  # why the host loads nothing from it
    plugin: InstalledPlugin | None = None

    @property
    def skill_folders(self) -> Sequence[str]:
        return self.delivery.plugin.folders if self.delivery.plugin else [self.delivery.root]


def diagnose(computer: Computer, settings: Settings) -> list[Diagnosis]:
    """Examines the targets or, if none are named, the hosts that seem to be installed."""
    setups = [HostSetup(computer, host, host.machine) for host in settings.profiles.values() if host.machine]
    hosts = [HostSources(setup, skill_folders(setup), installed_plugins(setup)) for setup in setups]
    survey = Survey(computer, hosts, settings)
    if settings.named_targets:
        chosen = [host for host in hosts if host.setup.host.name in settings.named_targets]
    else:
        chosen = [host for host in hosts if host.setup.is_installed]
    return [_Examination(host, survey, settings).run() for host in chosen]


def _reason(rule: Rule, subject: object) -> Reason:
    [violation] = rule.check(subject)
    return Reason(rule.name, mask(violation.message), mask(violation.help), ())


def _finding(rule: Rule, subject: object, path: str) -> Finding:
    [violation] = violations_of(rule, subject)
    return make_candidate(violation, path, Owner("/", "/")).finding._replace(path=path)


class _Examination:
    """Goes through one host's sources in the host's own order."""

    def __init__(self, host: HostSources, survey: Survey, settings: Settings) -> None:
        self._host = host
        self._setup = host.setup
        self._machine = host.setup.machine
        self._title = host.setup.host.title
        self._display = host.setup.computer.display
        self._survey = survey
        self._settings = settings
        self._disabled = DisabledSkills(host.setup)
        self._plugin_roots = {plugin.root for plugin in host.plugins}
        self._first_by_name: dict[str, DeliveredSkill] = {}
        # Both are keyed by the real path of the skill's file, because several links may lead to one skill.
        self._sees: dict[str, SeenSkill] = {}
        self._misses: dict[str, MissedSkill] = {}

    def run(self) -> Diagnosis:
        sources = sorted(self._sources(), key=lambda source: self._machine.order.index(source.scope))
        for source in sources:
            self._search(source)
        self._add_misplaced_files(sources)
        self._add_skills_elsewhere()

        sees = list(self._sees.values())
        listing = self._setup.host.listed(skill.listing_entry for skill in sees)
        misses = [miss for path, miss in self._misses.items() if path not in self._sees]
        misses += self._missing_from_listing(listing)
        findings = [_finding(causes.broken_settings, why, path) for path, why in self._setup.files.problems.items()]
        findings += self._plugin_updates(sources)
        return Diagnosis(self._setup.host, sees, misses, listing, findings)

    def _sources(self) -> Iterator[_Source]:
        setup = self._setup
        for folder in self._host.folders:
            blocked_by = None
            if folder.turned_off_by:
                blocked_by = self._turned_off(folder.path, folder.turned_off_by)
            elif folder.scope == "project" and not setup.is_trusted:
                blocked_by = self._untrusted()
            yield _Source(folder.scope, self._survey.folder_delivery(setup, folder.path), blocked_by)

        turned_off_by = plugins_turned_off_by(setup)
        for plugin in self._host.plugins:
            blocked_by = None
            if turned_off_by:
                blocked_by = self._turned_off(plugin.root, turned_off_by)
            elif not plugin.is_trusted:
                blocked_by = self._untrusted()
            elif not plugin.is_enabled:
                disabled = causes.DisabledPlugin(self._title, plugin.name, self._display(plugin.deciding_file))
                blocked_by = _reason(causes.disabled_plugin, disabled)
            yield _Source("plugin", self._survey.plugin_delivery(setup, plugin), blocked_by, plugin)

    def _untrusted(self) -> Reason:
        subject = causes.HostFolder(self._title, self._display(self._setup.computer.start))
        return _reason(causes.untrusted_folder, subject)

    def _turned_off(self, folder: str, cause: str) -> Reason:
        subject = causes.UnsearchedFolder(self._title, self._display(folder), searched_folder="", turned_off_by=cause)
        return _reason(causes.unsearched_folder, subject)

    def _search(self, source: _Source) -> None:
        delivery = source.delivery
        if not (delivery.members or delivery.unlisted):
            return
        plugins = PluginResults([delivery.marketplace] if delivery.marketplace else [], self._settings)
        [result] = check_deliveries([delivery], plugins, self._settings)
        skills = (*delivery.members, *delivery.unlisted)
        for index, (skill, checked) in enumerate(zip(skills, skill_deliveries(result, {}), strict=True)):
            if skill.metadata.real_path in self._sees or self._is_in_cloned_plugin(source, skill):
                continue
            # Duplicate names are decided here, across all of the host's sources.
            reasons = [each.reason for each in checked.violations if each.rule != duplicate_name.name]
            reasons += self._survey.content_reasons(skill)
            if index < len(delivery.members):
                self._add_skill(source, skill, reasons)
            elif rejection := self._first_with_verdict(reasons, REJECTIONS):
                self._add_miss(skill, rejection)

    def _is_in_cloned_plugin(self, source: _Source, skill: DeliveredSkill) -> bool:
        """Whether a folder search met a skill that the host loads through a plugin in that folder."""
        if source.plugin:
            return False
        parents = paths.ancestors(skill.location.path)
        return any(each in self._plugin_roots and paths.below(each, source.delivery.root) for each in parents)

    def _first_with_verdict(self, reasons: Sequence[Reason], verdicts: Sequence[Verdict]) -> Reason | None:
        host = self._setup.host.name
        return next((reason for reason in reasons if dict(reason.outcomes).get(host) in verdicts), None)

    def _add_skill(self, source: _Source, skill: DeliveredSkill, reasons: Sequence[Reason]) -> None:
        root, path = source.delivery.root, skill.location.path
        listed_name = self._listed_name(source, skill)
        if source.blocked_by:
            self._add_miss(skill, source.blocked_by)
        elif path == root and not source.plugin and not self._machine.loads_root_skill:
            subject = causes.HostFolder(self._title, self._display(root))
            self._add_miss(skill, _reason(causes.skill_too_shallow, subject), is_failure=True)
        elif rejection := self._first_with_verdict(reasons, REJECTIONS):
            # A SKILL.md inside another skill is usually just one of that skill's files.
            self._add_miss(skill, rejection, is_failure=not skill.location.is_nested)
        elif reason := self._disabled_or_shadowed(skill, listed_name):
            self._add_miss(skill, reason)
        else:
            doubt = self._first_with_verdict(reasons, ("unknown",))
            self._sees[skill.metadata.real_path] = SeenSkill(
                path=path,
                name=self._name(skill),
                scope=source.scope,
                folder=root,
                listing_entry=skill.metadata.listing_entry._replace(path=path, name=listed_name),
                doubt=doubt.message if doubt else "",
            )

    def _add_miss(self, skill: DeliveredSkill, reason: Reason, *, is_failure: bool = False) -> None:
        miss = MissedSkill(skill.location.path, self._name(skill), reason.rule, reason.message, reason.help, is_failure)
        self._misses.setdefault(skill.metadata.real_path, miss)

    def _name(self, skill: DeliveredSkill) -> str:
        if self._machine.named_by == "folder":
            return paths.name(skill.location.path)
        return skill.metadata.listing_entry.name

    def _listed_name(self, source: _Source, skill: DeliveredSkill) -> str:
        if source.plugin and self._machine.plugins and self._machine.plugins.prefixes_names:
            return f"{source.plugin.name}:{self._name(skill)}"
        return self._name(skill)

    def _disabled_or_shadowed(self, skill: DeliveredSkill, name: str) -> Reason | None:
        # A disabled skill still takes its name from later ones.
        winner = self._first_by_name.setdefault(name, skill)
        if disabled := self._disabled.find(name, skill):
            return _reason(causes.disabled_skill, disabled)
        if winner.metadata is skill.metadata or self._machine.same_name == "all":
            return None
        shadowed = causes.ShadowedSkill(
            host=self._title,
            winner=self._display(winner.location.path),
            is_order_known=self._machine.same_name == "first",
            has_same_files=self._survey.have_same_files(winner, skill),
        )
        return _reason(causes.shadowed_skill, shadowed)

    def _add_misplaced_files(self, sources: Sequence[_Source]) -> None:
        searched = {folder: source for source in sources if not source.blocked_by for folder in source.skill_folders}
        takes_flat_files = {self._setup.path(folder) for folder in self._machine.flat_files_in}
        for file, rule, violation in run_rules("misplaced", self._survey.misplaced):
            source = next((searched[each] for each in paths.ancestors(file.path) if each in searched), None)
            if source is None:
                continue
            if file.kind == "flat" and paths.parent(file.path) in takes_flat_files:
                self._add_flat_skill(source, file.path)
            else:
                name = paths.name(file.folder)
                miss = MissedSkill(file.folder, name, rule.name, violation.message, violation.help, is_failure=True)
                self._misses[file.path] = miss

    def _add_flat_skill(self, source: _Source, path: str) -> None:
        frontmatter = SourceFile.at(self._setup.computer.source, path, is_main=True).frontmatter
        name = mask(frontmatter.string("name") or "")
        if name not in self._first_by_name:
            entry = ListingEntry(path, name, (("description", mask(frontmatter.string("description") or "")),))
            self._sees[path] = SeenSkill(path, name, source.scope, source.delivery.root, entry)

    def _add_skills_elsewhere(self) -> None:
        """Adds the skills in other hosts' folders, unless this host has a skill with the same name."""
        survey = self._survey
        own = {folder.path for folder in self._host.folders} | self._plugin_roots
        known_names = {name for skill in self._sees.values() for name in (skill.name, paths.name(skill.path))}
        # Plugins come first, because one may be inside a folder, and needs different advice.
        for folder in (*survey.plugins, *survey.folders):
            if folder in own:
                continue
            plugin = survey.plugins.get(folder)
            subject = causes.UnsearchedFolder(
                host=self._title,
                folder=self._display(folder),
                searched_folder=self._display(self._suggested_folder(folder)),
                plugin=plugin.name if plugin else "",
                installs_plugins=self._setup.host.plugins is not None,
            )
            reason = _reason(causes.unsearched_folder, subject)
            for skill in survey.skills_below(folder):
                if self._name(skill) in known_names or skill.location.is_nested or survey.is_built_in(folder, skill):
                    continue
                self._add_miss(skill, reason)

    def _suggested_folder(self, unsearched: str) -> str:
        """A project folder of the host for a skill of the project, and a user folder otherwise."""
        computer = self._setup.computer
        owner = paths.parent(unsearched)
        if paths.name(owner).startswith("."):
            owner = paths.parent(owner)
        is_in_project = owner != computer.home and paths.below(computer.start, owner) is not None
        if is_in_project and unsearched not in self._survey.plugins:
            for folder in self._host.folders:
                if folder.scope == "project" and not folder.turned_off_by:
                    return folder.path
        return self._setup.path(self._machine.user[0])

    def _missing_from_listing(self, listing: FittedListing) -> Iterator[MissedSkill]:
        rules = self._setup.host.listing
        if rules is None:
            return
        undescribed = {line.skill.path for line in listing.lines if not line.is_described}
        for skill in self._sees.values():
            if rules.is_hidden(skill.listing_entry):
                reason = _reason(causes.hidden_from_model, rules.hidden_by)
            elif rules.has_descriptions and skill.path in undescribed:
                reason = _reason(causes.cut_from_listing, self._title)
            else:
                continue
            yield MissedSkill(skill.path, skill.name, reason.rule, reason.message, reason.help)

    def _plugin_updates(self, sources: Sequence[_Source]) -> Iterator[Finding]:
        for source in sources:
            plugin = source.plugin
            if plugin is None or source.blocked_by:
                continue
            update = compare_versions(self._setup, plugin)
            is_same_version = update.installed_version == update.available_version
            if is_outdated(update):
                yield _finding(causes.outdated_plugin, update, plugin.root)
            elif is_same_version and has_changed(self._setup.computer, plugin, source.skill_folders):
                yield _finding(causes.changed_plugin, update, plugin.root)
