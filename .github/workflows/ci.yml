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
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Allow user namespaces, which the private desktop needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The script installs what it needs. Ubuntu has no deb of Chromium, so it uses the runner's own browser.
      - run: build/test

  test-live:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    # These tests install Chromium and Firefox into images, and Ubuntu has them only as snaps.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git procps
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: build/test-live

  release:
    if: github.ref_type == 'tag'
    needs: [test, test-live]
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
