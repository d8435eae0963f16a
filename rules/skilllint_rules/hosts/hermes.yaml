title: Hermes Agent
evidence: ran
version: "0.19.0"
checked: "2026-12-29"
sources: ["hermes-agent on PyPI, the function behind hermes skills list"]
markers: [.hermes]
notes:
  - Nothing is required. After a YAML error it splits each line at its first colon.
  - It reads no folder of a project, unless skills.external_dirs in its config names one.
  - Its source cuts each description to 60 characters in the system prompt.
  - It leaves out a skill whose platforms field excludes this system. skilllint does not predict that.
machine:
  markers: [~/.hermes]
  moved-by: {~/.hermes: HERMES_HOME}
  user: [~/.hermes/skills]
  added:
    - {setting: skills.external_dirs, relative-to: file}
  internal: [~/.hermes/skills/.archive, ~/.hermes/skills/.hub]
  built-in-list: ~/.hermes/skills/.bundled_manifest
  loads-root-skill: true
  same-name: first
  settings: [~/.hermes/config.yaml]
  disabled: {setting: skills.disabled}
scalars: yaml-1.1
fields:
  name: [string]
  description: [string, "null", array, object]
  platforms: []
fences:
  match: '\ufeff?---(?s:.*?)\n---[^\S\n]*+\n'
  rules: [wrong-type, ambiguous-value, empty-field]
outcomes:
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {nul: loads, otherwise: dropped}
  missing-frontmatter: altered
  frontmatter-not-first: altered
  unclosed-frontmatter: altered
  untidy-fence: {trailing-space: loads, opening: loads, otherwise: altered}
  truncated-value: altered
  wrong-type: {boolean: unknown, otherwise: dropped}
  empty-field: {name absent: dropped, name word: dropped, name: unknown}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  duplicate-name: {ordered first: loads, ordered: dropped, otherwise: unknown}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
