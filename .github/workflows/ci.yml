name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    # .ci/run installs Debian's packages; Ubuntu's Chromium is a snap.
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  # conda-forge's ntfy server and the terminal rig are for Linux, so these run the rules and the built programs.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm test -- test/unit/risk test/unit/secrets test/unit/phone test/unit/attention test/unit/hub/request-book.test.ts
      - name: Ask, approve and ping through the hub, the MCP server and the hook
        run: |
          printf '2\nyes\n' | npm start | tee tour.txt
          grep -q 'A: SQLite' tour.txt
          grep -q 'allow: ' tour.txt
      - if: runner.os == 'macOS'
        run: npm test -- unit test/process/hub.test.ts test/process/mcp.test.ts test/process/setup.test.ts test/process/setup-at-once.test.ts

  release:
    if: github.ref_type == 'tag'
    needs: [linux, other-systems]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      HAS_VSCE_PAT: ${{ secrets.VSCE_PAT != '' }}
      HAS_OVSX_PAT: ${{ secrets.OVSX_PAT != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci --ignore-scripts
      - run: npm pkg set "repository=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: npx vsce package --no-dependencies --githubBranch "$GITHUB_REF_NAME" --out taskbell.vsix
      - run: gh release create "$GITHUB_REF_NAME" taskbell.vsix --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
      - if: env.HAS_VSCE_PAT == 'true'
        run: npx vsce publish --packagePath taskbell.vsix
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
      - if: env.HAS_OVSX_PAT == 'true'
        run: npx --yes ovsx@1.5.0 publish taskbell.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
