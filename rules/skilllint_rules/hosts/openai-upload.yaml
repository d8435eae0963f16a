title: OpenAI API upload and plugin submission
extends: spec
evidence: documentation
version: undated
checked: "2026-12-25"
sources: ["https://developers.openai.com, the skills guide and the plugin submission errors"]
notes:
  - The stricter of the two routes is given. The import from an MCP server is left out, as its page is unconfirmed.
limits:
  files: 500
  file-size: 25000000
  path-depth: 19
outcomes:
  archive-layout: refused
  skill-file-case: unknown
  byte-order-mark: unknown
  untidy-fence: unknown
  control-character: refused
  empty-body: refused
  nested-skill: {outer: refused}
  symlink: refused
  special-file: refused
  path-collision: refused
  invalid-sidecar: refused
