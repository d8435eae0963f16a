title: GitHub Copilot CLI
evidence: ran
version: "1.0.102"
checked: "2026-12-25"
sources: ["@github/copilot on npm, through copilot skill list --json"]
is-major: true
markers: [.github/skills, .github/copilot-instructions.md]
folders: [.github/skills, .agents/skills, .claude/skills]
notes:
  - It rejects a skill if any field that it reads has the wrong type.
  - Of two skills with one name it keeps one.
listing: {hidden-by: disable-model-invocation, per-skill: 95}
machine:
  markers: [~/.copilot]
  moved-by: {~/.copilot: COPILOT_HOME}
  user: [~/.copilot/skills, ~/.agents/skills]
  project-search: up-to-root-or-all
  orders-by-folder-name: true
  order: [project, user, plugin, added]
  added:
    - {variable: COPILOT_SKILLS_DIRS, separator: ",", expands-home: false}
    - {setting: skillDirectories, expands-home: false}
  skipped:
    - {folders: [~/.claude/skills]}
  loads-root-skill: true
  same-name: first
  settings: [~/.copilot/settings.json]
  disabled: {setting: disabledSkills}
  plugins:
    registry: ~/.copilot/config.json
    registry-key: installedPlugins
    path-key: cache_path
    setting: enabledPlugins
    is-enabled-by-default: true
    marketplace-copies: [~/.cache/copilot/marketplaces, ~/.copilot/.cache/copilot/marketplaces]
    marketplace-setting: extraKnownMarketplaces
    marketplace-path-key: source.path
    loads-local-in-place: true
    update-command: copilot plugin update {plugin}
fields:
  name: [string]
  description: [string]
  argument-hint: [string, "null"]
  user-invocable: [boolean]
  disable-model-invocation: [boolean]
  allowed-tools: [string, strings]
limits:
  name-length: {max: 64, trimmed: true}
  description-length: {max: 1024, unit: utf-16, trimmed: if-last}
  listing-budget: {max: 15000, beyond: altered}
  skill-file-size: 1048576
plugins:
  marketplaces: [marketplace.json, .plugin/marketplace.json, .github/plugin/marketplace.json, .claude-plugin/marketplace.json]
  manifests: [.plugin/plugin.json, plugin.json, .github/plugin/plugin.json, .claude-plugin/plugin.json]
  portable: plugin.json
  portable-schema: manifests/copilot-portable-plugin
  reads-skills-object: true
  entry-skills: copied
  own: [.plugin/marketplace.json, .github/plugin/marketplace.json, .plugin/plugin.json, .github/plugin/plugin.json]
  marketplace-schema: manifests/copilot-marketplace
  manifest-schema: manifests/copilot-plugin
  plugin-root: always
  is-empty-list-default: false
  has-root-skill: true
parts:
  files: {hooks: [hooks.json, hooks/hooks.json], mcpServers: [.mcp.json]}
  portable-server-file: mcp.json
  root-variables: [PLUGIN_ROOT, CLAUDE_PLUGIN_ROOT]
  bad-server-costs-all: true
  command-suffix: .md
  loads-agents: true
outcomes:
  invalid-json: {listed: altered, otherwise: refused}
  invalid-manifest: {marketplace: refused, otherwise: dropped}
  duplicate-plugin: refused
  bad-plugin-source: {outside: refused, missing: refused, file: refused}
  bad-manifest-path: {copied: refused, outside: refused, only: dropped, missing: altered, file: altered}
  unlisted-plugin: {forgotten: dropped, inner: unknown}
  unlisted-skill: dropped
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  bare-carriage-return: {at-fence: refused}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {trailing-space: loads, otherwise: refused}
  yaml-syntax:
    no-mapping folder-non-ascii: refused
    no-mapping folder-symbol: refused
    no-mapping folder-leading-separator: refused
    no-mapping: altered
    otherwise: refused
  duplicate-key: refused
  control-character: {control: refused, line-separator: refused}
  truncated-value: altered
  missing-field:
    name folder-non-ascii: refused
    name folder-symbol: refused
    name folder-leading-separator: refused
  empty-field: {name: refused, description absent: refused, description word: refused}
  invalid-name: {non-ascii: refused, symbol: refused, leading-separator: refused}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  nested-skill: {inner: dropped}
  hidden-folder: dropped
  duplicate-name: {ordered first: loads, ordered: dropped, otherwise: unknown}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
