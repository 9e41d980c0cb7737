# Pins the baseline again, and proposes it in a pull request.
# If the pin fails or runs out of time, run this again on the same commit: it reuses the trials that were paid for.
name: Pin the baseline again

on:
  workflow_dispatch:
    inputs:
      accept-drop:
        description: Pin the agent even if it does worse than the baseline
        type: boolean

permissions:
  contents: read

jobs:
  pin:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Here, install what the agent needs.
      - uses: actions/cache/restore@v5
        with:
          path: |
            .tiergate/pin*
            .tiergate/cache
          key: tiergate-pin-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tiergate-pin-${{ github.sha }}-
      - run: npx --yes --allow-git=all "github:OWNER/tiergate#v1" pin ${{ inputs.accept-drop && '--accept-drop' || '' }}
        # Under the job's limit of 360, so that the next step still runs.
        timeout-minutes: 340
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: |
            .tiergate/pin*
            .tiergate/cache
          key: tiergate-pin-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        with:
          name: baseline
          path: |
            tiergate.baseline.jsonl
            tiergate.recordings

  # A job of its own, so that the agent never runs beside a token that can write.
  propose:
    needs: pin
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      # The recordings of removed cases must go too.
      - run: rm -rf tiergate.recordings
      - uses: actions/download-artifact@v8
        with:
          name: baseline
      # The workflow's own token starts no checks. They start when a person adds any label.
      - run: |
          git add --all "tiergate.*"
          git diff --cached --quiet && exit 0
          git switch --create "tiergate/pin-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit --message "Pin the baseline again"
          git push --set-upstream origin HEAD
          gh pr create --fill --base "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
