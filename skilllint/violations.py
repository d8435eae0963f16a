"""What a check states. A fact names no host: profiles say what follows from it."""

from typing import Literal, NamedTuple

from skilllint.findings import Fix, Offered, Related, Severity, Span

# A quiet fact counts for verdicts, and becomes a finding only where a target minds it.
Level = Severity | Literal["quiet"]
# The defect of a fact that only informs verdicts, because another finding says all that there is to do.
UNREPORTED = "unreported"


class Measure(NamedTuple):
    """An amount to hold against each host's limit of that name. A text is measured in the host's own unit."""

    limit: str
    amount: int | str | tuple[Offered, ...]
    is_last: bool = False  # whether the text's final line end is that of the whole frontmatter


class Typed(NamedTuple):
    """A field's type as each YAML dialect reads it."""

    key: str
    types: tuple[tuple[str, str], ...]


class FileType(NamedTuple):
    suffix: str


class Name(NamedTuple):
    text: str


class Listed(NamedTuple):
    """A word to look for in one of each host's lists."""

    key: Literal["commands", "dropped_files"]
    word: str


class Written(NamedTuple):
    """Source text to hold against the profiles' patterns. Each that matches gives the fact a trait."""

    entry: str
    frontmatter: str


Test = Measure | Typed | FileType | Name | Listed | Written


class Violation(NamedTuple):
    """With a `test`, the message may use {measured} and {limit}."""

    message: str
    span: Span | None = None
    help: str = ""
    traits: tuple[str, ...] = ()  # words by which profiles tell cases apart
    fix: Fix | None = None
    level: Level | None = None  # in place of the rule's
    path: str | None = None  # in place of the file being checked: absolute, or within the skill
    defect: str = ""  # facts about one file that share this are one defect, and give one finding
    test: Test | None = None
    related: tuple[Related, ...] = ()
    subject: str = ""  # what a baseline knows the finding by, in place of the text at `span`
    place: str | None = None  # for a fact about one member of a delivery, that member's place
    key: str | None = None  # the field of its frontmatter to point at, in place of a `span`
    is_fix_particular: bool = False  # whether the fix does harm on hosts that do not mind the fact
