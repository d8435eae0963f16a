name: skilllint
description: Check Agent Skills, and show the findings as annotations.
inputs:
  paths:
    description: Skills or folders to check, one on each line. By default the configured paths, or the whole repository.
    default: ""
  targets:
    description: Hosts whose refusals are errors, with commas between them.
    default: ""
  strict:
    description: Whether warnings fail the step too.
    default: "false"
  since:
    description: A branch or commit. Only what is new since then is reported. The checkout needs its history.
    default: ""
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@37802adc94f370d6bfd71619e3f0bf239e1f3b78 # v7.6.0
      with:
        # The cache is keyed on Python files, and warns on every run in a repository that has none.
        enable-cache: false
        ignore-empty-workdir: true
    - shell: bash
      # Inputs are passed as variables, so that they never become shell code.
      env:
        PATHS: ${{ inputs.paths }}
        TARGETS: ${{ inputs.targets }}
        STRICT: ${{ inputs.strict }}
        SINCE: ${{ inputs.since }}
      run: |
        arguments=(--format github --target "$TARGETS" --since "$SINCE" --summary "${GITHUB_STEP_SUMMARY:-}")
        if [ "$STRICT" = true ]; then arguments+=(--strict); fi
        arguments+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<<"$PATHS"
        uv tool run --python ">=3.11" --from "$GITHUB_ACTION_PATH" skilllint check "${arguments[@]}"
