"""Calls a model through its vendor's SDK, and retries temporary failures."""

import importlib
import threading
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from skilllint.base.errors import UsageError
from skilllint.trigger import network
from skilllint.trigger.http_errors import HttpError
from skilllint.trigger.prompt import Answer, Question, interpret
from skilllint.trigger.protocols import Protocol, suggested_protocol
from skilllint.trigger.providers import OPENAI, Provider

_BACKOFF_SECONDS = (0.5, 2.0, 8.0)  # one per retry
_MAX_RETRY_AFTER_SECONDS = 60
_PLACEHOLDER_KEY = "none"  # a local server needs no key, but the SDKs require one
# The SDKs do not validate a response, so a malformed one fails only when its fields are read.
_MALFORMED_REPLY = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class _TemporaryError(Exception):
    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Client:
    """Several threads may call `ask` at once."""

    def __init__(self, provider: Provider, model: str | None, timeout: float) -> None:
        if not provider.is_configured:
            raise UsageError(
                "no model is configured. Set OPENAI_API_KEY or ANTHROPIC_API_KEY or, for a local server such as "
                "llama.cpp's, OPENAI_BASE_URL=http://127.0.0.1:8080/v1"
            )
        if not model or not model.isprintable():
            raise UsageError("name the model with --model.")
        self.model = model
        self.url = network.without_credentials(provider.url())
        self.proxy = network.proxy_for(provider.url())
        self._provider = provider
        self._protocol = provider.protocol()
        self._sdk = _import_sdk(provider)
        self._sdk_client = _create_sdk_client(self._sdk, provider, timeout)
        self._fatal_message = ""
        self._stopped = threading.Event()

    def request_body(self, question: Question) -> Mapping[str, object]:
        """The request as it is first sent, before any server asks for another protocol."""
        return self._provider.protocol().request(self.model, question)

    def ask(self, question: Question) -> Answer:
        """Raises UsageError for a failure that no retry can fix. After that, no thread sends another request."""
        try:
            return self._ask_with_retries(question)
        except UsageError as error:
            self._fatal_message = str(error)
            self._stopped.set()
            raise

    def _ask_with_retries(self, question: Question) -> Answer:
        backoffs = iter(_BACKOFF_SECONDS)
        while not self._stopped.is_set():
            try:
                return self._send(question, self._protocol)
            except _TemporaryError as error:
                backoff = next(backoffs, None)
                if backoff is None:
                    return Answer(failure=str(error))
                self._stopped.wait(backoff if error.retry_after is None else error.retry_after)
        raise UsageError(self._fatal_message)

    def _send(self, question: Question, protocol: Protocol) -> Answer:
        endpoint = protocol.endpoint(self._sdk_client).with_raw_response
        try:
            response = endpoint.create(**protocol.request(self.model, question))
        except self._sdk.APITimeoutError as error:
            if network.is_connect_timeout(error):
                raise UsageError(self._connection_failure(error)) from None
            raise _TemporaryError("the request timed out") from None
        except self._sdk.APIConnectionError as error:
            if network.is_dropped_connection(error):
                raise _TemporaryError("the server closed the connection") from None
            raise UsageError(self._connection_failure(error)) from None
        except self._sdk.APIStatusError as error:
            keys = self._provider.keys().values()
            rejection = HttpError.parse(error.status_code, error.response.text, error.response.headers, keys)
            return self._handle_rejection(rejection, question, protocol)
        try:
            reply = protocol.read(response.parse())
            self._require_whole_prompt(question, reply.input_tokens)
            return interpret(reply)
        except _MALFORMED_REPLY:
            return Answer(failure="the reply is not in the API's format")

    def _connection_failure(self, error: Exception) -> str:
        return network.connection_failure(error, self._provider.url(), self._provider.url_variable)

    def _handle_rejection(self, error: HttpError, question: Question, protocol: Protocol) -> Answer:
        if error.is_about_one_request:
            return Answer(failure=error.summary)
        if error.status == 400 and (suggested := suggested_protocol(protocol, error.message)):
            self._protocol = suggested
            return self._send(question, suggested)
        if error.is_temporary and (error.retry_after or 0) <= _MAX_RETRY_AFTER_SECONDS:
            raise _TemporaryError(error.summary, error.retry_after)
        server = f"{self.url} (through the proxy {self.proxy})" if self.proxy else self.url
        raise UsageError(f"{server} answered {error.summary}. {self._advice(error)}".rstrip())

    def _advice(self, error: HttpError) -> str:
        if error.is_temporary:
            return f"It asks to wait {error.retry_after:,.0f} seconds. Run the command again after that."
        if error.status in (401, 403):
            variables = self._provider.keys() or self._provider.key_variables
            return f"Check {' or '.join(variables)}."
        if error.status == 407:
            return "Check the user and the password in the proxy's URL."
        if error.status == 404:
            return f"Check --model and {self._provider.url_variable}."
        if error.status < 400:
            return f"Redirects are not followed. Set {self._provider.url_variable} to the final URL."
        return ""

    def _require_whole_prompt(self, question: Question, input_tokens: int | None) -> None:
        if input_tokens and input_tokens < question.minimum_tokens:
            raise UsageError(
                f"{self.url} truncated the prompt: it read {input_tokens:,} tokens of at least "
                f"{question.minimum_tokens:,}, so the model did not see every skill. "
                "Increase the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )


def _import_sdk(provider: Provider) -> ModuleType:
    try:
        return importlib.import_module("openai" if provider is OPENAI else "anthropic")
    except ImportError:
        raise UsageError("trigger needs its extra. Install skilllint-tools[trigger].") from None


def _create_sdk_client(sdk: ModuleType, provider: Provider, timeout: float) -> Any:
    try:
        # A redirect could send the key and the listing to a server that the user did not name.
        http_client = sdk.DefaultHttpxClient(follow_redirects=False)
    except Exception as error:  # includes the HTTP library's own error types
        raise UsageError(network.setup_failure(error)) from None
    keys = provider.keys()
    options = {
        "api_key": keys.get(provider.key_variables[0]) if keys else _PLACEHOLDER_KEY,
        "base_url": provider.url(),
        "timeout": timeout,
        "max_retries": 0,  # the SDKs would also retry an exhausted quota
        "http_client": http_client,
    }
    try:
        if provider is OPENAI:
            return sdk.OpenAI(**options)
        return sdk.Anthropic(**options, auth_token=keys.get("ANTHROPIC_AUTH_TOKEN"))
    except Exception as error:  # the HTTP library parses URLs more strictly than urllib
        raise UsageError(f"cannot use {provider.url_variable}: {error}") from None
