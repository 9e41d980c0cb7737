name: CI

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Lint, check the types, check that dist/ is not stale, and test
        run: .ci/run

  example:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    env:
      OPENAI_BASE_URL: http://127.0.0.1:8787/v1
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Start the stand-in for the models
        id: stand-in
        run: |
          setsid node examples/weather/stand-in.js 8787 > "$RUNNER_TEMP/stand-in.log" 2>&1 &
          echo "pid=$!" >> "$GITHUB_OUTPUT"
          curl --silent --fail --retry 10 --retry-delay 1 --retry-connrefused "$OPENAI_BASE_URL"
      - name: The first version passes
        uses: ./
        with:
          config: examples/weather/tiergate.yml
          stage: pr
          api-key: none
      # Not on a pull request, where it would leave a red comment.
      - name: Gate the second version
        id: worse
        if: github.event_name == 'push'
        continue-on-error: true
        uses: ./
        with:
          config: examples/weather/tiergate.v2.yml
          stage: pr
          api-key: none
      - name: The second version is blocked
        if: github.event_name == 'push'
        run: test "$FOUND" = "failure block"
        env:
          FOUND: ${{ steps.worse.outcome }} ${{ steps.worse.outputs.verdict }}
      - name: Stop the stand-in
        if: always() && steps.stand-in.outputs.pid
        run: kill "$STAND_IN"
        env:
          STAND_IN: ${{ steps.stand-in.outputs.pid }}
