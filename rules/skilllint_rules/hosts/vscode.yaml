title: VS Code (Copilot Chat)
evidence: documentation
version: "2026-07-29"
checked: "2026-12-25"
sources: ["https://github.com/microsoft/vscode-docs, agent-skills.md", "https://github.com/microsoft/vscode, promptFileParser.ts", "https://code.visualstudio.com/docs/agent-customization/agent-plugins"]
markers: [.github/skills]
folders: [.github/skills, .claude/skills, .agents/skills]
notes:
  - Its documentation says that a skill whose name differs from its folder's is skipped silently; some versions use the folder's name instead.
listing: {hidden-by: disable-model-invocation}
machine:
  markers: [~/.vscode]
  user: [~/.copilot/skills, ~/.claude/skills, ~/.agents/skills]
fields:
  {name: [], description: [], argument-hint: [], user-invocable: [], disable-model-invocation: [], context: []}
limits:
  name-length: {max: 64, beyond: dropped}
  description-length: {max: 1024, unit: utf-16, beyond: altered}
  listing-budget: {max: 15000, beyond: altered}
  discovery-depth: {max: 1, beyond: unknown}
plugins:
  marketplaces: [marketplace.json, .plugin/marketplace.json, .github/plugin/marketplace.json, .claude-plugin/marketplace.json]
  manifests: [.plugin/plugin.json, plugin.json, .github/plugin/plugin.json, .claude-plugin/plugin.json]
  portable: plugin.json
  marketplace-schema: manifests/documented-marketplace
  manifest-schema: manifests/documented-plugin
  plugin-root: always
  listed-skills: add
  entry-skills: add
  has-root-skill: true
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
  missing-frontmatter: dropped
  frontmatter-not-first: dropped
  unclosed-frontmatter: unknown
  untidy-fence: {trailing-space: loads, otherwise: unknown}
  yaml-syntax: unknown
  duplicate-key: unknown
  truncated-value: unknown
  missing-field: {description: dropped, otherwise: unknown}
  empty-field: {description: dropped, name: unknown}
  invalid-name: dropped
  name-mismatch: dropped
  tag-in-description: altered
  symlink: {dangling: dropped, main: unknown}
  special-file: {main: unknown}
  linked-folder: unknown
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
