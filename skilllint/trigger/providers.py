"""Which API to call, at which URL and with which key. Only environment variables decide this."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from skilllint.base.errors import UsageError
from skilllint.trigger.protocols import CHAT, MESSAGES, RESPONSES, Protocol


class Provider(NamedTuple):
    url_variable: str
    default_url: str
    key_variables: tuple[str, ...]

    @property
    def is_configured(self) -> bool:
        return any(os.environ.get(name) for name in (self.url_variable, *self.key_variables))

    def url(self) -> str:
        url = os.environ.get(self.url_variable, "").strip() or self.default_url
        if not _is_http_url(url):
            raise UsageError(f"{self.url_variable} is not a valid URL. It must start with http:// or https://.")
        return url

    def keys(self) -> dict[str, str]:
        """The keys that are set, by variable."""
        keys = {name: key for name in self.key_variables if (key := os.environ.get(name, "").strip())}
        for name, key in keys.items():
            if not (key.isascii() and key.isprintable()):
                raise UsageError(f"{name} contains a character that is not valid in an API key. Set it again.")
        return keys

    def protocol(self) -> Protocol:
        """OpenAI's current models take tools only in the Responses API, which many compatible servers lack."""
        if self is ANTHROPIC:
            return MESSAGES
        hostname = urlsplit(self.url()).hostname or ""
        return RESPONSES if hostname.endswith((".openai.com", ".openai.azure.com")) else CHAT


OPENAI = Provider("OPENAI_BASE_URL", "https://api.openai.com/v1", ("OPENAI_API_KEY",))
ANTHROPIC = Provider("ANTHROPIC_BASE_URL", "https://api.anthropic.com", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
_PROVIDERS = {"openai": OPENAI, "anthropic": ANTHROPIC}


def choose_provider(name: str | None, model: str) -> Provider:
    """Without a name, picks the one that is configured. If both or neither are, the model's name decides."""
    if name:
        return _PROVIDERS[name]
    candidates = [ANTHROPIC, OPENAI] if model.startswith("claude") else [OPENAI, ANTHROPIC]
    return next((provider for provider in candidates if provider.is_configured), candidates[0])


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return url.isprintable() and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
