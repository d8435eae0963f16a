title: Cline
evidence: ran
version: "3.0.76"
checked: "2026-12-29"
sources: ["cline on npm, through cline config skills --json"]
markers: [.cline, .clinerules]
folders: [.agents/skills, .claude/skills, .cline/skills, .clinerules/skills]
notes:
  - It needs only a body. Without valid --- lines around the frontmatter the skill loads, but has no description.
  - It never says why a skill did not load.
machine:
  markers: [~/.cline, .cline, .clinerules]
  moved-by: {~/.cline: CLINE_DIR}
  user: [~/.agents/skills, ~/.cline/skills]
  project-search: root
  order: [user, project]
  loads-root-skill: true
  same-name: first
  disabled: {field: disabled}
fields:
  name: [string, "null"]
  description: [string, "null"]
limits:
  discovery-depth: {max: 1, beyond: dropped}
fences:
  match: '\ufeff?---\r?\n(?s:.*?)\n---'
  rules: [yaml-syntax, duplicate-key, unindented-continuation, wrong-type, ambiguous-value, empty-body]
outcomes:
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {nul: loads, otherwise: altered}
  bare-carriage-return: {at-fence: altered}
  missing-frontmatter: {empty: dropped, otherwise: altered}
  frontmatter-not-first: altered
  unclosed-frontmatter: altered
  untidy-fence: {closing trailing-space: loads, closing long: loads, otherwise: altered}
  yaml-syntax: {no-mapping: altered, otherwise: dropped}
  duplicate-key: dropped
  unindented-continuation: dropped
  truncated-value: altered
  wrong-type: dropped
  empty-body: dropped
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  duplicate-name: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
