title: OpenClaw
evidence: ran
version: "2026.9.2"
checked: "2026-12-29"
sources: ["openclaw on npm, the loader behind openclaw skills list"]
markers: [.openclaw, openclaw.plugin.json]
folders: [.agents/skills]
notes:
  - After a YAML error it quotes a one-line description and tries again.
  - It reads the skills of its own workspace, not those of the folder in which it is started.
  - It follows a linked SKILL.md only within the skill.
  - By default it loads at most 200 skills from one folder.
  - It leaves out a skill whose metadata.openclaw requires a missing program, variable or system. skilllint does not predict that.
listing: {hidden-by: disable-model-invocation, per-skill: 150}
machine:
  markers: [~/.openclaw]
  moved-by: {~/.openclaw: OPENCLAW_STATE_DIR}
  user: [~/.openclaw/workspace/skills, ~/.openclaw/workspace/.agents/skills, ~/.agents/skills, ~/.openclaw/skills]
  project: []
  added:
    - {setting: skills.load.extraDirs}
  skipped:
    - {variable: OPENCLAW_STATE_DIR, folders: [~/.agents/skills]}
  loads-root-skill: true
  same-name: first
  settings: [~/.openclaw/openclaw.json]
  has-json5-settings: true
  disabled: {setting: skills.entries}
fields:
  name: []
  description: []
  metadata: []
  user-invocable: []
  disable-model-invocation: []
limits:
  discovery-depth: {max: 6, beyond: dropped}
  skill-file-size: 256000
patterns:
  description-line:
    rule: yaml-syntax
    in: entry
    match: '\Adescription:[ \t]++[^\n]++\Z'
    means: the broken entry is a description on one line
outcomes:
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, otherwise: refused}
  yaml-syntax: {unclosed-quote: unknown, description-line: loads, otherwise: refused}
  duplicate-key: refused
  unindented-continuation: refused
  truncated-value: altered
  missing-field: {description: refused}
  empty-field: {description word: loads, description: refused}
  symlink: {dangling: refused, main: unknown}
  special-file: {main: unknown}
  nested-skill: {inner: dropped}
  hidden-folder: dropped
  duplicate-name: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
