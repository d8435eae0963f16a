"""Calls a model through its maker's library, which waits and tries again as that API asks."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from skilllint.base.errors import UsageError
from skilllint.base.wording import quote
from skilllint.findings import Json
from skilllint.trigger.wire import ANTHROPIC, APIS, OPENAI, Answer, Api, Question

_RETRIES = 3
_NO_KEY = "none"  # a local server wants none, but the libraries do
_HOW_TO_SET_UP = (
    "no model is set up. Set OPENAI_API_KEY or ANTHROPIC_API_KEY or, for a local server such as llama.cpp's, "
    "OPENAI_BASE_URL=http://127.0.0.1:8080/v1"
)


def configured(wanted: str | None, model: str) -> Api | None:
    """Where both are set up, the model's name decides."""
    apis = [APIS[wanted]] if wanted else [ANTHROPIC, OPENAI] if model.startswith("claude") else [OPENAI, ANTHROPIC]
    return next((api for api in apis if any(map(os.environ.get, (api.address_variable, *api.key_variables)))), None)


class Client:
    def __init__(self, api: Api | None, model: str | None, timeout: float) -> None:
        if api is None:
            raise UsageError(_HOW_TO_SET_UP)
        if not model:
            raise UsageError("name the model with --model.")
        self.api, self.model = api, model
        self._keys = [key for name in api.key_variables if (key := os.environ.get(name, "").strip())]
        if not all(key.isascii() and key.isprintable() for key in self._keys):
            raise UsageError(f"{api.key_variables[0]} holds a character that no key has. Set it again.")
        try:
            self._library, self._create, url = _connect(api, timeout)
            parts = urlsplit(url)
        except ImportError:
            raise UsageError("trigger needs its extra. Install skilllint-tools[trigger].") from None
        except Exception:  # each library has its own error for this
            raise UsageError(f"{api.address_variable} is no address.") from None
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")

    def body(self, question: Question) -> Json:
        return self.api.body(self.model, question)

    def ask(self, question: Question) -> Answer:
        """A failure that every other call would meet too raises UsageError."""
        try:
            return self.api.answer(self._create(**self.body(question)).http_response.read())
        except self._library.APITimeoutError:
            return Answer(failure="no reply came in time")
        except self._library.APIConnectionError:
            raise UsageError(f"cannot reach {self.address}. Check {self.api.address_variable}.") from None
        except self._library.APIStatusError as error:
            status, said = error.status_code, self._said(error.body)
        if status in (401, 403):
            raise UsageError(f"{self.address} refuses the key (HTTP {status}). Check {self.api.key_variables[0]}.")
        if status == 404 or status < 400:
            raise UsageError(
                f"{self.address} answers HTTP {status}{said}. Check --model and {self.api.address_variable}."
            )
        return Answer(failure=f"HTTP {status}{said}")

    def _said(self, body: Any) -> str:
        """A server may repeat the key in its complaint."""
        error = body.get("error", body) if isinstance(body, dict) else None
        text = str(error.get("message", "")) if isinstance(error, dict) else ""
        for key in self._keys:
            text = text.replace(key, "***")
        return f": {quote(text)}" if text else ""


def _connect(api: Api, timeout: float) -> tuple[Any, Callable[..., Any], str]:
    """No redirect is followed, so the request goes to the user's address and to no other."""
    key, *others = (os.environ.get(name, "").strip() or None for name in api.key_variables)
    options: Json = {"api_key": key or (None if any(others) else _NO_KEY), "timeout": timeout, "max_retries": _RETRIES}
    if api is OPENAI:
        import openai

        chat = openai.OpenAI(**options, http_client=openai.DefaultHttpxClient(follow_redirects=False))
        return openai, chat.chat.completions.with_raw_response.create, str(chat.base_url)
    import anthropic

    http = anthropic.DefaultHttpxClient(follow_redirects=False)
    claude = anthropic.Anthropic(**options, auth_token=others[0], http_client=http)
    return anthropic, claude.messages.with_raw_response.create, str(claude.base_url)
