# always_run: otherwise pre-commit skips a commit that only deletes a file or changes a symlink.
# files: the hook uses the files that it is passed to recognise `pre-commit run --all-files`.
# verbose: otherwise pre-commit hides the warnings of a hook that passes. With nothing to report, the hook prints nothing.
- id: skilllint
  name: skilllint
  description: Check the Agent Skills that a commit affects.
  entry: skilllint check --hook
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
  always_run: true
  files: (^|/)SKILL\.md$
  require_serial: true
  verbose: true

- id: skilllint-fix
  name: skilllint (fix)
  description: Apply skilllint's safe fixes, and report what remains.
  entry: skilllint check --hook --fix
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
  always_run: true
  files: (^|/)SKILL\.md$
  require_serial: true
  verbose: true
