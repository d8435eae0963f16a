"""Makes edge cases by combining faults at random, so that forecasts are tried on cases nobody tuned them to."""

import base64
import random

DESCRIPTIONS = [
    "Use when: asked nicely, see https://example.com/a.",
    "Steps: one: two",
    "Handles these:",
    "Says hello #loudly: twice",
    "Says: hello #loudly",
    "Says hello. # a remark",
    "Counts the # of rows",
    "\n  Says hello\n  twice.",
    "\n  Says hello: twice\n  over.",
    "Says hello\n  and: more",
    "Says: hello\n  and: more",
    "Says #hello\n  and more",
    "Says hello\nand more",
    "Says: hello\nand more",
    "'It''s fine: really'",
    "'It's broken'",
    "'Never closed",
    '"Says "hi" twice"',
    '"Hi": a greeting',
    '"Path C:\\Users\\me"',
    '"Tab\\there \\u00e9"',
    '"Two\n  lines"',
    "'Two\nlines'",
    "@mentions people",
    "@mentions: people",
    "`code` first",
    "{curly} start",
    "[beta] says: hi",
    "[topic: a]",
    "{a: b}",
    "%done so far",
    "*star first",
    "- dash first",
    "? question first",
    "&more than this",
    "!bang first",
    "> quoted text",
    ">-\n  Folded: text #kept\n  here.",
    "|\n  Literal\n  ---\n  text",
    "|\n  Literal\nnot indented",
    "|+\n  Kept\n",
    "Before --- after",
    "'Before --- after'",
    "Has a\ttab inside",
    "Trailing tab\t",
    "Bell \x07 inside",
    "Delete \x7f inside",
    "Line\u2028separator",
    "No\u00a0break: space",
    "no",
    "Off",
    "null",
    "~",
    "1.5",
    "0x1F",
    "1:30",
    "1_000",
    "1e3",
    "2031-04-09",
    "2031-04-09 10:00:00",
    "''",
    "'  '",
    "",
    "\n  - a\n  - b",
    "\n  a: b",
    "x" * 1024,
    "é" * 1025,
    "🙂" * 513,
    f"'{'x' * 1024} '",
    f"Long: {'x' * 1030}",
    f"|\n  {'x' * 1024}",
]
FIELDS = [
    "version: 1.0",
    "tags: [a, b]",
    "tags:\n- a\n- b",
    "tags: [\n  a,\n  b\n]",
    "tags: [a,\nb]",
    "tags:\n  - @me",
    "tags:\n  - a: b: c",
    "author: @someone",
    "author: Team: docs",
    "x-note: a: b",
    "created: 2031-04-09",
    "homepage: https://example.com/#top",
    "license: MIT # short",
    "license:",
    "license: [MIT]",
    "license: yes",
    "license:MIT",
    "license: MIT\nlicense: MIT",
    "license: !!str 2.0",
    " license: MIT",
    "compatibility: Needs: git",
    "compatibility: 3.11",
    "compatibility:",
    "compatibility: ' '",
    "compatibility:\n  os: linux",
    f"compatibility: {'é' * 500}",
    f"compatibility: {'x' * 501}",
    "allowed-tools: Read, Bash(git add:*)",
    "allowed-tools: Bash(a: b)",
    "allowed-tools: *",
    "allowed-tools: []",
    "allowed-tools: [Read, 1]",
    "allowed-tools:\n  - Read\n  - yes",
    "allowed-tools: true",
    "allowed-tools:\n  read: yes",
    "argument-hint: <file> [flag]",
    "argument-hint: [a] <b>",
    "argument-hint: [a|b]",
    "argument-hint: 3",
    "argument-hint:",
    "argument-hint: '[file]'",
    "user-invocable: False",
    "user-invocable: no",
    "user-invocable:",
    "user-invocable: 0",
    "disable-model-invocation: 'true'",
    "when_to_use: When: asked",
    "context: fork",
    "metadata:\n  a: on",
    "metadata:\n  on: a",
    "metadata:\n  a: 1\n  a: 2",
    "metadata:\n  a: .inf",
    "metadata:\n  a:\n  b: ~",
    "metadata:\n  a: [1, 2031-04-09]",
    "metadata:\n  a: b: c",
    "metadata:\n  a: `b`",
    "metadata:\n  a: b\n   c: d",
    "metadata:\n    a: b\n  c: d",
    "metadata:\n\ta: b\n\tc: d",
    "metadata:\n  a: &x b\n  c: *x",
    "metadata:\n  a: &x b",
    "metadata:\n  a: x --- y",
    "metadata:\n  internal: 'true'",
    "metadata:\n  internal: true",
    "metadata:\n  short-description: [a]",
    "metadata:\n  short-description: 1",
    "metadata:\n  name: other",
    "metadata: {}",
    "metadata: []",
    "metadata: 1",
    "metadata:\n  - a",
    'metadata: {"a": {"b": [1]}}',
    "# just a comment",
    "# --- section ---",
    "",
    "stray words",
    "1: one",
]
NAMES = ["{0}", "'{0}'", "{0} # a remark", "{0}x", "{0}: x", "'{0} '", "[{0}]", "", "''", ">\n  {0}", ">-\n  {0}", None]
FOLDERS = ["{0}_a", "A{0}", "{0}.v2", "{0}é", "{0}--a", "-{0}", "{0}+a", "{0} a", "{0}" + "a" * 64, ".{0}", "_{0}"]
PARENTS = ["g/", "g/g/", "g/g/g/", "g/g/g/g/g/g/", ".h/", "g/.h/"]
OPENINGS = ["--- ", "---\t", " ---", "----", "---yaml", "\n---", "# Title\n---"]
CLOSINGS = ["--- ", "---\t", "  ---", "----", "...", "--", None]
BODIES = ["", "\n# Title\n\nText: here.\n\n---\n\nMore.\n", "Caf\udce9.\n", "Nul \0 here.\n"]
SLOTS = ("description",) * 4 + ("field",) * 4 + ("name", "folder", "parent", "opening", "closing", "body")
SLOTS += ("crlf", "bom", "order", "link", "no-description", "no-mapping")


def make_cases(seed, count):
    chance = random.Random(seed)
    return [_case(f"s{seed}n{index}", chance) for index in range(count)]


def _case(name, chance):
    slots = set(chance.sample(SLOTS, chance.choice((1, 2, 2, 3))))

    def pick(slot, faults, normal):
        return chance.choice(faults) if slot in slots else normal

    folder = pick("folder", FOLDERS, "{0}").format(name)
    written_name = pick("name", NAMES, "{0}")
    lines = [] if written_name is None else [f"name: {written_name.format(folder)}"]
    if "no-description" not in slots:
        lines.append(f"description: {pick('description', DESCRIPTIONS, 'Says hello.')}")
    if "field" in slots:
        lines.append(chance.choice(FIELDS))
    if "order" in slots:
        lines.reverse()
    if "no-mapping" in slots:
        lines = chance.choice(
            ([line.replace(": ", ":") for line in lines], [f"- {line}" for line in lines], ["Words."])
        )
    lines = [pick("opening", OPENINGS, "---"), *lines, pick("closing", CLOSINGS, "---")]
    text = "".join(f"{line}\n" for line in lines if line is not None) + pick("body", BODIES, "\nSay hello.\n")
    text = "\ufeff" * ("bom" in slots) + (text.replace("\n", "\r\n") if "crlf" in slots else text)
    skill = pick("parent", PARENTS, "") + folder
    data = text.encode("utf-8", "surrogateescape")
    files = {f"{skill}/SKILL.md": {"base64": base64.b64encode(data).decode()} if "\udce9" in text else text}
    if "link" in slots:
        files[f"{skill}/notes.md"] = {"symlink": "SKILL.md"}
    return {"id": name, "skill": skill, "about": ", ".join(sorted(slots)), "files": files}
