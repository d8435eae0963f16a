title: Reference validator
extends: spec
evidence: ran
version: "0.1.1"
checked: "2026-12-25"
sources: ["skills-ref on PyPI"]
notes:
  - It has no discovery of its own, and is given each folder.
  - It ends the frontmatter at the next three dashes, even in the middle of a line.
ends-frontmatter-at-any-dashes: true
scalars: text
fields:
  metadata: []
outcomes:
  skill-file-case: {lowercase: loads, otherwise: refused}
  invalid-encoding: {nul: loads, otherwise: refused}
  byte-order-mark: refused
  bare-carriage-return: loads
  untidy-fence:
    opening tab: refused
    trailing-space: loads
    closing long: loads
    closing indented: loads
    otherwise: refused
  control-character: {control: refused}
  stray-tab: refused
  dashes-in-value:
    first breaks-syntax: refused
    first loses-name: refused
    first loses-description: refused
    first: altered
  non-string-key: {array: refused, object: refused, operator: unknown}
  flow-style: refused
  yaml-anchor: refused
  yaml-tag: refused
  unknown-key: refused
  extension-key: refused
  empty-field: {compatibility: loads, name word: unknown, word: loads, otherwise: refused}
  invalid-name: {uppercase: refused, separator: refused, symbol: refused, hyphens: refused}
