"""The causes that `doctor` reports. It finds them itself; they are rules so that `explain` can describe them."""

from typing import NamedTuple

from skilllint.checks.rule import Violations, rule
from skilllint.violations import Violation


class UnsearchedFolder(NamedTuple):
    host: str
    folder: str
    searched_folder: str  # one that the host does search
    turned_off_by: str = ""  # a setting or an environment variable
    plugin: str = ""  # the plugin of another host that is installed in the folder
    installs_plugins: bool = False


class ShadowedSkill(NamedTuple):
    host: str
    winner: str
    is_order_known: bool
    has_same_files: bool


class DisabledSkill(NamedTuple):
    file: str
    key: str


class DisabledPlugin(NamedTuple):
    host: str
    plugin: str
    file: str


class HostFolder(NamedTuple):
    host: str
    folder: str


class PluginUpdate(NamedTuple):
    plugin: str
    installed_version: str
    available_version: str
    command: str
    needs_new_version: bool  # whether the command does nothing while the version is the same


@rule("info", "machine")
def unsearched_folder(subject: UnsearchedFolder) -> Violations:
    """A skill is in a folder that this host does not search.

    Each host has its own folders, and some settings turn a folder off. A symlink works as well as a copy, but do not
    link to an installed plugin: an update moves or replaces its files.
    """
    message = f"{subject.host} does not search {subject.folder}"
    if subject.turned_off_by:
        yield Violation(f"{message}, because of {subject.turned_off_by}", help="remove that setting")
    elif subject.plugin and not subject.installs_plugins:
        yield Violation(message, help=f"copy the skill into {subject.searched_folder}")
    elif subject.plugin:
        advice = f"install {subject.plugin} in {subject.host} too, or copy the skill into {subject.searched_folder}"
        yield Violation(message, help=advice)
    else:
        yield Violation(message, help=f"link or copy the skill into {subject.searched_folder}")


@rule("error", "machine")
def skill_too_shallow(subject: HostFolder) -> Violations:
    """A SKILL.md is directly in a host's skills folder.

    Some hosts ignore it. Others take the whole folder for one skill, and no longer find the skills inside.
    """
    advice = f"move the skill's files into a subfolder of {subject.folder}"
    yield Violation(f"{subject.host} ignores a SKILL.md that is directly in {subject.folder}", help=advice)


@rule("info", "machine")
def shadowed_skill(subject: ShadowedSkill) -> Violations:
    """The host uses another skill with the same name.

    Hosts differ on whether the project's copy or the user's copy wins. Most do not mention the other one.
    """
    if subject.is_order_known:
        message = f"{subject.host} uses {subject.winner}, which has the same name"
    else:
        message = f"{subject.winner} has the same name, and {subject.host} may use either"
    if subject.has_same_files:
        yield Violation(f"{message}; the copies are the same", help="remove one of them; nothing will be lost")
    else:
        yield Violation(f"{message}; the copies differ", help="rename or remove one of them")


@rule("info", "machine")
def disabled_skill(subject: DisabledSkill) -> Violations:
    """A setting disables the skill.

    The host's own skills menu usually writes that setting.
    """
    yield Violation(f"the skill is disabled in {subject.file}", help=f'edit "{subject.key}" in that file')


@rule("info", "machine")
def disabled_plugin(subject: DisabledPlugin) -> Violations:
    """The skill's plugin is installed, but not enabled.

    A disabled plugin's files stay on the machine.
    """
    advice = f"enable it in {subject.host}, or in {subject.file}"
    yield Violation(f"the plugin {subject.plugin} is not enabled", help=advice)


@rule("warning", "machine")
def outdated_plugin(subject: PluginUpdate) -> Violations:
    """An installed plugin is older than the version in its marketplace.

    `doctor` compares it with the copy of the marketplace on this machine. It does not fetch a newer one.
    """
    message = f"{subject.plugin} {subject.installed_version} is installed, but {subject.available_version} is available"
    yield Violation(message, help=f"run: {subject.command}")


@rule("warning", "machine")
def changed_plugin(subject: PluginUpdate) -> Violations:
    """A plugin's skills have changed in its marketplace, but its version has not.

    The host still uses the copy that it installed. Claude Code does not update a plugin until its version changes.
    """
    message = f"the installed skills of {subject.plugin} differ from those in its source"
    if subject.installed_version:
        message += f", although both are version {subject.installed_version}"
    if subject.installed_version and subject.needs_new_version:
        yield Violation(message, help="ask its author to raise the version, or uninstall it and install it again")
    else:
        yield Violation(message, help=f"run: {subject.command}")


@rule("warning", "machine")
def untrusted_folder(subject: HostFolder) -> Violations:
    """The host reads a project's skills only after the user has trusted the folder.

    It asks when it is first started there.
    """
    advice = f"if you trust the folder, start {subject.host} there and say so"
    yield Violation(f"{subject.host} does not trust {subject.folder}", help=advice)


@rule("info", "machine")
def hidden_from_model(key: str) -> Violations:
    """The skill loads, but its frontmatter hides it from the model.

    Only the user can invoke it, by name.
    """
    yield Violation(f'"{key}" hides the skill from the model', help="invoke it by name, or remove that line")


@rule("warning", "machine")
def cut_from_listing(host: str) -> Violations:
    """The skill loads, but its description does not fit in the host's listing.

    The model sees only its name, and rarely chooses it. Which skills are cut also depends on how often each was used.
    """
    message = f"the skill's description does not fit in the listing of {host}"
    yield Violation(message, help="disable skills that you do not use")


@rule("error", "machine")
def broken_settings(problem: str) -> Violations:
    """One of a host's settings files cannot be read.

    `doctor` then does not know which skills and plugins that file enables or disables.
    """
    yield Violation(f"this file cannot be read: {problem}", help="fix it; until then, doctor ignores its settings")
