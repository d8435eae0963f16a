"""One question as each API takes it, and what each API's reply means."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from skilllint.findings import Json
from skilllint.hosts.listing import Shown

_TOOL = "use_skill"
_PURPOSE = "Load a skill's full instructions, to carry out the user's request."
_PARAMETERS = {
    "type": "object",
    "properties": {"name": {"type": "string", "description": "The skill's name, exactly as it is listed."}},
    "required": ["name"],
}
_INSTRUCTIONS = (
    f"You are an agent with the skills below. If one of them fits the user's request, call {_TOOL} with its name. "
    'If none fits, call no tool, and reply with the word "none".\n\nSkills:\n'
)
_MOST_TOKENS = 4096  # a model that reasons first needs room for that


class Question(NamedTuple):
    listing: str
    request: str


class Answer(NamedTuple):
    chosen: tuple[str, ...] = ()
    failure: str = ""  # then nothing is known of its choice


def listing_text(shown: Shown) -> str:
    lines = (
        f"- {each.skill.name}: {each.description}" if each.is_described else f"- {each.skill.name}"
        for each in shown.lines
    )
    return "\n".join(" ".join(line.split()) for line in lines)


class Api(NamedTuple):
    name: str
    address_variable: str
    key_variables: tuple[str, ...]
    body: Callable[[str, Question], Json]
    read: Callable[[Any], Answer]

    def answer(self, reply: bytes) -> Answer:
        try:
            return self.read(json.loads(reply))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Answer(failure="the reply is not in the API's form")


def _choice(calls: Sequence[tuple[str, Any]]) -> Answer:
    names = tuple(arguments["name"] for _, arguments in calls)
    if any(tool != _TOOL for tool, _ in calls) or not all(isinstance(name, str) for name in names):
        return Answer(failure="the model called a tool that it was not given")
    return Answer(names)


def _openai_body(model: str, question: Question) -> Json:
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": _INSTRUCTIONS + question.listing},
            {"role": "user", "content": question.request},
        ],
        "tools": [
            {"type": "function", "function": {"name": _TOOL, "description": _PURPOSE, "parameters": _PARAMETERS}}
        ],
        "max_completion_tokens": _MOST_TOKENS,
    }


def _openai_answer(reply: Any) -> Answer:
    message, reason = reply["choices"][0]["message"], reply["choices"][0]["finish_reason"]
    if message.get("refusal") or reason == "content_filter":
        return Answer(failure="the model refused")
    if calls := [each["function"] for each in message.get("tool_calls") or ()]:
        return _choice([(each["name"], json.loads(each["arguments"])) for each in calls])
    return Answer() if reason == "stop" else Answer(failure=f"the reply ended early ({reason})")


def _anthropic_body(model: str, question: Question) -> Json:
    return {
        "model": model,
        "system": _INSTRUCTIONS + question.listing,
        "messages": [{"role": "user", "content": question.request}],
        "tools": [{"name": _TOOL, "description": _PURPOSE, "input_schema": _PARAMETERS}],
        "max_tokens": _MOST_TOKENS,
    }


def _anthropic_answer(reply: Any) -> Answer:
    reason, calls = reply["stop_reason"], [each for each in reply["content"] if each["type"] == "tool_use"]
    if reason == "refusal":
        return Answer(failure="the model refused")
    if calls:
        return _choice([(each["name"], each["input"]) for each in calls])
    return Answer() if reason == "end_turn" else Answer(failure=f"the reply ended early ({reason})")


OPENAI = Api("openai", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), _openai_body, _openai_answer)
ANTHROPIC = Api(
    "anthropic", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), _anthropic_body, _anthropic_answer
)
APIS = {api.name: api for api in (OPENAI, ANTHROPIC)}
