title: OpenAI API upload and plugin submission
extends: spec
evidence: documentation
version: undated
checked: "2026-12-25"
sources: ["https://developers.openai.com, the skills guide and the plugin submission errors"]
notes:
  - Where its two upload routes differ, the profile has the stricter limit. It does not cover importing from an MCP server, whose documentation could not be confirmed.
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
