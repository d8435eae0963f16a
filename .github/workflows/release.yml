name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@37802adc94f370d6bfd71619e3f0bf239e1f3b78 # v7.6.0
        with:
          enable-cache: false
      - name: Check that the tag is the package's version
        run: test "$(uv run skilllint --version)" = "skilllint ${GITHUB_REF_NAME#v}"
      - name: Build the wheel and the source package
        run: uv build --out-dir dist
      - name: Build a .vsix for each platform
        run: |
          sudo apt-get update && sudo apt-get install -y binutils-aarch64-linux-gnu
          npm ci --prefix vscode-extension
          uv run python -m tools.package_extension --all
          cp vscode-extension/skilllint-*.vsix dist
      - name: Create a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*
    permissions:
      contents: write
