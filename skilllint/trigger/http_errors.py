"""Reads an API's error response, and decides whether a retry can help."""

import json
import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple

_MAX_MESSAGE_LENGTH = 4000  # enough for any API's message, but not for a whole error page
_SHORTEST_REAL_KEY = 8
_QUOTA_EXHAUSTED = re.compile(r"insufficient_quota|billing_hard_limit|billing_not_active|spend_limit")
_CONTENT_REJECTED = re.compile(r"content_filter|content_policy|invalid_prompt")


class HttpError(NamedTuple):
    status: int
    message: str
    body: str
    retry_after: float | None  # in seconds

    @classmethod
    def parse(cls, status: int, body: str, headers: Mapping[str, str], keys: Iterable[str]) -> "HttpError":
        message = " ".join(_without_keys(_message_in(body), keys).split())
        if len(message) > _MAX_MESSAGE_LENGTH:
            message = message[:_MAX_MESSAGE_LENGTH] + "..."
        return cls(status, message, body, _retry_after(headers))

    @property
    def summary(self) -> str:
        return f'HTTP {self.status}: "{self.message}"' if self.message else f"HTTP {self.status}"

    @property
    def is_temporary(self) -> bool:
        if self.status == 429:
            return not _QUOTA_EXHAUSTED.search(self.body)
        return self.status in (408, 409) or (self.status >= 500 and self.status != 501)

    @property
    def is_about_one_request(self) -> bool:
        """A content filter rejects one case's text, and the other cases can still run."""
        return self.status == 400 and _CONTENT_REJECTED.search(self.body) is not None


def _message_in(body: str) -> str:
    """Servers put it in `error.message`, `error`, `message` or `detail`. Anything else is shown as it came."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for key in ("error", "message", "detail"):
        if isinstance(value, dict) and value.get(key):
            value = value[key]
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False) if value else ""


def _without_keys(text: str, keys: Iterable[str]) -> str:
    """A server may repeat the key in its message. A placeholder such as "x" is removed only as a whole word."""
    for key in keys:
        pattern = re.escape(key) if len(key) >= _SHORTEST_REAL_KEY else rf"(?<!\w){re.escape(key)}(?!\w)"
        text = re.sub(pattern, "***", text)
    return text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
