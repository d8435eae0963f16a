"""Turns the examples in the rules' docstrings into files."""

import posixpath
import re
from textwrap import dedent

from skilllint.fs.filesystem import FileStat
from tests.support import TOKEN, skill

_BESIDE_A_BODY = {"references/policy.md": b"# Policy\n", "scripts/check.sh": b"true\n"}
_WIDE = "<saved as UTF-16>"
_LINE = r"(?P<path>(?:<\d+ letters>|\S)+?)(?:: (?P<text>.*)| -> (?P<target>.*)| \((?P<note>.*)\))?"


def _expanded(text):
    text = re.sub(r"<U\+(\w+)>", lambda match: chr(int(match[1], 16)), text)
    text = re.sub(r"<0x(\w+)>", lambda match: chr(0xDC00 + int(match[1], 16)), text)
    text = re.sub(r"<(\d+) letters>", lambda match: "a" * int(match[1]), text)
    text = re.sub(r"<(\d+) lines>", lambda match: "\n".join(["Go."] * int(match[1])), text)
    return text.replace("<a GitHub token>", TOKEN).encode("utf-8", "surrogateescape")


def files_of(example):
    """Contents and special entries, by absolute path."""
    if example.part == "folder":
        return _folder(example.text, "/skills")
    if example.part == "repository":
        return _folder(f"skills/refunds/SKILL.md\n{example.text}", "")
    if example.part == "plugin":
        return _plugin(example.text), {}
    text = f"{example.text}\n"
    if example.part == "frontmatter":
        required = [line for line in skill().splitlines()[1:3] if f"\n{line.split()[0]}" not in f"\n{text}"]
        text = "\n".join(["---", *required, f"{text}---\n\nDraft the reply.\n"])
    elif example.part == "body":
        text = skill(body=text.removeprefix(_WIDE))
    elif text.rstrip().endswith(("---", "---<U+000D>")):
        text += "Draft the reply.\n"
    beside = _BESIDE_A_BODY if example.part == "body" else {}
    main = text.encode("utf-16") if example.text.startswith(_WIDE) else _expanded(text)
    return {f"/skills/refunds/{path}": data for path, data in {"SKILL.md": main, **beside}.items()}, {}


def _plugin(text):
    """Each path is followed by the file's content, indented. The plugin also has a manifest and a skill."""
    files = {".claude-plugin/plugin.json": '{"name": "support"}', "skills/refunds/SKILL.md": skill()}
    for path, content in re.findall(r"(?m)^(\S+):\n((?: .*\n)+)", f"{text}\n"):
        files[path] = dedent(content)
    return {f"/{path}": content.encode() for path, content in files.items()}


def _folder(text, root):
    contents, entries = {}, {}
    text = re.sub(r"\n +", " ", text)  # an indented line continues the file above it
    for line in (re.fullmatch(_LINE, line) for line in text.splitlines()):
        numbers = re.search(r"\{1\.\.(\d+)\}", line["path"])
        names = [line["path"].replace(numbers[0], str(n + 1)) for n in range(int(numbers[1]))] if numbers else []
        for name in names or [line["path"]]:
            path = posixpath.normpath(f"{root}/{_expanded(name).decode()}")
            data, note = line["text"] or "Some text.\n", line["note"] or ""
            if "/skill.md" in path.lower() or note == "a skill":
                folder = path.split("/")[-2] or "top"
                data = skill(folder, f"Drafts the replies about {note or path}.", body=data)
            contents[path] = b"\0\1" if note == "binary" else _expanded(data)
            if note.endswith("KiB"):
                contents[path] = b"1234 67\n" * (128 * int(note.split()[0]))
            special = {
                "executable": FileStat("file", len(contents[path]), executable=True),
                "pipe": FileStat("special"),
                "unreadable": FileStat("unreadable", detail="Permission denied"),
            }
            if entry := FileStat("link", detail=line["target"]) if line["target"] else special.get(note):
                entries[path] = entry
    return contents, entries
