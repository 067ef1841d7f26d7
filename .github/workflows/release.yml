# Builds the binaries, packs the npm packages and tries them. It publishes nothing: the tarballs are the run's artifacts.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  pack:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs at least the glibc that it was built with.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: make npm-pack
      - name: Install the tarballs, and run the demo
        run: |
          mkdir "$RUNNER_TEMP/trial" && cd "$RUNNER_TEMP/trial"
          npm init --yes
          npm install "$GITHUB_WORKSPACE"/target/npm/*.tgz @playwright/test
          npx playwright install --with-deps --only-shell chromium
          npx frontend-observer demo
      - uses: actions/upload-artifact@v4
        with:
          name: npm-${{ matrix.platform }}
          path: target/npm/*.tgz
          if-no-files-found: error
