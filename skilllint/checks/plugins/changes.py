"""Rules that compare with an earlier commit."""

from typing import NamedTuple

from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import KeyPath
from skilllint.parse.source_file import SourceFile
from skilllint.violations import Violation

_TELL_USERS = "if this is intended, tell the skill's users"


class Rename(NamedTuple):
    old_name: str
    new_name: str


class UnchangedVersion(NamedTuple):
    manifest: SourceFile
    key: KeyPath
    changed_file: str
    is_from_history: bool = False
    release: str | None = None  # a tag that has the change


@rule("info", "change")
def removed_skill(name: str) -> Violations:
    """The change removes a skill.

    Its users lose it with their next update. This note is shown even without `--verbose`, and does not fail the check.
    """
    yield Violation(f"the skill {quote(name)} was removed", help=_TELL_USERS)


@rule("info", "change")
def renamed_skill(rename: Rename) -> Violations:
    """The change renames a skill.

    Commands, settings and URIs that use the old name stop working. This note is shown even without `--verbose`.
    """
    yield Violation(f"the skill {quote(rename.old_name)} is now {quote(rename.new_name)}", help=_TELL_USERS)


@rule("warning", "change")
def unchanged_version(plugin: UnchangedVersion) -> Violations:
    """A plugin's content changed, but its version did not.

    Hosts cache each version, so users who have already installed the plugin never get the change. With
    `--since` this is a warning. Otherwise it is read from the last 100 commits, and is a hint unless a later release
    was tagged with the version unchanged.
    """
    version = plugin.manifest.json.get(*plugin.key)
    changed = f"changed before the release {plugin.release}" if plugin.release else "changed"
    yield Violation(
        f"{plugin.changed_file} {changed}, but the version is still {quote(version)}",
        plugin.manifest.json.span(plugin.key),
        "increase the version, so that users get the change",
        level="info" if plugin.is_from_history and not plugin.release else None,
    )
