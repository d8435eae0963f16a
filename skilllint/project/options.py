"""What rules need to know from the config and the host profiles."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skilllint.hosts.parts import PartsProfile
from skilllint.project.policy import Policy


class RuleOptions(NamedTuple):
    known_keys: frozenset[str] = frozenset()  # frontmatter keys in addition to the schema's
    listed_keys: Sequence[str] = ()  # keys whose text some host shows to the model
    hiding_keys: frozenset[str] = frozenset()  # keys that hide a skill from the model
    dropped_files: frozenset[str] = frozenset()  # file names that some host does not install
    commands: frozenset[str] = frozenset()  # the built-in commands of all hosts
    reserved_words: frozenset[str] = frozenset()  # words that some host does not allow in a name
    file_types: frozenset[str] | None = None  # the suffixes that every host accepts; None if no host has a list
    limits: Mapping[str, int] = {}  # the smallest value of each limit, in any host or the config
    own_limits: frozenset[str] = frozenset()  # the limits that the config sets
    has_context_size: bool = False  # whether the user gave the size of the model's context
    parts: Mapping[str, PartsProfile] = {}  # by host
    policies: Sequence[Policy] = ()

    def may_exceed(self, limit: str, amount: int | str) -> bool:
        """Whether some host's limit could be exceeded. A rule returns a `Measure` only in that case."""
        if isinstance(amount, str):
            amount = len(amount) if amount.isascii() else 2 * len(amount)  # some hosts count UTF-16 units
        return amount > self.limits.get(limit, amount)
