title: Agent Skills specification
evidence: specification
version: "69ef37e"
checked: "2026-12-25"
default: always
sources: ["https://agentskills.io/specification"]
notes:
  - The text names no unit for lengths; we count code points, as its reference validator does.
  - Violations that loaders tolerate, such as a number under metadata, are warnings.
fields:
  name: [string]
  description: [string]
  compatibility: [string]
  metadata: [object, "null"]
  license: []
  allowed-tools: []
limits:
  name-length: 64
  description-length: 1024
  compatibility-length: 500
  body-lines: {max: 500, beyond: loads}
  body-tokens: {max: 5000, beyond: loads}
outcomes:
  skill-file-case: refused
  invalid-encoding: refused
  bare-carriage-return: refused
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, otherwise: refused}
  yaml-syntax: refused
  duplicate-key: refused
  control-character: {control: refused}
  truncated-value: altered
  missing-field: refused
  empty-field: refused
  invalid-name: refused
  name-mismatch: refused
  symlink: {dangling: refused, unread: unknown}
  special-file: {main: refused}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
