"""What the delivery checks need to know about a skill, so that they do not read its files."""

from typing import NamedTuple
from zlib import crc32

from skilllint.base.secrets import mask
from skilllint.findings import Cost, ListingEntry, Position
from skilllint.project.practices import practices_in
from skilllint.project.skill import Skill

BYTES_PER_TOKEN = 4


class SkillMetadata(NamedTuple):
    display_path: str
    main_path: str  # the absolute path of its SKILL.md
    real_path: str  # the same, after following a link
    name: str | None
    name_range: tuple[Position, ...]  # the start and end of the name, if it has one
    keys: tuple[str, ...]  # of its frontmatter
    practices: tuple[str, ...]  # see practices.py
    listing_entry: ListingEntry
    description_checksum: int  # ignores letter case and spacing; 0 if there is no description
    cost: Cost
    checksum: int  # of its SKILL.md
    size: int  # of its SKILL.md, in bytes
    inner_skill: str | None
    folder_depths: tuple[int, ...]  # how many levels below the skill each of its own folders is


def estimate_tokens(text: str) -> int:
    """A rough count that needs no tokenizer. UTF-8 bytes allow for scripts that take more tokens."""
    size = len(text) if text.isascii() else len(text.encode("utf-8", "replace"))
    return (size + BYTES_PER_TOKEN - 1) // BYTES_PER_TOKEN


def body_tokens(skill: Skill) -> int:
    body = skill.text[skill.main.body_start :]
    return estimate_tokens(body.replace("\r\n", "\n") if "\r" in body else body)


def read_metadata(skill: Skill) -> SkillMetadata:
    frontmatter, folder, main = skill.frontmatter, skill.folder, skill.main
    listed_keys, hiding_keys = skill.options.listed_keys, skill.options.hiding_keys
    keys = tuple(dict.fromkeys(key.text for key, _ in frontmatter.pairs))
    wanted = [key for key in keys if key == "name" or key in listed_keys or key in hiding_keys]
    fields = {key: frontmatter.string(key) or "" for key in wanted}
    if main.may_hold_secret:
        keys = tuple(map(mask, keys))
        fields = {key: mask(text) for key, text in fields.items()}

    listing = " ".join([fields[key].strip() for key in ("name", *listed_keys) if fields.get(key)])
    for key in hiding_keys:
        if key in fields and (switch := frontmatter.get(key)) and switch.as_json() is True:
            listing = ""
    listed_fields = tuple([(key, text) for key, text in fields.items() if key != "name" or key in listed_keys])
    name_node = frontmatter.get("name")
    description = " ".join(fields.get("description", "").lower().split())
    subfolders = folder.entries.keys() - skill.files.keys()
    return SkillMetadata(
        display_path=folder.display_path,
        main_path=main.absolute,
        real_path=main.origin,
        name=None if frontmatter.string("name") is None else fields["name"],
        name_range=tuple(map(main.lines.position, name_node.span)) if name_node else (),
        keys=keys,
        practices=tuple(practices_in(main, skill.options.known_keys)),
        listing_entry=ListingEntry(folder.display_path, fields.get("name", "").strip() or folder.name, listed_fields),
        description_checksum=crc32(description.encode("utf-8", "replace")),
        cost=Cost(len(listing), estimate_tokens(listing), body_tokens(skill)),
        checksum=crc32(main.data),
        size=len(main.data),
        inner_skill=skill.nested[0] if skill.nested else None,
        folder_depths=tuple(sorted([path.count("/") + 1 for path in subfolders if skill.owns(f"{path}/.")])),
    )
