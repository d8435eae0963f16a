"""Decides whether a model will read a supporting file, and whether the author maintains it."""

import re

from skilllint.base import paths
from skilllint.project.skill import SkillFile

_TEMPLATE_OR_SAMPLE = (
    r"(?i)template|(?:^|[/_-])(?:assets|upstream|examples?|samples?[\w-]*|expected[\w-]*|fixtures?|tests?|evals?)[/_-]"
)
_GENERATED_NAME = r"(?i)llms[\w-]*\.\w+|change(?:s|log)\.md|history\.md"
_GENERATED_NOTICE = (
    r"(?i)auto-?generated|generated (?:by|from|on|at)|do not edit|scraped|llms(?:-full)?\.txt"
    r"|^(?:source|url|source_url): *\W?https?:"
)
_NOTICE_REACH = 600
_SITE_MARKUP = ("{% hint", "{% content-ref", "{{<", "{{%")
# Nobody writes this many dead links by hand. The file was copied from a site or another repository.
_MOST_DEAD_LINKS = 6


def is_own_text(document: SkillFile) -> bool:
    """Whether a model is led to this file, and the author would edit it. Findings in other files are only hints.

    Templates link to the project that they will be copied into, and copied documents to the place that they came from.
    """
    if document.is_main:
        return True
    if document.is_own_text is None:
        document.is_own_text = not _is_foreign(document) and _is_reachable(document)
    return document.is_own_text


def _is_reachable(document: SkillFile) -> bool:
    return document.is_named_by_skill or document.path in document.skill.reachable_files


def _is_foreign(document: SkillFile) -> bool:
    if re.search(_TEMPLATE_OR_SAMPLE, document.path) or re.fullmatch(_GENERATED_NAME, paths.name(document.path)):
        return True
    if not document.is_markdown:
        return False
    text = document.text
    if re.search(_GENERATED_NOTICE, text[:_NOTICE_REACH], re.MULTILINE) or any(each in text for each in _SITE_MARKUP):
        return True
    return len(document.doubtful_links) > _MOST_DEAD_LINKS
