# Publishes a tag only after the gate has verified it. This takes the place of `tiergate-release` in tiergate.yml.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tiergate-release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/tiergate@v1
        id: gate
        with:
          stage: release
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

  publish:
    needs: tiergate-release
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
