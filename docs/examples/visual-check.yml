name: Visual check
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - id: gate
        uses: OWNER/frontend-observer@COMMIT
        with:
          trust-root: ssh-ed25519 AAAA...
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: visual-check
          path: ${{ steps.gate.outputs.reports }}
