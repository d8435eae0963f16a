"""Practices that are a mistake in one skill, but a deliberate convention if many skills of a repository share them."""

import re
from collections.abc import Container, Iterator

from skilllint.base import paths
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.schema import fields
from skilllint.parse.source_file import SourceFile
from skilllint.project.layout import CONVENTIONAL_FOLDERS

# Each practice has the name of the rule that reports it.
CUSTOM_KEYS = "unknown-key"
LONG_BODY = "long-body"
PATHS_FROM_ROOT = "root-relative-path"
SHARED_FILES = "reference-outside-skill"
NOT_CALLABLE = "uncallable-skill"
UNQUOTED_DATES = "ambiguous-value"

_LONG_FILE_CHARACTERS = 20_000
_LONG_FILE_LINES = 500
_PATH_TO_PARENT = re.compile(r"[(`]\.\./(?![^)`\s]{0,200}SKILL\.md)")


def practices_in(main: SourceFile, known_keys: Container[str]) -> Iterator[str]:
    """A quick estimate from SKILL.md alone, because it is also needed for the skills that are not checked."""
    text, frontmatter = main.text, main.frontmatter
    keys = {key.text for key, _ in frontmatter.pairs}
    if any(key not in known_keys for key in keys - fields().keys()):
        yield CUSTOM_KEYS
    if is_uncallable(frontmatter):
        yield NOT_CALLABLE
    if _has_unquoted_date(frontmatter):
        yield UNQUOTED_DATES
    if _is_long(text):
        yield LONG_BODY
    own_folder = paths.name(paths.parent(main.absolute)) + "/"
    if own_folder in text and any(f"{own_folder}{inner}/" in text for inner in CONVENTIONAL_FOLDERS):
        yield PATHS_FROM_ROOT
    if "../" in text and _PATH_TO_PARENT.search(text):
        yield SHARED_FILES


def is_uncallable(frontmatter: Frontmatter) -> bool:
    """Whether neither the model nor the user may invoke the skill."""
    model, user = map(frontmatter.get, ("disable-model-invocation", "user-invocable"))
    return bool(model and user and model.as_json() is True and user.as_json() is False)


def _has_unquoted_date(frontmatter: Frontmatter) -> bool:
    metadata = frontmatter.get("metadata")
    return metadata is not None and any(value.type("yaml-1.1") == "date" for _, value in metadata.pairs)


def _is_long(text: str) -> bool:
    carriage_returns = text.count("\r") if "\r" in text else 0
    return len(text) - carriage_returns > _LONG_FILE_CHARACTERS or text.count("\n") > _LONG_FILE_LINES
