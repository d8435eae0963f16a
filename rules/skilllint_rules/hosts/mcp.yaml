title: MCP Skills extension (SEP-2640)
extends: spec
evidence: specification
version: "2905a4c"
checked: "2026-12-25"
default: until-named
sources: ["https://github.com/modelcontextprotocol/ext-skills, specification/stable/skills.mdx"]
notes:
  - The limits are what every host must accept. A host may accept more.
limits:
  files: 512
  skill-size: 16777216
outcomes:
  non-json-number: refused
