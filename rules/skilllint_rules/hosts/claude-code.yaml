title: Claude Code
evidence: ran
version: "2.1.358"
checked: "2026-12-26"
sources: ["@anthropic-ai/claude-code on npm", "https://code.claude.com/docs/en/skills, for its fields, syntax and commands"]
is-major: true
markers: [.claude, .claude-plugin, CLAUDE.md]
folders: [.claude/skills]
notes:
  - Nothing is required. With broken YAML the skill loads without its fields.
  - The listing budget follows the model's context window; the limit here is for 200,000 tokens. Skills that were used least lose their descriptions first.
  - It does not substitute $2,500, awk's $2 or an argument that was not given. Older versions did.
listing:
  {fields: [description, when_to_use], hidden-by: disable-model-invocation, per-skill: 5, per-name: 3, built-in: 6333,
   context: 1000000, budget-per-token: 0.03}
machine:
  markers: [~/.claude, .claude]
  moved-by: {~/.claude: CLAUDE_CONFIG_DIR}
  system-folder:
    {linux: /etc/claude-code, darwin: /Library/Application Support/ClaudeCode, win32: "C:/Program Files/ClaudeCode"}
  managed: [$SYSTEM/.claude/skills]
  user: [~/.claude/skills]
  project-search: up-to-root-or-all
  order: [managed, user, project, plugin]
  skipped:
    - {variable: CLAUDE_CODE_DISABLE_POLICY_SKILLS, scopes: [managed]}
    - {setting: strictPluginOnlyCustomization, values: [true, skills], scopes: [user, project]}
  same-name: first
  named-by: folder
  settings:
    [~/.claude/settings.json, .claude/settings.json, .claude/settings.local.json, $SYSTEM/managed-settings.json,
     $SYSTEM/managed-settings.d/*.json]
  disabled: {setting: skillOverrides}
  plugins:
    registry: ~/.claude/plugins/installed_plugins.json
    registry-key: plugins
    path-key: installPath
    clone-folders: [~/.claude/skills, .claude/skills]
    clone-marketplace: skills-dir
    project-files: [~/.claude.json, ~/.claude/.claude.json]
    project-trust-key: hasTrustDialogAccepted
    setting: enabledPlugins
    prefixes-names: true
    marketplace-copies: [~/.claude/plugins/marketplaces]
    marketplace-setting: extraKnownMarketplaces
    marketplace-path-key: source.path
    loads-local-in-place: true
    update-command: claude plugin update {plugin}
    update-needs-new-version: true
fields:
  {name: [], description: [string, number, boolean, "null"], license: [], compatibility: [], metadata: [], allowed-tools: [], when_to_use: [],
   argument-hint: [], arguments: [], disable-model-invocation: [], user-invocable: [], disallowed-tools: [],
   model: [], effort: [], context: [], agent: [], background: [], hooks: [], paths: [], shell: [],
   display-name: [], default-enabled: [], fallback: []}
limits:
  listing-entry: {max: 1536, beyond: altered}
  listing-budget: {max: 8000, beyond: altered}
  discovery-depth: {max: 1, beyond: dropped}
  skill-file-size: 1000000
commands:
  [add-dir, agents, batch, bug, clear, code-review, color, compact, config, context, copy, cost, debug, deep-research,
   diff, doctor, effort, exit, export, fast, feedback, focus, goal, help, hooks, ide, init, insights, login, logout,
   loop, mcp, memory, model, permissions, plan, plugin, recap, release-notes, rename, resume, review, rewind, run,
   sandbox, security-review, simplify, skills, stats, status, tasks, theme, upgrade, usage, verify]
plugins:
  marketplaces: [.claude-plugin/marketplace.json]
  manifests: [.claude-plugin/plugin.json]
  own: [.claude-plugin/marketplace.json, .claude-plugin/plugin.json]
  marketplace-schema: manifests/claude-marketplace
  manifest-schema: manifests/claude-plugin
  faults-of-one-entry: [invalid-manifest, duplicate-plugin]
  plugin-root: bare
  path-keys: [skills, commands, agents, hooks, mcpServers, lspServers, outputStyles, workflows, themes, monitors]
  listed-skills: add
  entry-skills: add
  skipped-paths: [outside, missing, file]
  has-root-skill: true
parts:
  files: {hooks: [hooks/hooks.json], mcpServers: [.mcp.json], lspServers: [.lsp.json], monitors: [monitors/monitors.json]}
  root-variables: [CLAUDE_PLUGIN_ROOT]
  starts-in-project: [hooks, mcpServers]
  hook-events:
    [SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, ConfigChange, CwdChanged, DirectoryAdded,
     Elicitation, ElicitationResult, FileChanged, InstructionsLoaded, MessageDisplay, Notification,
     PermissionDenied, PermissionRequest, PostCompact, PostModelSwitch, PostToolBatch, PostToolUseFailure,
     PreCompact, PreModelSwitch, SessionEnd, Setup, Stop, StopFailure, SubagentStart, SubagentStop, TaskCompleted,
     TaskCreated, TeammateIdle, UserPromptExpansion, WorktreeCreate, WorktreeRemove]
  hook-types: {command: command, prompt: prompt, agent: prompt, http: url}
  needs-hook-groups: true
  command-suffix: .md
  listed-parts-replace-default: true
  command-hides-skill: true
  loads-agents: true
  broken-agent: loads the agent with all tools and without its description
  ignored-agent-keys: {allowed-tools: tools, allowedTools: tools}
  built-in-agents: [general-purpose, Explore, Plan, statusline-setup]
  prefixes-names: true
  variables: [CLAUDE_SKILL_DIR, CLAUDE_PLUGIN_ROOT, CLAUDE_PLUGIN_DATA, CLAUDE_PROJECT_DIR, CLAUDE_SESSION_ID, CLAUDE_EFFORT]
  needs-approval: [sh, bash, zsh, python, python3, node, bun, npx, uv, uvx, make, curl, gh, git fetch, npm test, npm run]
  updates-by-version: true
outcomes:
  command-hides-skill: dropped
  invalid-json: {byte-order-mark: loads, otherwise: refused}
  invalid-manifest: refused
  duplicate-plugin: dropped
  bad-plugin-source: refused
  bad-manifest-path: {bare: refused, only: dropped, outside: altered, missing: altered, file: altered}
  missing-dependency: {allowed: unknown, otherwise: dropped}
  conflicting-manifests: refused
  unlisted-plugin: {forgotten: dropped, inner: unknown}
  unlisted-skill: dropped
  nested-skill: {inner: dropped}
  duplicate-name: {ordered first: loads, ordered: dropped}
  skill-file-case: dropped
  invalid-encoding: {nul: loads, otherwise: altered}
  bare-carriage-return: altered
  missing-frontmatter: altered
  frontmatter-not-first: altered
  unclosed-frontmatter: altered
  untidy-fence: {trailing-space: loads, closing long: loads, closing indented: loads, otherwise: altered}
  yaml-syntax:
    tab: loads
    colon one-line top-level: loads
    symbol one-line top-level: loads
    bracket one-line top-level: loads
    otherwise: altered
  control-character: {control: altered}
  unindented-continuation: altered
  truncated-value: altered
  dashes-in-value: {first: altered}
  wrong-type: altered
  argument-substitution: altered
  accidental-command: altered
  symlink: {dangling: dropped, unread: unknown}
  special-file: {main: unknown}
  unreadable-file: {main: unknown}
  too-large-to-check: {main: unknown}
