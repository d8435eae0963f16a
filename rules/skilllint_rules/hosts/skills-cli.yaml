title: The skills installer
evidence: ran
version: "1.7.4"
checked: "2026-12-25"
sources: ["skills on npm, dist/cli.mjs"]
markers: [skills-lock.json]
notes:
  - This is the skills add command. It copies the target of a symlink.
fields:
  name: [string]
  description: [string]
  metadata.internal: []
limits:
  discovery-depth: {max: 3, beyond: dropped}
dropped-files: [metadata.json, __pycache__, __pypackages__]
installer:
  folders:
    {".": 1, skills: 3, skills/.curated: 3, skills/.experimental: 3, skills/.system: 3, .agents/skills: 3,
     .claude/skills: 3, .cline/skills: 3, .codebuddy/skills: 3, .codex/skills: 3, .commandcode/skills: 3,
     .continue/skills: 3, .factory/skills: 3, .github/skills: 3, .goose/skills: 3, .grok/skills: 3,
     .iflow/skills: 3, .junie/skills: 3, .kilo/skills: 3, .kilocode/skills: 3, .kimchi/skills: 3, .kiro/skills: 3,
     .minimax/skills: 3, .mux/skills: 3, .neovate/skills: 3, .opencode/skills: 3, .openhands/skills: 3,
     .pi/skills: 3, .posit/assistant/skills: 3, .qoder/skills: 3, .roo/skills: 3, .trae/skills: 3,
     .windsurf/skills: 3, .zcode/skills: 3, .zencoder/skills: 3}
  marketplace: .claude-plugin/marketplace.json
  manifest: .claude-plugin/plugin.json
  fallback-depth: 5
  skipped: [node_modules, dist, build, __pycache__]
outcomes:
  unlisted-skill: dropped
  hidden-by-root-skill: dropped
  duplicate-name: {first: loads, otherwise: dropped}
  kept-in-lfs: altered
  in-submodule: {whole: dropped, part: altered}
  skill-file-case: dropped
  invalid-encoding: {utf-16: refused, bytes: altered}
  bare-carriage-return: {at-fence: refused, otherwise: unknown}
  missing-frontmatter: refused
  frontmatter-not-first: refused
  unclosed-frontmatter: refused
  untidy-fence: {closing trailing-space: loads, closing long: loads, otherwise: refused}
  yaml-syntax: refused
  duplicate-key: refused
  unindented-continuation: refused
  truncated-value: altered
  missing-field: refused
  empty-field: {compatibility: loads, blank: loads, otherwise: refused}
  internal-skill: dropped
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: dropped}
  nested-skill: {inner: dropped}
  linked-folder: dropped
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
