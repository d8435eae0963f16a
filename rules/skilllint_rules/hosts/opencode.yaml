title: OpenCode
evidence: ran
version: "1.19.5"
checked: "2026-12-25"
sources: ["opencode-ai on npm, through opencode debug skill"]
markers: [.opencode, opencode.json]
folders: [.opencode/skills, .opencode/skill, .agents/skills, .claude/skills]
notes:
  - After a YAML error it turns top-level values with a colon into blocks, for keys without a hyphen. A byte order mark or anything but --- on the first line prevents that.
  - It enforces none of the name and length rules in its documentation. Of two skills with one name it keeps one.
listing: {per-skill: 150}
machine:
  markers: [~/.config/opencode, ~/.opencode, .opencode]
  moved-by: {~/.config: XDG_CONFIG_HOME}
  system-folder: {linux: /etc/opencode, darwin: /Library/Application Support/opencode, win32: "C:/ProgramData/opencode"}
  user:
    [~/.config/opencode/skills, ~/.config/opencode/skill, ~/.opencode/skills, ~/.opencode/skill, ~/.agents/skills,
     ~/.claude/skills]
  project-search: up-to-root-or-all
  added:
    - {variable: OPENCODE_CONFIG_DIR, subfolders: [skills, skill]}
    - {setting: skills.paths}
  skipped:
    - {variable: OPENCODE_DISABLE_CLAUDE_CODE, folders: [~/.claude/skills, .claude/skills]}
    - {variable: OPENCODE_DISABLE_CLAUDE_CODE_SKILLS, folders: [~/.claude/skills, .claude/skills]}
    - variable: OPENCODE_DISABLE_EXTERNAL_SKILLS
      folders: [~/.claude/skills, .claude/skills, ~/.agents/skills, .agents/skills]
    - {variable: OPENCODE_DISABLE_PROJECT_CONFIG, folders: [.opencode/skills, .opencode/skill]}
  loads-root-skill: true
  settings:
    [~/.config/opencode/opencode.json, ~/.config/opencode/opencode.jsonc, opencode.json, opencode.jsonc,
     .opencode/opencode.json, .opencode/opencode.jsonc, $SYSTEM/opencode.json, $SYSTEM/opencode.jsonc]
  has-json5-settings: true
scalars: js-yaml-3
fields:
  name: [string]
  description: [string]
patterns:
  word-key: {rule: yaml-syntax, in: entry, match: '\A[ \t]*+[^\W\d]\w*+[ \t]*+:', means: its key has no hyphen or dot}
  has-colon:
    rule: yaml-syntax
    in: entry
    match: '\A[^:\n]*:[ \t]++(?![''"|>])[^\n]*:'
    means: the first line of its unquoted value has a colon
  indented-lines:
    rule: yaml-syntax
    in: entry
    match: '\A[^\n]*+(?:\n(?:  [^\n]*+)?)*+\Z'
    means: its later lines start with two spaces
outcomes:
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {utf-16: dropped, bytes: altered}
  bare-carriage-return: {at-fence: dropped}
  missing-frontmatter: dropped
  frontmatter-not-first: dropped
  unclosed-frontmatter: {no-body: loads, otherwise: dropped}
  untidy-fence:
    trailing-space: loads
    labelled: loads
    closing long: loads
    closing no-body: loads
    otherwise: dropped
  yaml-syntax:
    tab: loads
    bracket: dropped
    untidy-opening: dropped
    top-level word-key has-colon indented-lines: loads
    otherwise: dropped
  duplicate-key: dropped
  control-character: {control: dropped}
  truncated-value: altered
  yaml-tag: {custom: dropped}
  wrong-type: dropped
  missing-field: {name: dropped}
  empty-field: {compatibility: loads, absent: dropped, word: dropped, name empty: unknown}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  duplicate-name: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
