"""Why an agent on a user's machine lacks a skill that would load. `doctor` gives each check the part that it judges."""

from skilllint.checks.rule import Violations, rule
from skilllint.violations import Violation


@rule("info", "machine")
def unsearched_folder(folders: tuple[str, str]) -> Violations:
    """A skill lies in a folder that this host does not search.

    Each host has folders of its own. A link from one of them serves as well as a copy.
    """
    held, searched = folders
    yield Violation(f"it does not search {held}", help=f"link or copy the skill into {searched}")


@rule("info", "machine")
def shadowed_skill(winner: tuple[str, bool, bool]) -> Violations:
    """Another skill of the same name wins.

    Hosts differ on whether the project's or the user's copy wins, and say nothing about the other.
    """
    place, is_certain, is_same = winner
    advice = "nothing is lost; remove one of them" if is_same else "rename or remove one of them"
    wins = "wins" if is_certain else "only one is kept, in no fixed order"
    yield Violation(
        f"{place} has the same name and {wins}; the copies {'are the same' if is_same else 'differ'}", help=advice
    )


@rule("info", "machine")
def disabled_skill(switch: tuple[str, str]) -> Violations:
    """A setting switches the skill off.

    The host's own menu of skills writes that setting.
    """
    key, file = switch
    yield Violation(f"it is switched off in {file}", help=f"take it out of {key} there")


@rule("info", "machine")
def disabled_plugin(plugin: tuple[str, str]) -> Violations:
    """The skill's plugin is installed, but not switched on.

    Its files stay on the machine all the same.
    """
    name, file = plugin
    yield Violation(f"its plugin {name} is not switched on", help=f"enable the plugin in the host, or in {file}")


@rule("warning", "machine")
def untrusted_folder(folder: str) -> Violations:
    """The host reads a project's skills only once the user has trusted its folder.

    It asks at its first start there.
    """
    yield Violation(f"it has not been told to trust {folder}", help="start it there and trust the folder, if you do")


@rule("info", "machine")
def hidden_from_model(key: str) -> Violations:
    """The skill loads, but its frontmatter keeps it from the model.

    Only the user can start it, by name.
    """
    yield Violation(f"its {key} hides it from the model", help="start it by name, or remove that line")


@rule("warning", "machine")
def cut_from_listing(_: object) -> Violations:
    """The skill loads, but there is no room for its description in the host's listing.

    The model sees a bare name, and seldom chooses it. Which skills are cut also depends on how often each was used.
    """
    yield Violation("the listing has no room for its description", help="switch off skills that you do not use")


@rule("error", "machine")
def broken_settings(fault: str) -> Violations:
    """One of a host's settings files cannot be read.

    What it switches off, or installs, is then unknown.
    """
    yield Violation(f"this file cannot be read: {fault}", help="mend it; until then its switches are not counted")
