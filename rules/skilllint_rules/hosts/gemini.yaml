title: Gemini CLI
evidence: ran
version: "0.72.0"
checked: "2026-12-25"
sources: ["@google/gemini-cli on npm, skillLoader"]
is-major: true
markers: [.gemini, GEMINI.md]
folders: [.agents/skills, .gemini/skills]
notes:
  - When the YAML fails, it takes the name and description from lines that look like them.
  - It never says why a skill did not load.
listing: {per-skill: 150}
machine:
  markers: [~/.gemini, .gemini]
  moved-by:
    $SYSTEM/settings.json: GEMINI_CLI_SYSTEM_SETTINGS_PATH
    ~/.gemini/trustedFolders.json: GEMINI_CLI_TRUSTED_FOLDERS_PATH
    "~": GEMINI_CLI_HOME
  system-folder:
    {linux: /etc/gemini-cli, darwin: /Library/Application Support/GeminiCli, win32: "C:/ProgramData/gemini-cli"}
  user: [~/.agents/skills, ~/.gemini/skills]
  skipped:
    - {setting: skills.enabled, values: [false], scopes: [project, user, plugin]}
  loads-root-skill: true
  same-name: first
  settings: [$SYSTEM/system-defaults.json, ~/.gemini/settings.json, .gemini/settings.json, $SYSTEM/settings.json]
  disabled: {setting: skills.disabled, ignores-case: true}
  trust:
    file: ~/.gemini/trustedFolders.json
    setting: security.folderTrust.enabled
    trusts-all: false
    variable: GEMINI_CLI_TRUST_WORKSPACE
    ignores-case-on: [darwin, win32]
  plugins:
    folder: ~/.gemini/extensions
    source-file: .gemini-extension-install.json
    overrides: ~/.gemini/extensions/extension-enablement.json
    is-enabled-by-default: true
    update-command: gemini extensions update {plugin}
    update-needs-new-version: true
fields:
  name: []
  description: []
limits:
  discovery-depth: {max: 1, beyond: dropped}
patterns:
  has-required-lines:
    rule: yaml-syntax
    in: frontmatter
    match: '(?ims)\A(?=.*?^[ \t]*+name[ \t]*+:)(?=.*?^[ \t]*+description[ \t]*+:)'
    means: one line starts with name and another with description
plugins:
  manifests: [gemini-extension.json]
  own: [gemini-extension.json]
  manifest-schema: manifests/gemini-extension
  path-keys: []
parts:
  files: {hooks: [hooks/hooks.json], mcpServers: []}
  root-variables: [extensionPath]
  hook-events:
    [SessionStart, SessionEnd, BeforeTool, AfterTool, BeforeAgent, AfterAgent, BeforeModel, AfterModel,
     BeforeToolSelection, Notification, PreCompress]
  needs-hook-groups: true
  command-suffix: .toml
  loads-agents: true
  agent-schema: gemini-agent
  updates-by-version: true
outcomes:
  invalid-json: refused
  invalid-manifest: refused
  unlisted-plugin: {inner: unknown}
  unlisted-skill: dropped
  foreign-syntax: altered
  skill-file-case: dropped
  invalid-encoding: {utf-16: unknown, bytes: altered}
  bare-carriage-return: {at-fence: dropped}
  missing-frontmatter: dropped
  frontmatter-not-first: dropped
  unclosed-frontmatter: {closed-later: altered, otherwise: dropped}
  untidy-fence: {trailing-space: loads, otherwise: dropped}
  yaml-syntax: {has-required-lines: loads, otherwise: dropped}
  truncated-value: altered
  missing-field: {has-line: loads, otherwise: dropped}
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  hidden-folder: dropped
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
