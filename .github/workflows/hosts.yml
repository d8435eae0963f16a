name: Newest hosts
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  replay:
    strategy:
      fail-fast: false
      matrix:
        kind: [loaders, delivery, installed, lifecycles, listings]
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@37802adc94f370d6bfd71619e3f0bf239e1f3b78 # v7.6.0
      - run: uv sync --locked --group dev
      - run: '"$CONDA/bin/conda" create -qy -p "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba'
      # Root is needed to run each host in a network namespace of its own.
      - run: sudo env "PATH=$PATH:$RUNNER_TEMP/mamba/bin" .venv/bin/python -m tools.newest_hosts "$KIND"
        env:
          KIND: ${{ matrix.kind }}
