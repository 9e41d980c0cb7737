# Runs the pull request's stage on the default branch. Only that branch's cache is open to every pull request.
# Each change was gated on its way in, so a new block here points to the model behind the agent.
# A scheduled run never replays recordings. A run that is started by hand does replay.
name: Tiergate on the default branch

on:
  schedule:
    - cron: "23 4 * * 1-5"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tiergate-scheduled:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/tiergate@v1
        id: gate
        with:
          stage: pr
          api-key: ${{ secrets.OPENAI_API_KEY }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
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
