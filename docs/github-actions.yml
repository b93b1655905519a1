# Copy to .github/workflows/game-tests.yml. Four machines play; a fifth merges their results.
name: Game tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  play:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      # Stored routes replay with no model, so no key is needed here.
      - run: npx vitest run --shard=${{ matrix.shard }}/4 --reporter=default --reporter=blob --outputFile.blob=blobs/${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: blob-${{ matrix.shard }}
          path: blobs
          retention-days: 1

  report:
    if: ${{ !cancelled() }}
    needs: play
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          pattern: blob-*
          path: blobs
          merge-multiple: true
      - run: npx vitest run --merge-reports=blobs
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gametask-report
          path: .gametask
          include-hidden-files: true
