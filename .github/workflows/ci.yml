name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The linters' findings depend on their versions, so this runs where they were tuned.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:bookworm
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined # to hide the checkout by a mount
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --global safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: ./dev test tests/cli tests/hosts/test_claude_routing.py tests/hosts/test_packages.py

  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package -DFAREBOX_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Try the npm package
        run: |
          npm install --global --prefix "$RUNNER_TEMP/npm" ./build/packages/*.npm.tgz
          "$RUNNER_TEMP/npm/bin/farebox" selftest
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: build/packages
