# Copy this to .github/workflows/ in the repository that holds your contracts.
#
# It expects a Foundry project whose package.json and package-lock.json have Lockstep as a development dependency,
# from a committed tarball or a git URL. The name "lockstep" on the npm registry is not this tool, so every call below
# is `npx --no`, which fails rather than download it.
name: Lockstep

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      # For contracts that import from node_modules.
      - run: npm ci
      - uses: foundry-rs/foundry-toolchain@v1
      - run: forge build
      - uses: actions/upload-artifact@v7
        with:
          name: contracts
          path: out
          if-no-files-found: error
          overwrite: true

  search:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      # One shard's finding must not cancel the others, which may find something else.
      fail-fast: false
      matrix:
        # Add numbers, up to 99, to search more.
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      # Reports quote the sources.
      - uses: actions/checkout@v7
        with:
          submodules: recursive
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          name: contracts
          path: out
      - name: Search
        run: |
          # Each shard of each run has a seed of its own. Running a job again repeats its seed.
          seed=$((GITHUB_RUN_ID * 100 + SHARD))
          echo "Shard $SHARD uses --seed $seed" | tee -a "$GITHUB_STEP_SUMMARY"
          results="lockstep-results/seed-$seed"
          mkdir -p "$results"
          npx --no -- lockstep run --artifacts out --seed "$seed" --time 300 --keep-going \
            --out "$results/failures" --junit "$results/junit.xml" --html "$results/report.html" \
            | tee "$results/report.txt"
      - name: Keep the traces and reports
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: lockstep-shard-${{ matrix.shard }}
          path: lockstep-results
          overwrite: true

  # Unpack this job's artifact into lockstep-results/, and the replay commands in the reports work as printed.
  collect:
    needs: [build, search]
    if: always() && needs.build.result == 'success'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: lockstep-shard-*
          merge-multiple: true
          path: lockstep-results
      - uses: actions/upload-artifact@v7
        with:
          name: lockstep-results
          path: lockstep-results
          overwrite: true
