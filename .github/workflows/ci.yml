name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: build/${{ matrix.script }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        script: [test, test-live]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Allow user namespaces, which the private desktop needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The scripts install what they need. Ubuntu has no deb of Chromium, so they use the runner's own browser.
      - run: build/${{ matrix.script }}

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: build/release "$GITHUB_REF_NAME"
      - name: Attach the executables, checksums and notices
        env:
          GH_TOKEN: ${{ github.token }}
        # In one command, which publishes last: a repository with immutable releases takes no file after that.
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
