"""Reads `skills/list` entries from a server, trusting nothing about their shape."""

import re
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.serving import DIGEST
from skilllint.findings import Json
from skilllint.preview.catalog.uris import path_of


class Entry(NamedTuple):
    """The usable parts of an entry."""

    uri: str
    place: str  # the skill's directory, decoded from the URI
    frontmatter: Json | None
    records: dict[str, Json]  # by decoded path; always includes SKILL.md
    is_dynamic: bool
    faults: list[str]


def read_entry(listed: Any) -> Entry | None:
    """None unless it has the URI of a SKILL.md."""
    uri = listed.get("uri") if isinstance(listed, dict) else None
    main = path_of(uri) if isinstance(uri, str) else None
    if not uri or not main or not main.endswith(f"/{paths.SKILL_FILE}"):
        return None
    place, faults = paths.parent(main), []
    frontmatter, resources = listed.get("frontmatter"), listed.get("resources")
    if not isinstance(frontmatter, dict):
        frontmatter = None
        faults.append("the entry has no frontmatter object")
    elif frontmatter.get("name") != paths.name(place):
        faults.append("the entry's name is not the last folder of its URI")
    records: dict[str, Json] = {}
    if isinstance(resources, list):
        faults += filter(None, (_add_record(records, record, uri, place) for record in resources))
        if records.get(main, {}).get("uri") != uri:
            faults.append("the entry does not list its own SKILL.md")
    elif resources != "dynamic":
        faults.append('the entry\'s "resources" is neither a list nor "dynamic"')
    records.setdefault(main, {"uri": uri, "unlisted": True})
    return Entry(uri, place, frontmatter, records, not isinstance(resources, list), faults)


def _add_record(records: dict[str, Json], record: Any, skill_uri: str, place: str) -> str | None:
    """Returns the record's fault, if any."""
    uri = record.get("uri") if isinstance(record, dict) else None
    if not isinstance(uri, str):
        return "the entry lists a file without a URI"
    path = path_of(uri)
    if not path or not paths.below(path, place) or uri.partition(":")[0] != skill_uri.partition(":")[0]:
        return f"the entry lists {quote(uri)}, which is outside the skill"
    if path in records:
        return f"the entry lists {quote(uri)} twice"
    records[path] = record
    return None if re.fullmatch(DIGEST, str(record.get("digest"))) else f"{quote(uri)} has no valid digest"
