title: 0mcp
extends: mcp
evidence: documentation
version: undated
checked: "2026-12-25"
sources: ["0mcp's documentation page on Skills"]
notes:
  - One bad file fails the whole import.
  - "Its documentation is vague, so skilllint assumes that levels are counted from the skill's folder, that a file without an extension is unsupported, and that executable means the mode bit or a #! line."
file-types: [.md, .txt, .json, .yaml, .yml, .toml, .csv]
limits:
  skills: 50
  files: 20
  file-size: 1048576
  skill-size: 5242880
  path-depth: 10
outcomes:
  byte-order-mark: unknown
  untidy-fence: unknown
  symlink: refused
  special-file: refused
  binary-file: refused
  executable-file: refused
  invalid-path: {backslash: refused, control: refused, not-utf-8: refused}
