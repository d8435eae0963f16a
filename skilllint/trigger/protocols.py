"""The request and the response of each API, in the SDKs' own types. A dry run needs neither SDK."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from skilllint.trigger.prompt import TOOL_DESCRIPTION, TOOL_NAME, TOOL_PARAMETERS, Question, Reply, ToolCall

if TYPE_CHECKING:
    from anthropic.types import Message
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
    from openai.types.chat import ChatCompletion
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
    from openai.types.responses import Response
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

_MAX_OUTPUT_TOKENS = 4096  # reasoning counts towards the limit


class Protocol(NamedTuple):
    endpoint: Callable[[Any], Any]  # picks the resource from an SDK client
    request: Callable[[str, Question], Mapping[str, object]]
    read: Callable[[Any], Reply]


def _responses_request(model: str, question: Question) -> "ResponseCreateParamsNonStreaming":
    return {
        "model": model,
        "instructions": question.system_prompt,
        "input": question.user_prompt,
        "tools": [
            {
                "type": "function",
                "name": TOOL_NAME,
                "description": TOOL_DESCRIPTION,
                "parameters": TOOL_PARAMETERS,
                "strict": False,
            }
        ],
        "max_output_tokens": _MAX_OUTPUT_TOKENS,
        "store": False,
    }


def _read_response(response: "Response") -> Reply:
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    stopped_early: str | None = None
    if response.status != "completed":
        details = response.incomplete_details
        stopped_early = (details.reason if details else response.status) or "no status"
    return Reply(
        tool_calls=[ToolCall(item.name, item.arguments) for item in response.output if item.type == "function_call"],
        text=response.output_text,
        is_refusal=stopped_early == "content_filter" or any(part.type == "refusal" for part in parts),
        stopped_early=stopped_early,
        input_tokens=response.usage.input_tokens if response.usage else None,
    )


def _chat_request(model: str, question: Question) -> "CompletionCreateParamsNonStreaming":
    """Uses `max_tokens`, because Mistral rejects `max_completion_tokens`."""
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": question.system_prompt},
            {"role": "user", "content": question.user_prompt},
        ],
        "tools": [
            {
                "type": "function",
                "function": {"name": TOOL_NAME, "description": TOOL_DESCRIPTION, "parameters": TOOL_PARAMETERS},
            }
        ],
        "max_tokens": _MAX_OUTPUT_TOKENS,
    }


def _reasoning_chat_request(model: str, question: Question) -> "CompletionCreateParamsNonStreaming":
    request = _chat_request(model, question)
    request["max_completion_tokens"] = request.pop("max_tokens")
    return request


def _read_chat_completion(completion: "ChatCompletion") -> Reply:
    choice = completion.choices[0]
    message = choice.message
    calls = [call for call in message.tool_calls or () if call.type != "custom"]
    return Reply(
        tool_calls=[ToolCall(call.function.name, call.function.arguments) for call in calls],
        text=_chat_text(message.content),
        is_refusal=bool(message.refusal) or choice.finish_reason == "content_filter",
        stopped_early=None if choice.finish_reason == "stop" else choice.finish_reason or "no reason",
        input_tokens=completion.usage.prompt_tokens if completion.usage else None,
    )


def _chat_text(content: str | list[dict[str, str]] | None) -> str:
    """Mistral's reasoning models send a list of parts where OpenAI sends a string."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content or ""


def _messages_request(model: str, question: Question) -> "MessageCreateParamsNonStreaming":
    return {
        "model": model,
        "system": question.system_prompt,
        "messages": [{"role": "user", "content": question.user_prompt}],
        "tools": [{"name": TOOL_NAME, "description": TOOL_DESCRIPTION, "input_schema": TOOL_PARAMETERS}],
        "max_tokens": _MAX_OUTPUT_TOKENS,
    }


def _read_message(message: "Message") -> Reply:
    input_tokens = None
    if usage := message.usage:
        counts = (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
        input_tokens = sum(count or 0 for count in counts)
    return Reply(
        tool_calls=[ToolCall(block.name, block.input) for block in message.content if block.type == "tool_use"],
        text="".join(block.text for block in message.content if block.type == "text"),
        is_refusal=message.stop_reason == "refusal",
        stopped_early=None if message.stop_reason == "end_turn" else message.stop_reason or "no reason",
        input_tokens=input_tokens,
    )


RESPONSES = Protocol(attrgetter("responses"), _responses_request, _read_response)
CHAT = Protocol(attrgetter("chat.completions"), _chat_request, _read_chat_completion)
REASONING_CHAT = CHAT._replace(request=_reasoning_chat_request)
MESSAGES = Protocol(attrgetter("messages"), _messages_request, _read_message)


def suggested_protocol(rejected: Protocol, error_message: str) -> Protocol | None:
    """A gateway in front of an OpenAI model rejects a chat request with a message that says what to use instead."""
    if rejected in (CHAT, REASONING_CHAT) and "/responses" in error_message:
        return RESPONSES
    if rejected == CHAT and "max_completion_tokens" in error_message:
        return REASONING_CHAT
    return None
