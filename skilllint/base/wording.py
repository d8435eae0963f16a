"""Helpers for wording messages and for printing untrusted text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from skilllint.base.errors import UsageError
from skilllint.base.limits import KIB, MIB
from skilllint.base.secrets import mask

_MAX_QUOTE_LENGTH = 70
_MIN_SIMILARITY = 0.8
_CI_COMMAND = r"(?m)^[^\S\n]*::|##(?:vso)?\["
_UNSAFE_CHARACTERS = r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff" + (
    r"\U000e0000-\U000e007f]"
)


def quote(text: str) -> str:
    """Quotes a user's text for a message: masked, on one line, and shortened."""
    line = mask(text[: 64 * _MAX_QUOTE_LENGTH])[: 4 * _MAX_QUOTE_LENGTH]
    line = line if line.isprintable() else re.sub(r"\s*[\r\n]\s*", " ", line)
    return f'"{line}"' if len(line) <= _MAX_QUOTE_LENGTH else f'"{line[: _MAX_QUOTE_LENGTH - 3]}..."'


def printable(text: str) -> str:
    """Makes text safe to print: masks secrets, and escapes control characters, invisible ones and CI commands."""
    text = mask(text)
    if not text.isprintable():
        text = re.sub(_UNSAFE_CHARACTERS, lambda match: _escape_character(ord(match[0])), text)
    return escape_ci_commands(text)


def escape_ci_commands(text: str) -> str:
    """CI runners execute a log line that starts with `::` or contains `##[`."""
    if "::" in text or "##" in text:
        text = re.sub(_CI_COMMAND, lambda match: match[0][:-1] + _escape_character(ord(match[0][-1])), text)
    return text


def _escape_character(code: int) -> str:
    # A name that is not UTF-8 reaches Python with each bad byte as a surrogate.
    return f"<0x{code - 0xDC00:02X}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"


def plural(number: int, noun: str) -> str:
    plural_noun = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "x")) else "s")
    return f"{number:,} {noun if number == 1 else plural_noun}"


def size(number: int) -> str:
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if number >= unit:
            return f"{number / unit:,.1f}".removesuffix(".0") + f" {name}"
    return plural(number, "byte")


def series(words: Sequence[str], last: str = "or") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def nearest(word: str, choices: Iterable[str], cutoff: float = _MIN_SIMILARITY) -> str | None:
    """The choice that `word` probably misspells, ignoring letter case and separators."""
    return _nearest(word[:_MAX_QUOTE_LENGTH], tuple(choices), cutoff)


@lru_cache(maxsize=256)
def _nearest(word: str, choices: tuple[str, ...], cutoff: float) -> str | None:
    from difflib import get_close_matches

    by_normalized = {_normalized(choice): choice for choice in choices}
    matches = get_close_matches(_normalized(word), by_normalized, 1, cutoff)
    return by_normalized[matches[0]] if matches else None


def _normalized(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())


def unknown(kind: str, word: str, choices: Iterable[str], otherwise: str = "See skilllint explain.") -> UsageError:
    guess = nearest(word, choices, cutoff=0.6)
    return UsageError(f"unknown {kind} {quote(word)}. " + (f'Did you mean "{guess}"?' if guess else otherwise))
