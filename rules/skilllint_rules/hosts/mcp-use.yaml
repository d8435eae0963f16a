title: mcp-use
evidence: ran
version: "2.5.2"
checked: "2026-12-25"
sources: ["@mcp-use/cli 4.1.14 on npm, the loader of mcp-use 2.5.2"]
notes:
  - Its dev server leaves a bad skill out; its build fails as a whole.
  - It publishes dotfiles, and its entries lack the sizes that the final extension requires.
fields:
  name: [string]
  description: [string]
limits:
  name-length: 64
  description-length: {max: 1024, unit: utf-16}
outcomes:
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  byte-order-mark: refused
  bare-carriage-return: {at-fence: refused, otherwise: unknown}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: refused
  yaml-syntax: refused
  duplicate-key: refused
  unindented-continuation: refused
  truncated-value: altered
  missing-field: refused
  empty-field: {compatibility: loads, otherwise: refused}
  invalid-name: refused
  name-mismatch: refused
  symlink: {main: dropped, otherwise: altered}
  special-file: {main: dropped}
  linked-folder: dropped
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
