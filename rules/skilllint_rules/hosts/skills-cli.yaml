title: The skills installer
evidence: ran
version: "1.7.4"
checked: "2026-12-25"
sources: ["skills on npm, dist/cli.mjs"]
markers: [skills-lock.json]
notes:
  - It decides what skills add offers. Links are copied as their targets.
fields:
  name: [string]
  description: [string]
  metadata.internal: []
limits:
  discovery-depth: {max: 3, beyond: dropped}
outcomes:
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  bare-carriage-return: {at-fence: refused, otherwise: unknown}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {closing trailing-space: loads, closing long: loads, otherwise: refused}
  yaml-syntax: refused
  duplicate-key: refused
  unindented-continuation: refused
  truncated-value: altered
  missing-field: refused
  empty-field: {compatibility: loads, blank: loads, otherwise: refused}
  internal-skill: dropped
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: dropped}
  nested-skill: {inner: dropped}
  linked-folder: dropped
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
