"""What is known of a skill without its files: enough to judge it beside others."""

from typing import NamedTuple
from zlib import crc32

from skilllint.base.secrets import mask
from skilllint.findings import Cost, Offered, Position
from skilllint.project.skill import Skill

BYTES_PER_TOKEN = 4


class SkillMetadata(NamedTuple):
    shown: str
    main: str  # the absolute path of its SKILL.md
    origin: str  # its real SKILL.md; links to one file share it
    name: str | None
    name_place: tuple[Position, ...]  # its start and end, if it has one
    keys: tuple[str, ...]  # those of its frontmatter
    offered: Offered
    cost: Cost
    checksum: int
    inner_skill: str | None
    folder_depths: tuple[int, ...]  # how far below the skill each of its own folders lies


def estimate_tokens(text: str) -> int:
    """A rough count that needs no tokenizer. Counting UTF-8 bytes allows for scripts that take more tokens."""
    return -(-len(text if text.isascii() else text.encode("utf-8", "replace")) // BYTES_PER_TOKEN)


def body_tokens(skill: Skill) -> int:
    body = skill.text[skill.main.body_start :]
    return estimate_tokens(body.replace("\r\n", "\n") if "\r" in body else body)


def head_of(skill: Skill) -> SkillMetadata:
    frontmatter, folder, main = skill.frontmatter, skill.folder, skill.main
    fields = {key.text: frontmatter.string(key.text) or "" for key, _ in frontmatter.pairs}
    if main.may_hold_secret:
        fields = {mask(key): mask(text) for key, text in fields.items()}
    listed_keys, hiding_keys = skill.vocabulary.listed_keys, skill.vocabulary.hiding_keys
    is_hidden = any((switch := frontmatter.get(key)) and switch.as_json() is True for key in hiding_keys)
    listing = "" if is_hidden else " ".join(text.strip() for key in ("name", *listed_keys) if (text := fields.get(key)))
    told = tuple((key, text) for key, text in fields.items() if key in listed_keys or key in hiding_keys)
    node = frontmatter.get("name")
    folders = folder.entries.keys() - skill.files.keys()
    return SkillMetadata(
        folder.shown,
        main.absolute,
        main.origin,
        None if frontmatter.string("name") is None else fields["name"],
        tuple(map(main.lines.position, node.span)) if node else (),
        tuple(fields),
        Offered(folder.shown, fields.get("name", "").strip() or folder.name, told),
        Cost(len(listing), estimate_tokens(listing), body_tokens(skill)),
        crc32(main.data),
        skill.nested[0] if skill.nested else None,
        tuple(sorted(path.count("/") + 1 for path in folders if skill.owns(f"{path}/."))),
    )
