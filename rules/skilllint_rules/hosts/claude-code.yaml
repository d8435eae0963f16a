title: Claude Code
evidence: documentation
version: "2.1.246"
checked: "2026-12-25"
sources: ["https://code.claude.com/docs/en/skills", "its changelog", "public bug reports"]
markers: [.claude, .claude-plugin, CLAUDE.md]
folders: [.claude/skills]
notes:
  - Nothing is required. With broken YAML the skill loads without its fields.
  - The listing budget is 1% of the context window; the figure here is for 200,000 tokens.
listed-fields: [name, description, when_to_use]
fields:
  {name: [], description: [], license: [], compatibility: [], metadata: [], allowed-tools: [], when_to_use: [],
   argument-hint: [], arguments: [], disable-model-invocation: [], user-invocable: [], disallowed-tools: [],
   model: [], effort: [], context: [], agent: [], background: [], hooks: [], paths: [], shell: [],
   display-name: [], default-enabled: [], fallback: []}
limits:
  listing-entry: {max: 1536, beyond: altered}
  listing-budget: {max: 8000, beyond: altered}
  discovery-depth: {max: 1, beyond: unknown}
outcomes:
  skill-file-case: unknown
  invalid-encoding: unknown
  bare-carriage-return: unknown
  missing-frontmatter: altered
  frontmatter-not-first: altered
  unclosed-frontmatter: unknown
  untidy-fence: unknown
  yaml-syntax: {colon one-line: loads, otherwise: altered}
  duplicate-key: unknown
  control-character: unknown
  truncated-value: altered
  dashes-in-value: unknown
  argument-substitution: altered
  accidental-command: altered
  symlink: {dangling: dropped, main: unknown}
  special-file: {main: unknown}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
