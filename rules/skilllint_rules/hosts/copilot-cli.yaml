title: GitHub Copilot CLI
evidence: ran
version: "1.0.102"
checked: "2026-12-25"
sources: ["@github/copilot on npm, through copilot skill list --json"]
markers: [.github/skills, .github/copilot-instructions.md]
folders: [.github/skills, .agents/skills, .claude/skills]
notes:
  - A wrong type in any field that it reads loses the whole skill.
  - Of two skills with one name it keeps one.
fields:
  name: [string]
  description: [string]
  argument-hint: [string, "null"]
  user-invocable: [boolean]
  disable-model-invocation: [boolean]
  allowed-tools: [string, strings]
limits:
  name-length: {max: 64, trimmed: true}
  description-length: {max: 1024, unit: utf-16, trimmed: if-last}
  skill-file-size: 1048576
outcomes:
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  bare-carriage-return: {at-fence: refused}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, otherwise: refused}
  yaml-syntax: refused
  duplicate-key: refused
  control-character: {control: refused, line-separator: refused}
  truncated-value: altered
  missing-field:
    name folder-non-ascii: refused
    name folder-symbol: refused
    name folder-leading-separator: refused
  empty-field: {name: refused, description absent: refused, description word: refused}
  invalid-name: {non-ascii: refused, symbol: refused, leading-separator: refused}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  nested-skill: {inner: dropped}
  hidden-folder: dropped
  duplicate-name: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
