# With a `files` pattern, pre-commit would skip a commit that only deletes a file or changes a symlink.
- id: skilllint
  name: skilllint
  description: Check the Agent Skills that are being committed.
  entry: skilllint check --staged --allow-empty
  language: python
  always_run: true
  pass_filenames: false

- id: skilllint-fix
  name: skilllint (fix)
  description: Apply skilllint's safe fixes, and report what remains.
  entry: skilllint check --staged --allow-empty --fix
  language: python
  always_run: true
  pass_filenames: false
