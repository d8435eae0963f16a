title: OpenAI Codex
evidence: ran
version: "0.177.3"
checked: "2026-12-25"
sources: ["@openai/codex on npm", "https://github.com/openai/codex, codex-rs/skills"]
is-major: true
markers: [.codex, .agents]
folders: [.agents/skills, .codex/skills]
notes:
  - After a YAML error it quotes one-line values that contain a colon or start with a bracket, and tries again.
  - By default its listing has only names and paths. Setting features.omit_skill_descriptions to false brings descriptions back.
listing: {has-descriptions: false, per-skill: 25, built-in: 230, context: 272000, budget-per-token: 0.08}
machine:
  markers: [~/.codex, .codex]
  moved-by: {~/.codex: CODEX_HOME}
  system-folder: {linux: /etc/codex}
  managed: [$SYSTEM/skills]
  user: [~/.agents/skills, ~/.codex/skills]
  project-search: up-to-root
  root-markers-setting: project_root_markers
  internal: [~/.codex/skills/.system]
  loads-root-skill: true
  same-name: all
  settings: [~/.codex/config.toml]
  disabled: {setting: skills.config}
  plugins:
    folder: ~/.codex/plugins/cache
    has-version-folders: true
    setting: plugins
    prefixes-names: true
    marketplace-copies: [~/.codex/.tmp/marketplaces]
    marketplace-setting: marketplaces
    marketplace-path-key: source
    update-command: codex plugin add {plugin}
scalars: text
fields:
  name: [string]
  description: [string]
  metadata.short-description: [string]
  metadata: [object]
limits:
  name-length: {max: 64, trimmed: true}
  portable-skill-size: {max: 8000, beyond: altered}
  discovery-depth: {max: 6, beyond: dropped}
  discovery-folders: {max: 2000, beyond: unknown}
  listing-budget: {max: 8000, beyond: unknown}
patterns:
  one-line: {rule: yaml-syntax, in: entry, match: '\A[^\n]*\Z', means: the broken entry takes one line}
  has-separator:
    rule: yaml-syntax
    in: entry
    match: '\A[^:\n]*:[ \t]++(?![''"|>])(?:(?!\s#).)*?:[^\S\n]++[^\s#]'
    means: its unquoted value has a colon and a space before any comment
  bracket-or-mark:
    rule: yaml-syntax
    in: entry
    match: '\A[^:\n]*:[ \t]++[\[{@`]'
    means: its value starts with a bracket, a brace, an at sign or a backtick
plugins:
  marketplaces: [.agents/plugins/marketplace.json, .claude-plugin/marketplace.json, .cursor-plugin/marketplace.json]
  manifests: [.codex-plugin/plugin.json, .claude-plugin/plugin.json, .cursor-plugin/plugin.json]
  portable: plugin.json
  portable-schema: manifests/codex-portable-plugin
  product: codex
  own: [.agents/plugins/marketplace.json, .codex-plugin/plugin.json]
  marketplace-schema: manifests/codex-marketplace
  manifest-schema: manifests/codex-plugin
  faults-of-one-entry: [duplicate-plugin]
  bare-sources-in: [.cursor-plugin/marketplace.json]
  entry-skills: stand-in
  skipped-paths: [bare, dots, root, outside]
parts:
  files: {hooks: [hooks/hooks.json], mcpServers: [.mcp.json]}
  portable-server-file: mcp.json
  root-variables: [PLUGIN_ROOT, CLAUDE_PLUGIN_ROOT]
  hooks-file-keys: [hooks, description]
  needs-hook-groups: true
outcomes:
  invalid-json: refused
  invalid-manifest: refused
  duplicate-plugin: dropped
  bad-plugin-source: dropped
  bad-manifest-path: {only: dropped, otherwise: altered}
  missing-plugin-manifest: refused
  plugin-name-mismatch: {entry: refused}
  unlisted-plugin: {inner: unknown, otherwise: dropped}
  unlisted-skill: dropped
  skill-too-deep: dropped
  linked-folder: {plugin: dropped}
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {nul: loads, otherwise: refused}
  byte-order-mark: refused
  bare-carriage-return: {at-fence: refused}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, indented: loads, otherwise: refused}
  yaml-syntax:
    one-line has-separator: loads
    one-line bracket-or-mark: loads
    otherwise: refused
  duplicate-key: {name: refused, description: refused, metadata: refused, metadata.short-description: refused}
  control-character: {control: refused, line-separator: refused}
  truncated-value: altered
  dashes-in-value: {own-line breaks-syntax: refused, own-line loses-description: refused, own-line: altered}
  wrong-type: {"null": loads, has-separator: loads}
  missing-field: {description: refused}
  empty-field: {description: refused}
  symlink: {main: dropped, plugin: altered}
  special-file: {main: dropped}
  hidden-folder: dropped
  invalid-sidecar: altered
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
