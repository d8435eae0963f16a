title: pi
evidence: ran
version: "1.11.0"
checked: "2026-12-29"
sources: ["@earendil-works/pi-coding-agent on npm, through its RPC command get_commands"]
markers: [.pi]
folders: [.pi/skills, .agents/skills]
notes:
  - It needs only a description. It warns about a bad name or a long description, and loads the skill.
  - It takes a skill.md in any letter case under .agents/skills, but not under .pi/skills.
  - It skips skills that a .gitignore, .ignore or .fdignore file inside the skills folder matches. skilllint does not predict that.
listing: {hidden-by: disable-model-invocation, per-skill: 150}
machine:
  markers: [~/.pi, .pi]
  moved-by: {~/.pi/agent: PI_CODING_AGENT_DIR}
  user: [~/.pi/agent/skills, ~/.agents/skills]
  project-search: up-to-root-or-all
  start-only: [.pi/skills]
  order: [project, added, user]
  added:
    - {setting: skills, relative-to: file, merges-files: true}
  loads-root-skill: true
  flat-files-in: [~/.pi/agent/skills, .pi/skills]
  same-name: first
  settings: [~/.pi/agent/settings.json, .pi/settings.json]
  disabled: {setting: skills, format: path-patterns}
  trust:
    file: ~/.pi/agent/trust.json
    setting: defaultProjectTrust
    trusts-all: always
    is-only-default: true
    ignores-case-on: [win32]
fields:
  name: []
  description: [string]
  disable-model-invocation: []
outcomes:
  foreign-syntax: altered
  skill-file-case: unknown
  invalid-encoding: {utf-16: refused, bytes: altered}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, long: loads, otherwise: refused}
  yaml-syntax: refused
  duplicate-key: refused
  unindented-continuation: refused
  truncated-value: altered
  missing-field: {description: refused}
  empty-field: {description: refused}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: dropped}
  nested-skill: {inner: dropped}
  hidden-folder: dropped
  duplicate-name: {ordered first: loads, ordered: dropped, otherwise: unknown}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
