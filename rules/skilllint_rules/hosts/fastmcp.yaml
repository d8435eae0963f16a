title: FastMCP
extends: mcp
evidence: ran
version: "4.2.10"
checked: "2026-12-25"
sources: ["fastmcp on PyPI, fastmcp/skills"]
notes:
  - One invalid skill stops the whole provider from being created.
scalars: yaml-1.1
fields:
  metadata: [object]
  license: [string]
  allowed-tools: [string, strings]
outcomes:
  skill-file-case: dropped
  invalid-encoding: {nul: loads, otherwise: refused}
  bare-carriage-return: {at-fence: refused}
  untidy-fence: refused
  control-character: {control: refused, line-separator: refused}
  stray-tab: refused
  ambiguous-value: {date: refused, operator: refused}
  non-string-key: {yaml-1.1: refused, array: refused, object: refused}
  non-json-number: {not-finite: refused, otherwise: unknown}
  yaml-anchor: {alias: refused}
  yaml-tag: {custom: refused}
  empty-field: {compatibility blank: loads, otherwise: refused}
  symlink: refused
  special-file: refused
  invalid-path: {backslash: refused, not-utf-8: unknown}
  nested-skill: {inner: dropped}
  hidden-folder: dropped
