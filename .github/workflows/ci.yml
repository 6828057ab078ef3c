# Runs every check. A tag like v0.2.0 also makes a release, with the packages attached.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # A newer clippy has new warnings, which would fail a commit that changed nothing.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    # 22.04 has a bubblewrap that is too old for the sandbox.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Let bubblewrap and the browsers make their sandboxes
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  macos:
    if: github.ref_type == 'tag'
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: .ci/package dist
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.tar.gz

  release:
    needs: [test, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          # The builds run other people's code, which must not find a token that can write.
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          name: macos
          path: dist
      - run: .ci/package dist
      # If the tag is not the version in Cargo.toml, no package matches, and this fails.
      - run: >
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md
          dist/wumpd-"${GITHUB_REF_NAME#v}"-* dist/SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
