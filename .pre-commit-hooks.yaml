# They always run, or pre-commit would skip a commit that only deletes a file or changes a symlink. The files that it
# passes tell a run on all files from one on a commit.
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
