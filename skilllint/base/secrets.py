"""Finds credentials by their providers' exact shapes, and masks them in whatever we print."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Shape(NamedTuple):
    label: str
    prefixes: tuple[str, ...]
    rest: str


_TOKENS = (
    Shape("AWS access key", ("AKIA", "ASIA"), r"[A-Z2-7]{16}"),
    Shape("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"[A-Za-z0-9]{36}"),
    Shape("GitHub token", ("github_pat_",), r"[A-Za-z0-9]{22}_[A-Za-z0-9]{59}"),
    Shape("GitLab token", ("glpat-",), r"[\w-]{20,64}"),
    Shape("Anthropic API key", ("sk-ant-",), r"[a-z]{3,5}\d\d-[\w-]{80,120}"),
    Shape("OpenAI API key", ("sk-proj-", "sk-svcacct-", "sk-admin-"), r"[\w-]{48,200}"),
    Shape("OpenAI API key", ("sk-",), r"[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}"),
    Shape("Slack token", ("xoxb-", "xoxp-"), r"(?:\d{8,14}-){2,3}[A-Za-z0-9]{24,34}"),
    Shape("Stripe live key", ("sk_live_", "rk_live_"), r"[A-Za-z0-9]{24,99}"),
    Shape("Google API key", ("AIza",), r"[\w-]{35}"),
    Shape("npm token", ("npm_",), r"[A-Za-z0-9]{36}"),
    Shape("PyPI token", ("pypi-AgEIcHlwaS5vcmc",), r"[\w-]{50,1000}"),
    Shape("Hugging Face token", ("hf_",), r"[A-Za-z]{34}"),
)
# These hold characters that no token has, so each is sought by a marker of its own.
_MARKED = (
    Shape("Slack webhook", ("hooks.slack.com/services/",), r"T[A-Z0-9]{8,12}/B[A-Z0-9]{8,12}/[A-Za-z0-9]{24}"),
    Shape("private key", ("PRIVATE KEY-----",), r"(?>(?:\s|\\[rn]){1,80}[A-Za-z0-9+/=]{40,}+)++(?:\s++[\w+/=]++)?"),
)
_SHAPES = _TOKENS + _MARKED
_TOKEN_BYTES = bytes(97 if (chr(byte).isalnum() and byte < 128) or byte in b"_-" else 32 for byte in range(256))
_SHORTEST_TOKEN = b"a" * 20
# A token starts a word, or follows an escape (\n, %20) or a short option (-t).
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-7][0-9A-Fa-f])|(?<=(?<![\w-])-[A-Za-z]))"
# None of those ends in two letters. Putting the lookbehind last keeps the search fast.
_PREFIXES = re.compile(
    "|".join(f"{prefix}(?<![A-Za-z]{{2}}{prefix})" for shape in _TOKENS for prefix in shape.prefixes).encode()
)
_MARKERS = tuple(prefix.encode() for shape in _MARKED for prefix in shape.prefixes)
_PLACEHOLDER_WORDS = ("example", "xxxxx", "your", "sample", "dummy", "fake", "placeholder", "redacted", "00000")
_COUNTING = ("123456", "abcdefg")
_FEWEST_DISTINCT_CHARACTERS = 8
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
    shapes = "|".join(f"(?:{'|'.join(map(re.escape, shape.prefixes))})({shape.rest})" for shape in _SHAPES)
    return re.compile(rf"{_TOKEN_START}(?:{shapes})(?![A-Za-z0-9])", re.ASCII)


def may_hold_secret(data: bytes) -> bool:
    """A test many times quicker than the patterns: only long words are searched for a provider's prefix."""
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
            yield Secret(_SHAPES[group - 1].label, match.start(), match.start(group), match.end())


def is_private(path: str) -> bool:
    """Whether a file of this name usually holds credentials."""
    return _PRIVATE_FILE.fullmatch(path.rpartition("/")[2]) is not None or f"/{path}".endswith(_PRIVATE_PATHS)


def _is_placeholder(value: str) -> bool:
    # Only the start counts: a long random body spells a short word now and then.
    start = value.strip()[:64].lower()
    return len(set(start)) < _FEWEST_DISTINCT_CHARACTERS or any(w in start for w in _PLACEHOLDER_WORDS + _COUNTING)


def mask(text: str) -> str:
    """Hide every secret behind its prefix, keeping the length and the lines of `text`."""
    if len(text) < len(_SHORTEST_TOKEN) or not may_hold_secret(text.encode("utf-8", "replace")):
        return text
    pieces, done = [], 0
    for secret in find_secrets(text):
        pieces += [text[done : secret.private_start], re.sub(r"\S", "*", text[secret.private_start : secret.end])]
        done = secret.end
    return "".join([*pieces, text[done:]])
