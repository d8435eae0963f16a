"""What the model is asked, and how its reply is interpreted, for every API."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from skilllint.base.secrets import mask
from skilllint.findings import Json
from skilllint.hosts.listing import FittedListing

TOOL_NAME = "use_skill"
TOOL_DESCRIPTION = "Load a skill's full instructions, to carry out the user's request."
TOOL_PARAMETERS: Json = {
    "type": "object",
    "properties": {"name": {"type": "string", "description": "The skill's name, exactly as it is listed."}},
    "required": ["name"],
}
_INSTRUCTIONS = (
    f"You are an agent with the skills below. If one of them fits the user's request, call {TOOL_NAME} with its name. "
    'If none fits, call no tool, and reply with the word "none".\n\nSkills:\n'
)
# Servers return a call as plain text when their chat template does not parse the model's syntax.
_TOOL_CALL_IN_TEXT = re.compile(rf'{TOOL_NAME}|tool[_\u2581 ]?calls?[>\]|_\u2581]|<function|\{{\s*"name"\s*:', re.I)


def _sendable(text: str) -> str:
    """Masks secrets. Also replaces the surrogates that come from an argument or a file name that is not UTF-8."""
    return mask(text).encode("utf-8", "replace").decode()


class Question(NamedTuple):
    listing: str
    request: str

    @property
    def system_prompt(self) -> str:
        return _sendable(_INSTRUCTIONS + self.listing)

    @property
    def user_prompt(self) -> str:
        return _sendable(self.request)

    @property
    def minimum_tokens(self) -> int:
        """Tokenizers need at least one token per word, so a lower count means that the prompt was truncated."""
        return len(self.system_prompt.split()) + len(self.user_prompt.split())


class Answer(NamedTuple):
    chosen: tuple[str, ...] = ()
    failure: str = ""  # if set, the model's choice is unknown


class ToolCall(NamedTuple):
    name: str
    arguments: object  # an object, or its JSON text


class Reply(NamedTuple):
    """A response, independent of the API that it came from."""

    tool_calls: Sequence[ToolCall]
    text: str
    is_refusal: bool
    stopped_early: str | None  # the API's reason
    input_tokens: int | None


def listing_text(listing: FittedListing) -> str:
    lines = []
    for entry in listing.lines:
        line = f"- {entry.skill.name}: {entry.description}" if entry.is_described else f"- {entry.skill.name}"
        lines.append(" ".join(line.split()))
    return "\n".join(lines)


def interpret(reply: Reply) -> Answer:
    """Only a complete reply in words counts as choosing no skill."""
    if reply.is_refusal:
        return Answer(failure="the model refused")
    if reply.tool_calls:
        return _chosen_skills(reply.tool_calls)
    if reply.stopped_early:
        return Answer(failure=f"the reply ended early ({reply.stopped_early})")
    reasoning, _, text = reply.text.rpartition("</think>")
    if not text.strip():
        return Answer(failure="the reply has only reasoning" if reasoning else "the reply is empty")
    if _TOOL_CALL_IN_TEXT.search(text):
        return Answer(failure="the tool call came as plain text; enable tool calling on the server")
    return Answer()


def _chosen_skills(calls: Sequence[ToolCall]) -> Answer:
    names = []
    for call in calls:
        if call.name != TOOL_NAME:
            return Answer(failure="the model called a tool that it was not given")
        name = _skill_name(call.arguments)
        if not name:
            return Answer(failure="the tool call does not name a skill")
        names.append(name)
    return Answer(tuple(names))


def _skill_name(arguments: object) -> str | None:
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return None
    name = arguments.get("name") if isinstance(arguments, dict) else None
    return name if isinstance(name, str) else None
