title: claude.ai and Claude API upload
extends: spec
evidence: documentation
version: "2026-08-22"
checked: "2026-12-25"
sources: ["https://platform.claude.com, the skills guide", "support articles 12512198 and 12512180", "public bug reports"]
notes:
  - The file count and the single SKILL.md come from bug reports only.
  - One support article gives 200 characters for the description; we follow the API's limit.
reserved-words: [anthropic, claude]
limits:
  files: 200
  skill-size: 30000000
outcomes:
  plugin-has-bin: refused
  archive-layout: {loose: unknown, otherwise: refused}
  skill-file-case: {lowercase: unknown, otherwise: refused}
  byte-order-mark: unknown
  untidy-fence: unknown
  unknown-key: refused
  extension-key: refused
  tag-in-description: refused
  nested-skill: {outer: refused}
  symlink: {dangling: refused, otherwise: unknown}
