r"""Before 3.11.5, Python keeps the text that a failed last repetition of `(?:...)*+` consumed.

So `(?:ab?c)*+` matches all of "aca". An atomic group restores the position, so the source uses `(?>...)*+`.
"""

import ast
import re

from tests.support import ROOT, found, skill

TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(?P<open>\((?:\?>)?)|(?P<close>\)(?:(?:[*+?]|\{[\d,]*\})\+)?)")


def unsafe_groups(pattern):
    """The start of each group that has a possessive quantifier and is not atomic."""
    opened = []
    for token in TOKEN.finditer(pattern):
        if token["open"]:
            opened.append(token)
        elif token["close"] and opened:
            opening = opened.pop()
            is_empty = opening.end() == token.start()
            if token[0] != ")" and opening[0] != "(?>" and not is_empty:
                yield opening.start()


def string_literals(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_the_scan_finds_only_unsafe_groups():
    assert list(unsafe_groups(r"(?:a[)]\))*+(?>b)++(c){0,3}+(d)*")) == [0, 19]


def test_every_possessive_group_is_atomic():
    paths = [*(ROOT / "skilllint").rglob("*.py"), *(ROOT / "lsp").rglob("*.py")]
    unsafe = [(path.name, text) for path in paths for text in string_literals(path) if list(unsafe_groups(text))]
    assert unsafe == []


def test_links_to_headings_resolve():
    body = "See [a](#the-steps) and [b](#more).\n\n## The steps\n\n<h2>More</h2>\n"
    assert found(skill(body=body)) == []
