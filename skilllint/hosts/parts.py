"""What a host loads from a plugin besides skills. Each field is a key of its profile, described in host.schema.json."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class PartsProfile(NamedTuple):
    title: str  # the host's, for messages
    files: Mapping[str, Sequence[str]] = {}
    portable_server_file: str = ""
    root_variables: Sequence[str] = ()
    starts_in_project: Sequence[str] = ()
    hook_events: Sequence[str] = ()
    hook_types: Mapping[str, str] = {}
    hooks_file_keys: Sequence[str] = ()
    needs_hook_groups: bool = False
    bad_server_costs_all: bool = False
    command_suffix: str = ""
    listed_parts_replace_default: bool = False
    command_hides_skill: bool = False
    loads_agents: bool = False
    agent_schema: str = ""
    broken_agent: str = "does not load the agent"
    ignored_agent_keys: Mapping[str, str] = {}
    built_in_agents: Sequence[str] = ()
    prefixes_names: bool = False
    variables: Sequence[str] = ()
    needs_approval: Sequence[str] = ()
    updates_by_version: bool = False
