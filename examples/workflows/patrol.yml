# Compares a sample of the day's production traces with recent days. A fall fails the job and opens one issue.
name: Tiergate patrol

on:
  schedule:
    - cron: "41 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each run adds to the history of the last.
concurrency: tiergate-patrol

jobs:
  tiergate-patrol:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Export the day's traces
        run: ./scripts/export-traces.sh > production.jsonl
      - uses: actions/cache/restore@v5
        with:
          path: .tiergate/run/history.jsonl
          key: tiergate-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tiergate-history-
      - uses: OWNER/tiergate@v1
        id: gate
        with:
          stage: patrol
          traces: production.jsonl
          api-key: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() }}
        with:
          path: .tiergate/run/history.jsonl
          key: tiergate-history-${{ github.run_id }}-${{ github.run_attempt }}
      # The report, and what `tiergate review` needs. A failed upload must not change the verdict.
      # These are real users' conversations, with only secrets masked. Anyone who can read the repository can get them.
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
          retention-days: 7
