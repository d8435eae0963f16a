"""Finds credentials by each provider's exact format, and masks them in output."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple


class SecretFormat(NamedTuple):
    label: str
    prefixes: tuple[str, ...]
    rest: str


_TOKENS = (
    SecretFormat("AWS access key", ("AKIA", "ASIA"), r"[A-Z2-7]{16}"),
    SecretFormat("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"[A-Za-z0-9]{36}"),
    SecretFormat("GitHub token", ("github_pat_",), r"[A-Za-z0-9]{22}_[A-Za-z0-9]{59}"),
    SecretFormat("GitLab token", ("glpat-",), r"[\w-]{20,64}"),
    SecretFormat("Anthropic API key", ("sk-ant-",), r"[a-z]{3,5}\d\d-[\w-]{80,120}"),
    SecretFormat("OpenAI API key", ("sk-proj-", "sk-svcacct-", "sk-admin-"), r"[\w-]{48,200}"),
    SecretFormat("OpenAI API key", ("sk-",), r"[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}"),
    SecretFormat("Slack token", ("xoxb-", "xoxp-"), r"(?:\d{8,14}-){2,3}[A-Za-z0-9]{24,34}"),
    SecretFormat("Stripe live key", ("sk_live_", "rk_live_"), r"[A-Za-z0-9]{24,99}"),
    SecretFormat("Google API key", ("AIza",), r"[\w-]{35}"),
    SecretFormat("npm token", ("npm_",), r"[A-Za-z0-9]{36}"),
    SecretFormat("PyPI token", ("pypi-AgEIcHlwaS5vcmc",), r"[\w-]{50,1000}"),
    SecretFormat("Hugging Face token", ("hf_",), r"[A-Za-z]{34}"),
)
# These contain spaces or slashes, so the fast check searches for their prefixes separately.
_OTHER_SECRETS = (
    SecretFormat("Slack webhook", ("hooks.slack.com/services/",), r"T[A-Z0-9]{8,12}/B[A-Z0-9]{8,12}/[A-Za-z0-9]{24}"),
    SecretFormat(
        "private key", ("PRIVATE KEY-----",), r"(?>(?:\s|\\[rn]){1,80}[A-Za-z0-9+/=]{40,}+)++(?:\s++[\w+/=]++)?"
    ),
)
_FORMATS = _TOKENS + _OTHER_SECRETS
# Maps each byte that can be part of a token to "a", and every other byte to a space.
_TOKEN_BYTES = re.sub(rb"[^a]", b" ", re.sub(rb"[\w-]", b"a", bytes(range(256))))
_SHORTEST_TOKEN = b"a" * 20
# A token starts a word, or follows an escape (\n, %20) or a short option (-t).
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-7][0-9A-Fa-f])|(?<=(?<![\w-])-[A-Za-z]))"
# None of those ends in two letters. Putting the lookbehind last keeps the search fast.
_PREFIXES = re.compile(
    "|".join(f"{prefix}(?<![A-Za-z]{{2}}{prefix})" for kind in _TOKENS for prefix in kind.prefixes).encode()
)
_MARKERS = tuple(prefix.encode() for kind in _OTHER_SECRETS for prefix in kind.prefixes)
_PLACEHOLDER_WORDS = ("example", "xxxxx", "your", "sample", "dummy", "fake", "placeholder", "redacted", "00000")
_PLACEHOLDER_SEQUENCES = ("123456", "abcdefg")
_FEWEST_DISTINCT_CHARACTERS = 8
_SHORTEST_COUNTED_RUN = 7  # by chance, in fewer than one random key in a million
_PRIVATE_FILE = re.compile(
    r"(?:\.env(?:\.(?!.*(?:example|sample|template|dist|defaults|schema)).+)?|\.netrc|\.pypirc|\.git-credentials|\.pgpass"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|.+\.(?:p12|pfx|keystore)|\.(?:bash|zsh)_history|\.htpasswd|\.credentials\.json)"
)
_PRIVATE_PATHS = ("/.aws/credentials", "/.docker/config.json", "/.kube/config")


class Secret(NamedTuple):
    label: str
    start: int
    private_start: int
    end: int


@cache
def _pattern() -> re.Pattern[str]:
    alternatives = "|".join(f"(?:{'|'.join(map(re.escape, kind.prefixes))})({kind.rest})" for kind in _FORMATS)
    return re.compile(rf"{_TOKEN_START}(?:{alternatives})(?![A-Za-z0-9])", re.ASCII)


def may_hold_secret(data: bytes) -> bool:
    """A fast check before the full patterns: only long words are searched for a provider's prefix."""
    classes = data.translate(_TOKEN_BYTES) + b" "
    words = []
    end = 0
    while (start := classes.find(_SHORTEST_TOKEN, end)) >= 0:
        end = classes.find(b" ", start)
        words.append(data[start:end])
    if not words:
        return False
    joined = b" ".join(words)
    return bool(_PREFIXES.search(joined)) or any(marker in data for marker in _MARKERS)


def find_secrets(text: str) -> Iterator[Secret]:
    for match in _pattern().finditer(text):
        group = match.lastindex or 0
        if not _is_placeholder(match[group]):
            yield Secret(_FORMATS[group - 1].label, match.start(), match.start(group), match.end())


def is_private(path: str) -> bool:
    """Whether a file of this name usually contains credentials."""
    return _PRIVATE_FILE.fullmatch(path.rpartition("/")[2]) is not None or f"/{path}".endswith(_PRIVATE_PATHS)


def _is_placeholder(value: str) -> bool:
    # Only the start is checked, because a long random key sometimes contains a short word by chance.
    start = value.strip()[:64].lower()
    if len(set(start)) < _FEWEST_DISTINCT_CHARACTERS:
        return True
    return any(word in start for word in _PLACEHOLDER_WORDS + _PLACEHOLDER_SEQUENCES) or _counts_upwards(start)


def _counts_upwards(text: str) -> bool:
    """Whether someone typed the alphabet or the digits, plainly ("mnopqrs") or interleaved ("a1b2c3d4")."""
    for characters in (text, text[::2], text[1::2]):
        run = 1
        for previous, current in pairwise(characters):
            run = run + 1 if ord(current) == ord(previous) + 1 else 1
            if run == _SHORTEST_COUNTED_RUN:
                return True
    return False


def mask(text: str) -> str:
    """Replaces each secret, except its prefix, with asterisks. Offsets and lines stay the same."""
    if len(text) < len(_SHORTEST_TOKEN) or not may_hold_secret(text.encode("utf-8", "replace")):
        return text
    pieces, done = [], 0
    for secret in find_secrets(text):
        pieces += [text[done : secret.private_start], re.sub(r"\S", "*", text[secret.private_start : secret.end])]
        done = secret.end
    return "".join([*pieces, text[done:]])
