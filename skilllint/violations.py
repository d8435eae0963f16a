"""What a rule returns. A violation names no host: the profiles give each host's verdict."""

from typing import Literal, NamedTuple

from skilllint.findings import Fix, ListingEntry, Related, Severity, Span

# A "quiet" violation affects verdicts, and is reported only if a target rejects or alters the skill because of it.
Level = Severity | Literal["quiet"]


class Measure(NamedTuple):
    """An amount to compare with each host's limit of that name. Text is measured in the host's own unit."""

    limit: str
    amount: int | str | tuple[ListingEntry, ...]
    is_last: bool = False  # whether the text's final newline also ends the frontmatter


class TypeTest(NamedTuple):
    """A field's type in each YAML dialect, to compare with the types that each host accepts."""

    key: str
    types: tuple[tuple[str, str], ...]


class FileType(NamedTuple):
    """A file suffix, to compare with the file types that each host accepts."""

    suffix: str


class Name(NamedTuple):
    """A skill name, to search for each host's reserved words."""

    text: str


class ListTest(NamedTuple):
    """A word to look for in one of each host's lists."""

    key: Literal["commands", "dropped_files"]
    word: str


class PatternTest(NamedTuple):
    """Source text to match against the profiles' patterns. Each matching pattern adds a trait to the violation."""

    entry: str
    frontmatter: str


# The part of a violation whose result depends on the host.
Test = Measure | TypeTest | FileType | Name | ListTest | PatternTest


class Violation(NamedTuple):
    """One problem, before hosts, suppression comments and the configured severity are applied."""

    message: str  # with a `test`, it may contain {measured} and {limit}
    span: Span | None = None
    help: str = ""
    traits: tuple[str, ...] = ()  # labels for the rule's cases, so that a profile can give each its own verdict
    fix: Fix | None = None
    level: Level | None = None  # overrides the rule's level
    path: str | None = None  # overrides the file being checked: absolute, or relative to the skill
    defect: str = ""  # violations in one file with the same value have one cause, and only the worst is reported
    test: Test | None = None
    related: tuple[Related, ...] = ()
    subject: str = ""  # identifies the finding in a baseline; the default is the text at `span`
    location: str | None = None  # for a delivery rule: the path of the skill that the violation is about
    key: Literal["name", "description"] | None = None  # for a delivery rule: the frontmatter value to point at
    is_fix_host_specific: bool = False  # whether the fix would harm the skill in hosts that are not affected
    is_hint: bool = False  # turns a warning into a hint, unless the user has named the targets
    hosts: tuple[str, ...] | None = None  # if only some hosts read the file, those hosts
    is_verdict_only: bool = False  # affects verdicts but is never reported, usually because another finding covers it
    is_transient: bool = False  # whether another run on the same files could differ, so that it must not be cached
