# Four jobs share the cases, and a fifth gives one verdict and one comment.
# This takes the place of `tiergate-pr` in tiergate.yml, and its `tiergate-pr` is the required check.
# The shards reach the merge as artifacts. On Enterprise Server, use version 3 of both artifact actions.
name: Tiergate on a matrix

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read

concurrency:
  group: tiergate-matrix-${{ github.ref }}
  cancel-in-progress: true

jobs:
  shard:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: OWNER/tiergate@v1
        with:
          shard: ${{ matrix.shard }}/4
          out: tiergate-shard
          api-key: ${{ secrets.OPENAI_API_KEY }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      # Also after an error, whose cause the merge then reports.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: tiergate-shard-${{ matrix.shard }}
          path: tiergate-shard
          if-no-files-found: ignore
          overwrite: true

  tiergate-pr:
    needs: shard
    # Otherwise a failed or cancelled shard would skip this job, and a skipped job counts as passed.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: actions/download-artifact@v8
        with:
          pattern: tiergate-shard-*
          path: tiergate-shards
      - uses: OWNER/tiergate@v1
        id: gate
        with:
          merge: tiergate-shards
      # The report, and what `tiergate review` needs. A failed upload must not change the verdict.
      - uses: actions/upload-artifact@v7
        continue-on-error: true
        if: ${{ !cancelled() && steps.gate.outputs.report-path }}
        with:
          name: tiergate-report
          path: |
            .tiergate/run/report.html
            .tiergate/run/review.jsonl
            .tiergate/run/result.json
            .tiergate/run/decisions.jsonl
          include-hidden-files: true
          overwrite: true
