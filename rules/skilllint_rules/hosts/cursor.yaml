title: Cursor
evidence: documentation
version: undated
checked: "2026-12-25"
sources: ["https://cursor.com/docs/skills", "https://cursor.com/docs/plugins/building"]
is-major: true
markers: [.cursor]
folders: [.agents/skills, .cursor/skills, .claude/skills, .codex/skills]
notes:
  - Its documentation states the name rules, but not what happens when they are broken.
listing: {hidden-by: disable-model-invocation}
machine:
  markers: [~/.cursor, .cursor]
  user: [~/.agents/skills, ~/.cursor/skills, ~/.claude/skills, ~/.codex/skills]
fields:
  {name: [], description: [], paths: [], globs: [], disable-model-invocation: [], icon: [], color: [], metadata: []}
plugins:
  marketplaces: [.cursor-plugin/marketplace.json]
  manifests: [.cursor-plugin/plugin.json]
  portable: plugin.json
  own: [.cursor-plugin/marketplace.json, .cursor-plugin/plugin.json]
  entry-skills: stand-in
  has-root-skill: true
  marketplace-schema: manifests/documented-marketplace
  manifest-schema: manifests/documented-plugin
  plugin-root: always
outcomes:
  invalid-json: {byte-order-mark: unknown, otherwise: refused}
  invalid-manifest: unknown
  bad-plugin-source: {outside: dropped, missing: dropped, file: dropped}
  bad-manifest-path: {only: dropped}
  unlisted-plugin: {forgotten: dropped, inner: unknown}
  unlisted-skill: dropped
  skill-file-case: unknown
  invalid-encoding: unknown
  byte-order-mark: unknown
  bare-carriage-return: unknown
  missing-frontmatter: unknown
  frontmatter-not-first: unknown
  unclosed-frontmatter: unknown
  untidy-fence: unknown
  yaml-syntax: unknown
  duplicate-key: unknown
  control-character: unknown
  truncated-value: altered
  missing-field: unknown
  empty-field: {compatibility: loads, otherwise: unknown}
  invalid-name: unknown
  name-mismatch: unknown
  symlink: {dangling: dropped, main: unknown}
  special-file: {main: unknown}
  linked-folder: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
