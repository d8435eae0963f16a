"""What only a comparison with an earlier commit can show."""

from skilllint.base.wording import quote
from skilllint.checks.rule import Facts, rule
from skilllint.findings import KeyPath
from skilllint.parse.source_file import SourceFile
from skilllint.violations import Violation


@rule("info", "change")
def removed_skill(name: str) -> Facts:
    """The change removes a skill.

    Its users lose it with their next update. This note is shown even without `--verbose`, and fails nothing.
    """
    yield Violation(f"the skill {quote(name)} was removed", help="if that is meant, tell its users")


@rule("info", "change")
def renamed_skill(names: tuple[str, str]) -> Facts:
    """The change gives a skill another name.

    Commands, settings and URIs that use the old one stop working. This note is shown even without `--verbose`.
    """
    yield Violation(f"the skill {quote(names[0])} is now {quote(names[1])}", help="if that is meant, tell its users")


@rule("warning", "change")
def unchanged_version(plugin: tuple[SourceFile, KeyPath, str]) -> Facts:
    """A plugin's content changed, but its version did not.

    Hosts keep each version in a cache, so those who have installed the plugin never get the change.
    """
    manifest, place, changed = plugin
    message = f"{changed} changed, but the version is still {quote(manifest.json.get(*place))}"
    yield Violation(message, manifest.json.span(place), "raise the version, or users keep what they have")
